import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { memory, SeenError } from "../src/index.ts";
import { tracked } from "./tracker-rig.ts";

/** A tracker with one pending item, and `during` awaited in each read of its backlog. */
async function withBacklog(during) {
  const storage = memory();
  await tracked({ backend: storage }).seen.enqueue("c", ["pending"]);
  const open = async (consumer, context) => {
    const store = await storage.open(consumer, context);
    async function* rows(table, prefix) {
      await during();
      yield* store.rows(table, prefix);
    }
    return { ...store, rows };
  };
  return tracked({ backend: { ...storage, open } }).seen;
}

test("an abort while the next item is looked for does not wait out the delay", async () => {
  const controller = new AbortController();
  const seen = await withBacklog(() => sleep(20).then(() => controller.abort()));
  const options = { queue: true, delay: "1h", signal: controller.signal };
  expect((await seen.process("c", ["own"], () => {}, options)).done).toEqual(["own"]);
});

test("an outage while the next item is looked for lets the running handler end and be recorded", async () => {
  const seen = await withBacklog(() => Promise.reject(new SeenError("store_unavailable", "down")));
  const run = seen.process("c", ["own"], () => sleep(20), { queue: true, delay: "1h" });
  await expect(run).rejects.toMatchObject({ code: "store_unavailable", partial: { done: ["own"] } });
  expect(await seen.isNew("c", "own")).toBe(false);
});

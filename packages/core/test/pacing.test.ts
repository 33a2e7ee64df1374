import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { memory, SeenError } from "../src/index.ts";
import { acted, keyed, tracked } from "./tracker-rig.ts";

describe("pacing", () => {
  function fakeTime() {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
    onTestFinished(() => void vi.useRealTimers());
  }

  test("delay keeps starts apart at any concurrency, records in between, and does not wait at the end", async () => {
    fakeTime();
    const { seen } = tracked();
    const starts = [];
    const run = seen.process("c", keyed("a", "b", "c"), () => starts.push(performance.now()), {
      delay: "2s",
      concurrency: 3,
    });
    await vi.advanceTimersByTimeAsync(1000);
    expect(await seen.isNew("c", "a")).toBe(false);
    await vi.advanceTimersByTimeAsync(3000);
    await run;
    expect(starts.map((time) => time - starts[0])).toEqual([0, 2000, 4000]);
  });

  test("a timeout fails a handler that never ends, tells it so, and goes on", async () => {
    fakeTime();
    let stuck: AbortSignal;
    const handler = ({ key }, { signal }) => {
      stuck ??= signal;
      return key !== "a" || new Promise(() => {});
    };
    const run = tracked().seen.process("c", keyed("a", "b"), handler, { timeout: "5s" });
    await vi.advanceTimersByTimeAsync(5000);
    expect(await run).toMatchObject({ failed: [{ item: { key: "a" }, error: stuck.reason }], done: keyed("b") });
  });
});

test("stopOnFailure starts nothing behind an item that another run holds", async () => {
  const { seen } = tracked();
  await seen.claim("c", keyed("a"));
  expect(await acted(seen, keyed("a", "b"), { stopOnFailure: true })).toBe("");
});

/** A tracker with one pending item, and `during` awaited in each read of its backlog. */
async function withBacklog(during) {
  const storage = memory();
  await tracked({ backend: storage }).seen.enqueue("c", ["pending"]);
  const open = async (consumer, context) => {
    const store = await storage.open(consumer, context);
    const read = async (query) => {
      if (query.bodies) await during();
      return store.read(query);
    };
    return { ...store, read };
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

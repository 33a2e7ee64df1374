import { memory } from "@seen/core";
import { splitFingerprints } from "@seen/core/backend";
import { describe, expect, test } from "vitest";
import { failure } from "../../../test/support/trackers.ts";
import { allOf, server, storeOn, write } from "./servers.ts";

const SLOTS = ["keyAAAAAA", "keyBBBBBB", "idCCCCCCC"];
/** Every third is under two slots, and every other has a tail. */
const version = (number) =>
  `${SLOTS[number % 2]}${number % 3 ? "........." : SLOTS[2]}${`${number}`.padStart(33, "0")}` +
  (number % 4 < 2 ? "-----" : "F----2tai");
const versions = (from, count) => Array.from({ length: count }, (_, at) => ({ fingerprint: version(from + at) }));
const under = async (store, slot) => splitFingerprints((await store.read({ slots: [slot] })).fingerprints).sort();

describe.concurrent("a slot with many versions", () => {
  test.each([1, 2, 3])("agrees with the memory backend through random changes, seed %i", async (seed) => {
    const random = (below) => {
      seed = (seed * 48_271) % 2_147_483_647;
      return seed % below;
    };
    const db = await server();
    const [store, model] = [await storeOn(db), await memory().open("job")];
    let made = 0;
    for (let step = 0; step <= 40; step++) {
      const share = step === 40 ? 10 : [0, 0, 1, 5, 10][random(5)];
      const remove = (await allOf(model.pruned())).filter(() => random(10) < share);
      const add = versions(made, step === 40 ? 0 : [0, 1, 30, 400][random(4)]);
      made += add.length;
      const change = { header: "{}", add, remove: [...remove, version(1e6)] };
      for (const one of [store, model]) await one.update({ slots: SLOTS.slice(step % 4) }, () => change);
      for (const slot of SLOTS) expect(await under(store, slot)).toEqual(await under(model, slot));
      expect(await store.totals()).toEqual(await model.totals());
      expect((await allOf(store.pruned())).sort()).toEqual((await allOf(model.pruned())).sort());
    }
    expect(await db.call("EXISTS", "seen:{job}:versions")).toBe(0);
  });

  test("is not rewritten whole, also if an earlier release stored it in one piece", async () => {
    const db = await server(["appendonly yes", "appendfsync always", "auto-aof-rewrite-percentage 0"]);
    const store = await storeOn(db);
    const old = Array.from({ length: 5000 }, (_, at) => version(12 * at + 4));
    await db.call("HSET", "seen:{job}:index", "header", "{}", SLOTS[0], old.join(""));
    await write(store, { add: versions(100_000, 5000) });
    const written = async () => Number(/aof_current_size:(\d+)/.exec(await db.call("INFO"))[1]);
    const before = await written();
    await write(store, { add: versions(200_000, 2), remove: [version(102_000)] });
    expect((await written()) - before).toBeLessThan(30_000);
    await write(store, { remove: [old[7]] });
    expect(await under(store, SLOTS[0])).toHaveLength(5000 + 2500 + 1 - 2);
  });

  test("is read again when a version is added or removed meanwhile", async () => {
    const store = await storeOn(await server());
    await write(store, { add: versions(0, 1000) });
    const counts = [];
    const update = (change) =>
      store.update({ slots: [SLOTS[0]] }, ({ fingerprints }) => {
        counts.push(splitFingerprints(fingerprints).length);
        return change;
      });
    await Promise.all([update({ remove: [version(2)] }), update({ add: versions(2000, 1) })]);
    expect(counts).toEqual([500, 500, 499]);
  });

  test("is damaged, not new, when its pages are lost", async () => {
    const db = await server();
    const store = await storeOn(db);
    await write(store, { add: versions(0, 1000) });
    await db.call("DEL", "seen:{job}:versions");
    await failure(under(store, SLOTS[0]), "store_damaged");
  });
});

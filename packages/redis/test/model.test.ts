import { memory } from "@seen/core";
import { splitFingerprints } from "@seen/core/backend";
import { expect, test } from "vitest";
import { allOf, server, storeOn } from "./servers.ts";

const SLOTS = ["keyAAAAAA", "keyBBBBBB", "idCCCCCCC"];
/** Every third is under two slots, and every other has a tail. */
const fingerprint = (number, mark) =>
  `${SLOTS[number % 2]}${number % 3 ? "........." : SLOTS[2]}${`${number}`.padStart(33, "0")}` +
  (number % 4 < 2 ? `--${mark}` : `F-${mark}O${"t".repeat(25)}`);
const sorted = (joined) => splitFingerprints(joined).sort();

test.concurrent.each([1, 2, 3, 4])("rows and entries agree with the memory backend, seed %i", async (seed) => {
  const most = seed > 2 ? 120 : 4;
  const random = (below) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % below;
  };
  const db = await server();
  const [store, model] = [await storeOn(db), await memory().open("job")];
  const names = [];
  let made = 0;
  const several = (make) => Array.from({ length: random(most) }, () => make(made++));
  const head = () => ({ rank: `${random(3)}${random(3)}`, text: `"é ${random(100)}"` });

  for (let step = 0; step < 40; step++) {
    const { rows } = (await model.read({ page: { table: "pending", prefix: "", limit: 1e6 } })).page;
    const entries = (await allOf(model.records())).map((entry) => entry.fingerprint);
    const added = several((n) => [fingerprint(n, ".q."), { ...head(), body: random(3) ? `"body ${n}"` : "" }]);
    const changed = rows.filter(() => random(2)).map(({ name }) => [name, random(3) ? undefined : head()]);
    names.push(...added.map(([name]) => name));
    const change = {
      header: "{}",
      pending: new Map([...added, ...changed, [fingerprint(1e6, ".c."), undefined]]),
      remove: entries.filter(() => random(4) === 0),
      add: several((n) => ({ fingerprint: fingerprint(n, "---"), record: random(9) ? `{"n":${n}}` : undefined })),
    };
    const held = { slots: SLOTS.slice(random(4)), pending: names.filter(() => random(9) === 0) };
    const expected = await model.read(random(2) ? held : {});
    for (const one of [store, model])
      await one.update(
        held,
        () => change,
        () => expected,
      );

    const after = rows[random(rows.length + 1)];
    const page = { table: "pending", prefix: ["", "1"][random(2)], after, limit: 1 + random(40) };
    const query = { slots: SLOTS, pending: names, bodies: names, page, records: true };
    const [found, { fingerprints, facts, ...wanted }] = [await store.read(query), await model.read(query)];
    expect(found).toMatchObject(wanted);
    expect(sorted(found.fingerprints)).toEqual(sorted(fingerprints));
    if (most < 10) {
      expect(found.fingerprints).toBe(fingerprints);
      expect(new Set(found.records)).toEqual(new Set(await allOf(model.records())));
    }
    expect(await store.totals()).toEqual(await model.totals());
    expect((await allOf(store.pruned())).sort()).toEqual((await allOf(model.pruned())).sort());
  }
  await store.update({}, () => ({ pending: new Map(names.map((name) => [name, undefined])) }));
  expect(await db.call("KEYS", "*pending*")).toEqual([]);
});

import assert from "node:assert/strict";
import { type Decide, type Entry, type Query, type Snapshot, type Store, slotsOf } from "@seen/core/backend";
import { doc } from "../items.ts";
import type { Check, Checks } from "../rig.ts";
import { entriesFor, HEADER, rowNamesFor, write } from "../stores.ts";

// `expected` and `query.records` only save round trips: no result may depend on whether a store uses them.

interface Counter {
  readonly store: Store;
  readonly query: Query;
  /** What the query finds at first. */
  readonly real: Snapshot;
  /** Adds one to the row's text. */
  readonly count: Decide;
  expect(text: string): Promise<void>;
}

/** A check on a store with one record, and a pending row under the same slot whose text is 1. */
function counting(check: (counter: Counter) => Promise<void>): Check {
  return async (rig) => {
    const store = await rig.store();
    const [name] = (await rowNamesFor(rig, [doc("B")])) as [string];
    const pending = new Map([[name, { rank: "0", text: "1", body: "{}" }]]);
    await write(store, { header: HEADER, add: await entriesFor(rig, [doc("A")]), pending });
    const query = { slots: slotsOf(name), pending: [name] };
    const { header, fingerprints } = await store.read(query);
    await check({
      store,
      query,
      real: { header, fingerprints, pending: ["1"] },
      count: (found) => ({ pending: new Map([[name, { rank: "0", text: `${Number(found.pending?.[0]) + 1}` }]]) }),
      expect: async (text) => assert.deepEqual((await (await rig.store()).read(query)).pending, [text]),
    });
  };
}

const refuse = (): never => {
  throw new Error("refused");
};

export const shortcutChecks: Checks = {
  "an update that expects nothing decides on the real state": counting(async ({ store, query, count, expect }) => {
    await store.update(query, count);
    await expect("2");
  }),

  "an update that expects the real state is applied once": counting(async ({ store, query, real, count, expect }) => {
    await store.update(query, count, () => real);
    await expect("2");
  }),

  "an update that expects another header, slot or row decides on the real state": counting(async (counter) => {
    const { store, query, real, count } = counter;
    const mistakes: Partial<Snapshot>[] = [
      { header: undefined },
      { header: `${HEADER}{}\n` },
      { fingerprints: "" },
      { fingerprints: query.pending?.[0] as string },
      { pending: [undefined] },
      { pending: ["70"] },
    ];
    for (const [turn, mistake] of mistakes.entries()) {
      const guess = { ...real, pending: [`${turn + 1}`], ...mistake };
      let last: Snapshot | undefined;
      const decide: Decide = (snapshot) => {
        last = snapshot;
        return count(snapshot);
      };
      await store.update(query, decide, () => guess);
      assert.deepEqual([last?.header, last?.fingerprints.length], [HEADER, real.fingerprints.length]);
      await counter.expect(`${turn + 2}`);
    }
  }),

  "no change, or an error, that comes of a wrong expectation does not count": counting(async (counter) => {
    const { store, query, real, count } = counter;
    const wrong = (): Snapshot => ({ ...real, pending: [undefined] });
    await store.update(query, (found) => (found.pending?.[0] ? count(found) : undefined), wrong);
    await counter.expect("2");
    await assert.doesNotReject(store.update(query, (found) => (found.pending?.[0] ? count(found) : refuse()), wrong));
    await assert.rejects(
      store.update(query, (found) => (found.pending?.[0] ? refuse() : count(found)), wrong),
      /refused/,
    );
    await counter.expect("3");
  }),

  async "a store that gives the records of the fingerprints found gives them all"(rig) {
    const store = await rig.store();
    const add = await entriesFor(rig, [doc("A"), doc("B"), doc("pruned")]);
    const [a, b, pruned] = add as [Entry, Entry, Entry];
    await write(store, { header: HEADER, add });
    await write(store, { prune: [pruned.fingerprint] });
    const query = { slots: slotsOf(a.fingerprint), records: true };
    const snapshots = [await store.read(query)];
    await store.update(query, (snapshot) => void snapshots.push(snapshot));
    for (const { records = [a, b] } of snapshots) {
      const given = new Map(records.map(({ fingerprint, record }) => [fingerprint, record]));
      assert.deepEqual(given, new Map([a, b].map(({ fingerprint, record }) => [fingerprint, record])));
    }
  },
};

import assert from "node:assert/strict";
import {
  BOOKS,
  type Book,
  chunksOf,
  type Entry,
  type Store,
  slotsOf,
  splitFingerprints,
  TABLES,
} from "@seen/core/backend";
import { page } from "../items.ts";
import type { Check, Checks, Rig } from "../rig.ts";
import { entriesFor, foundBeside, HEADER, rowNamesFor, rowsOf, sorted, write } from "../stores.ts";
import { collect } from "../waiting.ts";

const EMPTY = { records: 0, fingerprints: 0, first: undefined, pending: 0 };
type Stored = Required<Entry>;
type Three = [Stored, Stored, Stored];

const printsOf = (...entries: Entry[]): string[] => sorted(entries.map(({ fingerprint }) => fingerprint));
const found = (store: Store, ...entries: Entry[]): Promise<string[]> => foundBeside(store, printsOf(...entries));

async function notesOf(
  store: Store,
  book: Book,
  from?: string,
): Promise<{ lines: string[]; cursor: string | undefined }> {
  const lines: string[] = [];
  let cursor = from;
  for await (const note of store.notes(book, from)) {
    lines.push(...note.lines);
    cursor = note.cursor;
  }
  return { lines, cursor };
}

/** A check on a store that holds three records. */
function filled(check: (store: Store, entries: Three, rig: Rig) => Promise<void>): Check {
  return async (rig) => {
    const store = await rig.store();
    const add = await entriesFor(rig, [page("z", { id: 1 }), { id: 2, title: 'é "😀"\u2028\\' }, { key: "007" }]);
    await write(store, { header: HEADER, add });
    await check(store, add as Three, rig);
  };
}

export const storeChecks: Checks = {
  async "a store without state is empty, and reading it creates none"(rig) {
    const store = await rig.store();
    const { header, fingerprints, facts } = await store.read({ slots: ["AAAAAAAAA"], facts: ["x"] });
    assert.deepEqual([header, fingerprints, facts?.[0]], [undefined, "", undefined]);
    assert.deepEqual(await store.totals(), EMPTY);
    assert.deepEqual([await collect(store.records()), await collect(store.pruned())], [[], []]);
    assert.deepEqual([await rowsOf(store, "pending"), (await notesOf(store, "sources")).lines], [[], []]);
    await store.update({}, () => undefined);
    assert.ok(!(await (await rig.backend()).consumers()).includes(rig.consumer));
  },

  "the header and the records come back byte for byte, on any connection": filled(async (_, entries, rig) => {
    const store = await rig.store();
    assert.equal((await store.read({})).header, HEADER);
    assert.deepEqual(await collect(store.records()), entries);
    assert.deepEqual(await collect(store.records([entries[1].fingerprint])), [entries[1]]);
    assert.deepEqual(await collect(store.records([])), []);
    assert.ok((await (await rig.backend()).consumers()).includes(rig.consumer));
  }),

  "a fingerprint is found under each of its slots, beside the slot's others": filled(async (store, [a], rig) => {
    const add = await entriesFor(rig, [page("z", { id: 1, content: "edited" })]);
    await write(store, { add });
    assert.equal(slotsOf(a.fingerprint).length, 2);
    for (const slot of slotsOf(a.fingerprint)) {
      assert.deepEqual(
        sorted(splitFingerprints((await store.read({ slots: [slot] })).fingerprints)),
        printsOf(a, ...add),
      );
    }
  }),

  async "fingerprints of every width share a slot, and come back whole"(rig) {
    const store = await rig.store();
    const titles = Array.from({ length: 21 }, (_, count) => [..."abcdefghijklmnopqrstu"].slice(0, count).join(" "));
    const entries = await entriesFor(
      rig,
      titles.map((title) => page("wide", { title })),
    );
    const record = JSON.stringify({ key: page("wide").url, key_kind: "url" });
    const all = [{ record, fingerprint: (await rig.context()).fingerprintOf(record) as string }, ...entries];
    const widths = all.map(({ fingerprint }) => fingerprint.length);
    assert.deepEqual([Math.min(...widths), Math.max(...widths)], [56, 120]);
    await write(store, { header: HEADER, add: all });
    assert.deepEqual(await collect(store.records()), all);
    const third = (which: number): Entry[] => all.filter((_, at) => at % 3 === which);
    await write(store, { prune: printsOf(...third(0)), remove: printsOf(...third(1)) });
    for (const reader of [store, await rig.store()]) {
      assert.deepEqual(await found(reader, ...all), printsOf(...third(0), ...third(2)));
      assert.deepEqual(sorted(await collect(reader.pruned())), printsOf(...third(0)));
      assert.deepEqual(await collect(reader.records()), third(2));
    }
  },

  "a fingerprint can be added without a record": filled(async (store, entries, rig) => {
    const [{ fingerprint }] = (await entriesFor(rig, [page("z", { title: "Learned" })])) as [Stored];
    await write(store, { add: [{ fingerprint }] });
    assert.deepEqual(await found(await rig.store(), { fingerprint }), printsOf(entries[0], { fingerprint }));
    assert.deepEqual([await collect(store.records()), await collect(store.pruned())], [entries, [fingerprint]]);
  }),

  async "thousands of records keep the order in which they were added"(rig) {
    const store = await rig.store();
    const items = Array.from({ length: 2500 }, (_, id) => page(id, { id }));
    const entries = await entriesFor(rig, items);
    for (const add of chunksOf(entries, store.batchSize)) await write(store, { header: HEADER, add });
    assert.deepEqual(await collect(store.records()), entries);
    assert.deepEqual(await found(store, ...entries), printsOf(...entries));
    for (const prune of chunksOf(printsOf(...entries), store.batchSize)) await write(store, { prune });
    assert.deepEqual(sorted(await collect(store.pruned())), printsOf(...entries));
  },

  "prune drops a record and keeps its fingerprint": filled(async (store, [a, b, c]) => {
    await write(store, { prune: [a.fingerprint] });
    await write(store, { prune: [a.fingerprint] });
    assert.deepEqual(await collect(store.records()), [b, c]);
    assert.deepEqual(sorted(await collect(store.pruned())), printsOf(a));
    assert.deepEqual(await found(store, a), printsOf(a));
    assert.deepEqual(await store.totals(), { records: 2, fingerprints: 3, first: b.fingerprint, pending: 0 });
  }),

  "remove drops a fingerprint, pruned or not, and a late prune does not bring it back": filled(
    async (store, [a, b, c]) => {
      await write(store, { prune: [a.fingerprint] });
      for (const step of ["remove", "remove", "prune"]) await write(store, { [step]: printsOf(a, b) });
      assert.deepEqual(await found(store, a, b, c), printsOf(c));
      assert.deepEqual([await collect(store.records()), await collect(store.pruned())], [[c], []]);
      assert.deepEqual(await store.totals(), { records: 1, fingerprints: 1, first: c.fingerprint, pending: 0 });
    },
  ),

  "one change can prune, remove and add": filled(async (store, [a, b, c]) => {
    await write(store, { remove: printsOf(a) });
    await write(store, { prune: printsOf(b), remove: printsOf(c), add: [a] });
    assert.deepEqual(await collect(store.records()), [a]);
    assert.deepEqual(sorted(await collect(store.pruned())), printsOf(b));
    assert.deepEqual(await found(store, a, b, c), printsOf(a, b));
  }),

  "clear drops everything but the header": filled(async (store, entries, rig) => {
    const [name] = (await rowNamesFor(rig, [page("z")])) as [string];
    await write(store, { prune: [entries[0].fingerprint] });
    for (const book of BOOKS) await write(store, { notes: { book, add: ["1"] } });
    await write(store, { pending: new Map([[name, { rank: "0", text: "1", body: "2" }]]) });
    await write(store, { facts: new Map([["a", { rank: "0", text: "1" }]]) });
    await write(store, { clear: true });
    for (const table of TABLES) assert.deepEqual(await rowsOf(store, table), []);
    assert.equal((await store.read({})).header, HEADER);
    assert.deepEqual(await store.totals(), EMPTY);
    assert.deepEqual(
      [await found(store, ...entries), (await store.read({ bodies: [name] })).bodies],
      [[], [undefined]],
    );
    for (const book of BOOKS) assert.deepEqual((await notesOf(store, book)).lines, []);
  }),

  "notes keep their order and their book, and a cursor misses no later line": filled(async (store) => {
    await write(store, { notes: { book: "clusters", add: ['"z"', '"é"', '"a"'] } });
    await write(store, { notes: { book: "sources", add: ['"other"'] } });
    const { lines, cursor } = await notesOf(store, "clusters");
    assert.deepEqual(lines, ['"z"', '"é"', '"a"']);
    await write(store, { notes: { book: "clusters", drop: ['"é"', '"a"'], add: ['"later"'] } });
    assert.ok((await notesOf(store, "clusters", cursor)).lines.includes('"later"'));
    assert.deepEqual((await notesOf(store, "clusters")).lines, ['"z"', '"later"']);
    assert.deepEqual((await notesOf(store, "sources")).lines, ['"other"']);
  }),

  "an update whose decision throws fails, and leaves the store usable": filled(async (store, [a]) => {
    const refuse = (): never => {
      throw new Error("refused");
    };
    await assert.rejects(store.update({}, refuse), /refused/);
    await write(store, { remove: [a.fingerprint] });
    assert.equal((await store.totals()).records, 2);
  }),

  "an update is atomic over the header and its slots": filled(async (store, _, rig) => {
    const stores = [store, await rig.store(), store, await rig.store()];
    const versions = await entriesFor(
      rig,
      stores.map((_, content) => page("contested", { content })),
    );
    const slots = slotsOf(versions[0]?.fingerprint as string);
    const race = (...update: Parameters<Store["update"]>): Promise<unknown> =>
      Promise.all(stores.map((racer) => racer.update(...update)));

    await race({}, ({ header }) => ({ header: `${header}{}\n` }));
    await race({ slots }, ({ fingerprints }) => ({
      add: [versions[sorted(splitFingerprints(fingerprints)).length] as Entry],
    }));
    assert.equal((await store.read({})).header, `${HEADER}{}\n{}\n{}\n{}\n`);
    assert.deepEqual(await found(store, ...versions), printsOf(...versions));
  }),
};

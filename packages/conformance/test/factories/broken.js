import { splitFingerprints } from "@seen/core/backend";
import { jsonl } from "@seen/jsonl";
import memoryFactory from "./memory.js";

/** A store whose every change is first passed through `alter`. */
const altering = (alter) => (store) => ({
  update: (query, decide) =>
    store.update(query, (snapshot) => {
      const change = decide(snapshot);
      return change && { ...change, ...alter(change) };
    }),
});

/** A store whose listings of rows are first passed through `alter`. */
const listing = (alter) => (store) => ({
  async *rows(table, prefix) {
    for await (const page of store.rows(table, prefix)) yield alter(page);
  },
});

const FAULTS = {
  "cuts fingerprints at 56 characters": (store) => ({
    async read(query) {
      const snapshot = await store.read(query);
      const heads = splitFingerprints(snapshot.fingerprints).map((fingerprint) => fingerprint.slice(0, 56));
      return { ...snapshot, fingerprints: heads.join("") };
    },
  }),
  "drops fingerprints without a record": altering(({ add = [] }) => ({ add: add.filter(({ record }) => record) })),
  "keeps no pending items": altering(() => ({ pending: undefined })),
  "keeps no facts": altering(() => ({ facts: undefined })),
  "never deletes a row": altering(({ pending = [] }) => ({ pending: new Map([...pending].filter(([, row]) => row)) })),
  "lists rows by name": listing((page) => page.toSorted((a, b) => (a.name < b.name ? -1 : 1))),
  "lists rows in a language's order": listing((page) => page.toSorted((a, b) => a.rank.localeCompare(b.rank))),
  "parses its rows": listing((page) => page.map((row) => ({ ...row, text: JSON.stringify(JSON.parse(row.text)) }))),
  "pages rows by their position": (store) => ({
    async *rows(table, prefix) {
      for (let start = 0; ; start += 1000) {
        const { value } = await store.rows(table, prefix).next();
        if (start >= value.length) return;
        yield value.slice(start, start + 1000);
      }
    },
  }),
  "prunes fingerprints too": altering(({ prune = [], remove = [] }) => ({ prune: [], remove: [...prune, ...remove] })),
  "keeps no leases": altering(() => ({ leases: undefined })),
  "ignores clear": altering(() => ({ clear: false })),
  "reads and writes in two steps": (store) => ({
    async update(query, decide) {
      const change = decide(await store.read(query));
      await store.update({}, () => change);
    },
  }),
  "sorts its records": (store) => ({
    async *records(only) {
      for await (const page of store.records(only)) yield page.toSorted((a, b) => a.record.localeCompare(b.record));
    },
  }),
  "answers from a cache": (store) => {
    const answers = new Map();
    return {
      read(query) {
        const asked = JSON.stringify(query);
        return answers.get(asked) ?? answers.set(asked, store.read(query)).get(asked);
      },
    };
  },
  "acknowledges before it writes": (store) => ({
    async update(query, decide) {
      const change = decide(await store.read(query));
      // Only the batches of a process that is about to be killed wait, so that every run has the same outcome.
      if (change?.add?.length === 25) setTimeout(() => store.update({}, () => change), 600_000);
      else await store.update({}, () => change);
    },
  }),
};

export default ({ dir, options: { fault, onDisk } }) => {
  const backend = onDisk ? jsonl({ dir }) : memoryFactory({ dir });
  return {
    ...backend,
    async open(consumer, context) {
      const store = await backend.open(fault === "shares one store among consumers" ? "all" : consumer, context);
      return { ...store, ...FAULTS[fault]?.(store) };
    },
  };
};

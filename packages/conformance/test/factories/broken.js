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

const FAULTS = {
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

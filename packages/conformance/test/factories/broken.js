import { isRowName, splitFingerprints } from "@seen/core/backend";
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

/** A store whose every snapshot is first passed through `alter`. */
const reading = (alter) => (store) => {
  const altered = (snapshot, query) => ({ ...snapshot, ...alter(snapshot, query) });
  return {
    read: async (query) => altered(await store.read(query), query),
    update: (query, decide) => store.update(query, (snapshot) => decide(altered(snapshot, query))),
  };
};

const listing = (alter) => reading(({ page }) => ({ page: page && { ...page, rows: alter(page.rows) } }));
const finding = (alter) =>
  reading(({ fingerprints }, query) => ({ fingerprints: alter(splitFingerprints(fingerprints), query).join("") }));

/** A store that asks for pages as `alter` says. */
const paging = (alter) => (store) => ({
  read: (query) => store.read({ ...query, page: query.page && { ...query.page, ...alter(query.page) } }),
});

/** A store that answers from its own notes of the pending rows that were set. */
const noting = (note, answer) => (store) => {
  const notes = new Map();
  const writer = altering(({ pending = [] }) => {
    for (const [name, row] of pending) note(notes, name, row);
  });
  return { ...writer(store), read: reading((snapshot, query) => answer(notes, query, snapshot))(store).read };
};
const bodiesIn = (notes, { bodies }) => ({ bodies: bodies?.map((name) => notes.get(name) || undefined) });

const FAULTS = {
  "cuts fingerprints at 56 characters": finding((found) => found.map((fingerprint) => fingerprint.slice(0, 56))),
  "drops fingerprints without a record": altering(({ add = [] }) => ({ add: add.filter(({ record }) => record) })),
  "keeps no pending items": altering(() => ({ pending: undefined })),
  "keeps no facts": altering(() => ({ facts: undefined })),
  "never deletes a row": altering(({ pending = [] }) => ({ pending: new Map([...pending].filter(([, row]) => row)) })),
  "lists rows by name": listing((page) => page.toSorted((a, b) => (a.name < b.name ? -1 : 1))),
  "lists rows in a language's order": listing((page) => page.toSorted((a, b) => a.rank.localeCompare(b.rank))),
  "parses its rows": listing((page) => page.map((row) => ({ ...row, text: JSON.stringify(JSON.parse(row.text)) }))),
  "pages rows by their position": (store) => {
    let start = 0;
    return {
      async read(query) {
        if (!query.page) return store.read(query);
        const { after, limit } = query.page;
        const { page, ...rest } = await store.read({ ...query, page: { ...query.page, after: undefined, limit: 1e6 } });
        start = after ? start + limit : 0;
        return {
          ...rest,
          page: { rows: page.rows.slice(start, start + limit), more: page.rows.length > start + limit },
        };
      },
    };
  },
  "ignores a page's limit": paging(() => ({ limit: 1e6 })),
  "starts a page after the whole rank": paging(({ after }) => ({ after: after && { ...after, name: "~" } })),
  "never says that more rows follow": reading(({ page }) => ({ page: page && { ...page, more: false } })),
  "gives an update no page": (store) => ({ update: ({ page, ...query }, decide) => store.update(query, decide) }),
  "leaves rows out of their slots": finding((found) => found.filter((name) => !isRowName(name))),
  "finds a row under its first slot only": finding((found, { slots }) =>
    found.filter((name) => !isRowName(name) || slots.some((slot) => name.startsWith(slot))),
  ),
  "leaves a deleted row in its slots": noting(
    (notes, name, row) => row && notes.set(name, true),
    (notes, _, { fingerprints }) => ({ fingerprints: fingerprints + [...notes.keys()].join("") }),
  ),
  "counts rows as fingerprints": (store) => ({
    async totals() {
      const totals = await store.totals();
      return { ...totals, fingerprints: totals.fingerprints + totals.pending };
    },
  }),
  "parses its bodies": reading(({ bodies }) => ({
    bodies: bodies?.map((body) => body && JSON.stringify(JSON.parse(body))),
  })),
  "cuts bodies at 16 MiB": reading(({ bodies }) => ({ bodies: bodies?.map((body) => body?.slice(0, 2 ** 24)) })),
  "loses a body when its row is rewritten": noting((notes, name, row) => notes.set(name, row?.body), bodiesIn),
  "keeps the body of a deleted row": noting((notes, name, row) => row?.body && notes.set(name, row.body), bodiesIn),
  "takes an update that expects nothing for a first one": (store) => ({
    update: (query, decide, expected) => store.update(expected ? query : {}, decide),
  }),
  "trusts what is expected": (store) => ({
    update: (query, decide, expected) => store.update(query, (snapshot) => decide(expected?.() ?? snapshot)),
  }),
  "compares only the rows with what is expected": (store) => ({
    update: (query, decide, expected) =>
      store.update(query, (found) =>
        decide(expected && `${expected().pending}` === `${found.pending}` ? expected() : found),
      ),
  }),
  "stops when what is expected calls for no change": (store) => ({
    update: async (query, decide, expected) => (!expected || decide(expected())) && store.update(query, decide),
  }),
  "repeats an update that expected the real state": (store) => ({
    async update(query, decide, expected) {
      const isRight = expected && `${expected().pending}` === `${(await store.read(query)).pending}`;
      if (isRight) await store.update(query, decide);
      await store.update(query, decide);
    },
  }),
  "finds no records when asked for them": reading((_, { records }) => records && { records: [] }),
  "prunes fingerprints too": altering(({ prune = [], remove = [] }) => ({ prune: [], remove: [...prune, ...remove] })),
  "never rewrites a pending row": altering(({ pending = [] }) => ({
    pending: new Map([...pending].filter(([, row]) => !row || row.body !== undefined)),
  })),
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

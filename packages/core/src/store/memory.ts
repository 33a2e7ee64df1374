import { type Fingerprint, slotsOf } from "../identity/fingerprint.ts";
import { type Backend, type Change, type Query, type Row, type Snapshot, type Store, TABLES } from "./backend.ts";

/** Numbers the backends: a location must tell two stores apart. */
let made = 0;

function memoryStore(location: string): Store {
  let header: string | undefined;
  const index = new Map<string, Set<Fingerprint>>();
  const records = new Map<Fingerprint, string>();
  const pruned = new Set<Fingerprint>();
  const leases = new Map<string, string>();
  const books = { clusters: new Map<string, number>(), sources: new Map<string, number>() };
  const tables = { pending: new Map<string, Row>(), facts: new Map<string, Row>() };
  let notesAdded = 0;

  const snapshot = ({ slots = [], leases: names = [], pending, facts }: Query): Snapshot => {
    let fingerprints = "";
    for (const slot of slots) for (const fingerprint of index.get(slot) ?? []) fingerprints += fingerprint;
    return {
      header,
      fingerprints,
      leases: names.map((name) => leases.get(name)),
      pending: pending?.map((name) => tables.pending.get(name)?.text),
      facts: facts?.map((name) => tables.facts.get(name)?.text),
    };
  };

  const apply = (change: Change): void => {
    header = change.header ?? header;
    if (change.clear) {
      for (const part of [index, records, pruned, leases, ...Object.values({ ...books, ...tables })]) part.clear();
    }
    for (const fingerprint of change.prune ?? []) if (records.delete(fingerprint)) pruned.add(fingerprint);
    for (const fingerprint of change.remove ?? []) {
      records.delete(fingerprint);
      pruned.delete(fingerprint);
      for (const slot of slotsOf(fingerprint)) {
        if (index.get(slot)?.delete(fingerprint) && index.get(slot)?.size === 0) index.delete(slot);
      }
    }
    for (const { fingerprint, record } of change.add ?? []) {
      if (record === undefined) pruned.add(fingerprint);
      else records.set(fingerprint, record);
      for (const slot of slotsOf(fingerprint)) index.set(slot, (index.get(slot) ?? new Set<string>()).add(fingerprint));
    }
    for (const [name, lease] of change.leases ?? []) {
      if (lease === undefined) leases.delete(name);
      else leases.set(name, lease);
    }
    for (const table of TABLES) {
      for (const [name, row] of change[table] ?? []) {
        if (row === undefined) tables[table].delete(name);
        else tables[table].set(name, { name, rank: row.rank, text: row.text });
      }
    }
    if (change.notes) {
      const { book, drop = [], add = [] } = change.notes;
      for (const line of drop) books[book].delete(line);
      for (const line of add) if (!books[book].has(line)) books[book].set(line, ++notesAdded);
    }
  };

  return {
    location,
    batchSize: Number.POSITIVE_INFINITY,
    read: async (query) => snapshot(query),
    update: async (query, decide) => apply(decide(snapshot(query)) ?? {}),
    async *records(only) {
      const wanted = only && new Set(only);
      const entries = Array.from(records, ([fingerprint, record]) => ({ fingerprint, record }));
      yield wanted ? entries.filter(({ fingerprint }) => wanted.has(fingerprint)) : entries;
    },
    async *pruned() {
      yield [...pruned];
    },
    async *notes(book, cursor = "0") {
      const lines = [...books[book]].filter(([, position]) => position > Number(cursor)).map(([line]) => line);
      yield { lines, cursor: String(notesAdded) };
    },
    async *rows(table, prefix) {
      const order = ({ rank, name }: Row): string => `${rank} ${name}`;
      const rows = [...tables[table].values()].filter(({ rank }) => rank.startsWith(prefix));
      yield rows.sort((a, b) => (order(a) < order(b) ? -1 : 1));
    },
    leases: async () => new Map(leases),
    totals: async () => ({
      records: records.size,
      fingerprints: records.size + pruned.size,
      first: records.keys().next().value,
      pending: tables.pending.size,
    }),
  };
}

/** Keeps state for as long as this object lives. For tests, and the shortest example of a backend. */
export function memory(): Backend {
  const stores = new Map<string, Store>();
  const number = ++made;
  return {
    name: "memory",
    async open(consumer) {
      const store = stores.get(consumer) ?? memoryStore(`memory ${number} (${consumer})`);
      stores.set(consumer, store);
      return store;
    },
    async consumers() {
      const names: string[] = [];
      for (const [name, store] of stores) if ((await store.read({})).header !== undefined) names.push(name);
      return names;
    },
    close: async () => {},
  };
}

import {
  type Change,
  type Entry,
  type Fingerprint,
  type Query,
  type Row,
  type Snapshot,
  type Store,
  slotsOf,
  TABLES,
} from "@seen/core/backend";
import type { Connection } from "./connection.ts";
import type { Database } from "./database.ts";
import { CONSUMER, ID_BITS } from "./schema.ts";
import { pageOf, textsOf, writeRows } from "./tables.ts";

const PAGE = 2000;

/** The ids of the consumer `c`. */
const OWN = `BETWEEN c.id << ${ID_BITS} AND ((c.id + 1) << ${ID_BITS}) - 1`;

// Lists travel as one JSON array: one call into SQLite costs more than the look-up itself.
const found = (slots: string, slot: string): string => `(
  SELECT coalesce(group_concat(f.fingerprint, ''), '') FROM ${slots} slots s CROSS JOIN fingerprints f ON f.id = s.id
  WHERE s.slot = ${slot} AND s.id ${OWN})`;
const LOOKUP = `SELECT header, ${found("json_each(?) j CROSS JOIN", "j.value")} FROM consumers c WHERE name = ?`;
/** For a single item, setting up the list would cost more than the look-up. */
const LOOKUP_TWO = `SELECT header, ${found("", "?")} || ${found("", "?")} FROM consumers c WHERE name = ?`;
const LEASES = `
  SELECT l.lease FROM json_each(?) j LEFT JOIN leases l ON l.consumer = ${CONSUMER} AND l.name = j.value ORDER BY j.key`;
const FIND = `
  SELECT f.id, f.fingerprint FROM consumers c CROSS JOIN json_each(?) j
  CROSS JOIN slots s ON s.slot = j.value AND s.id ${OWN}
  CROSS JOIN fingerprints f ON f.id = s.id WHERE c.name = ?`;
const AFTER = `BETWEEN max(c.id << ${ID_BITS}, CAST(? AS INTEGER) + 1) AND ((c.id + 1) << ${ID_BITS}) - 1`;
const RECORDS = `
  SELECT r.id, f.fingerprint, r.record FROM consumers c CROSS JOIN records r ON r.id ${AFTER}
  CROSS JOIN fingerprints f ON f.id = r.id WHERE c.name = ? ORDER BY r.id LIMIT ${PAGE}`;
const PRUNED = `
  SELECT f.id, f.fingerprint FROM consumers c CROSS JOIN fingerprints f ON f.id ${AFTER}
  WHERE c.name = ? AND NOT EXISTS (SELECT 1 FROM records WHERE id = f.id) ORDER BY f.id LIMIT ${PAGE}`;
const NOTES = `SELECT id, line FROM notes WHERE id > ? AND consumer = ${CONSUMER} AND book = ? ORDER BY id LIMIT ${PAGE}`;
const totals = (pending: string): string => `
  SELECT records, fingerprints, ${pending}, (
    SELECT fingerprint FROM fingerprints WHERE id = (SELECT min(id) FROM records WHERE id ${OWN})
  ) FROM consumers c WHERE name = ?`;

type Found = [id: number, text: string, record: string];

function noState({ leases = [], pending, facts }: Query): Snapshot {
  const absent = (): undefined => undefined;
  return {
    header: undefined,
    fingerprints: "",
    leases: leases.map(absent),
    pending: pending?.map(absent),
    facts: facts?.map(absent),
  };
}

function snapshot(connection: Connection, consumer: string, query: Query): Snapshot {
  const { sql } = connection;
  const { slots = [], leases = [] } = query;
  // Before the fingerprints, so that an item which is being recorded shows as one or the other.
  const [pending, facts] = TABLES.map((table) => query[table] && textsOf(connection, consumer, table, query[table]));
  const row = (
    slots.length <= 2
      ? sql(LOOKUP_TWO)
          .raw()
          .get(slots[0] ?? null, slots[1] ?? null, consumer)
      : sql(LOOKUP).raw().get(JSON.stringify(slots), consumer)
  ) as [string, string] | undefined;
  const held = leases.length > 0 ? sql(LEASES).pluck().all(JSON.stringify(leases), consumer) : [];
  return {
    header: row?.[0],
    fingerprints: row?.[1] ?? "",
    leases: held.map((lease) => (lease ?? undefined) as string),
    pending,
    facts,
  };
}

/** The stored ones among these fingerprints, in the order added. */
function find({ sql }: Connection, consumer: string, fingerprints: readonly Fingerprint[]): Found[] {
  if (fingerprints.length === 0) return [];
  const wanted = new Set(fingerprints);
  const slots = new Set(fingerprints.map((fingerprint) => slotsOf(fingerprint).at(-1)));
  const rows = sql(FIND)
    .raw()
    .all(JSON.stringify([...slots]), consumer) as Found[];
  return rows.filter(([, fingerprint]) => wanted.delete(fingerprint)).sort(([a], [b]) => a - b);
}

function insert({ sql }: Connection, firstId: number, entries: readonly Entry[]): number {
  const fingerprints = entries.map(({ fingerprint }) => fingerprint);
  sql("INSERT INTO fingerprints SELECT ? + key, value FROM json_each(?)").run(firstId, JSON.stringify(fingerprints));
  const slots: (string | null)[] = [];
  for (const fingerprint of fingerprints) {
    const [first = null, second = null] = slotsOf(fingerprint);
    slots.push(first, second);
  }
  // Sorted, so that a large batch visits each page of the index once.
  const fill = "INSERT INTO slots SELECT value, ? + key / 2 FROM json_each(?) WHERE value NOT NULL ORDER BY value";
  sql(fill).run(firstId, JSON.stringify(slots));
  const addRecord = sql("INSERT INTO records VALUES (?, ?)");
  let records = 0;
  for (const [at, { record }] of entries.entries())
    if (record !== undefined) records += addRecord.run(firstId + at, record).changes;
  return records;
}

function apply(connection: Connection, consumer: string, change: Change): void {
  const { sql } = connection;
  const { header, clear, prune = [], remove = [], add = [], leases = [], notes } = change;
  connection.upgrade();
  if (header !== undefined) {
    sql("INSERT INTO consumers (name, header) VALUES (?, ?) ON CONFLICT DO UPDATE SET header = excluded.header").run(
      consumer,
      header,
    );
  }
  const [id, added] = sql("SELECT id, added FROM consumers WHERE name = ?").raw().get(consumer) as [number, number];
  const base = id * 2 ** ID_BITS;
  if (clear) {
    for (const table of ["records", "fingerprints", "slots"])
      sql(`DELETE FROM ${table} WHERE id BETWEEN ? AND ?`).run(base, base + added);
    for (const table of ["leases", "notes", ...TABLES]) sql(`DELETE FROM ${table} WHERE consumer = ?`).run(id);
    sql("UPDATE consumers SET records = 0, fingerprints = 0, pending = 0 WHERE id = ?").run(id);
  }

  const removed = find(connection, consumer, remove);
  let records = 0;
  for (const [entry] of [...find(connection, consumer, prune), ...removed]) {
    records -= sql("DELETE FROM records WHERE id = ?").run(entry).changes;
  }
  for (const [entry, fingerprint] of removed) {
    sql("DELETE FROM fingerprints WHERE id = ?").run(entry);
    for (const slot of slotsOf(fingerprint)) sql("DELETE FROM slots WHERE slot = ? AND id = ?").run(slot, entry);
  }
  if (add.length > 0) records += insert(connection, base + added, add);
  if (prune.length + remove.length + add.length > 0) {
    const count =
      "UPDATE consumers SET added = added + ?, records = records + ?, fingerprints = fingerprints + ? WHERE id = ?";
    sql(count).run(add.length, records, add.length - removed.length, id);
  }

  const queued = writeRows(connection, id, "pending", change.pending);
  if (queued !== 0) sql("UPDATE consumers SET pending = pending + ? WHERE id = ?").run(queued, id);
  writeRows(connection, id, "facts", change.facts);

  for (const [name, lease] of leases) {
    if (lease === undefined) sql("DELETE FROM leases WHERE consumer = ? AND name = ?").run(id, name);
    else sql("INSERT OR REPLACE INTO leases VALUES (?, ?, ?)").run(id, name, lease);
  }
  if (notes?.drop?.length) {
    const drop = "DELETE FROM notes WHERE consumer = ? AND book = ? AND line IN (SELECT value FROM json_each(?))";
    sql(drop).run(id, notes.book, JSON.stringify(notes.drop));
  }
  for (const line of notes?.add ?? [])
    sql("INSERT INTO notes (consumer, book, line) VALUES (?, ?, ?)").run(id, notes?.book, line);
}

export function sqliteStore(database: Database, consumer: string): Store {
  /** Each page is a read of its own, so a slow reader never holds up a checkpoint. */
  async function* pages(query: string, start: number, ...rest: string[]): AsyncGenerator<Found[]> {
    for (let after = start; ; ) {
      const rows = await database.read(
        [],
        ({ sql }) =>
          sql(query)
            .raw()
            .all(after, consumer, ...rest) as Found[],
      );
      if (rows.length > 0) yield rows;
      if (rows.length < PAGE) return;
      after = (rows.at(-1) as Found)[0];
    }
  }

  return {
    location: database.path,
    batchSize: 50_000,
    read: (query) => database.read(noState(query), (connection) => snapshot(connection, consumer, query)),
    update: (query, decide) =>
      database.write((connection) => {
        const change = decide(snapshot(connection, consumer, query));
        if (change) apply(connection, consumer, change);
        return change !== undefined;
      }),
    async *records(only) {
      if (only) {
        yield await database.read([], (connection) =>
          find(connection, consumer, only).flatMap(([id, fingerprint]) => {
            const record = connection.sql("SELECT record FROM records WHERE id = ?").pluck().get(id) as
              | string
              | undefined;
            return record === undefined ? [] : { fingerprint, record };
          }),
        );
        return;
      }
      for await (const rows of pages(RECORDS, 0))
        yield rows.map(([, fingerprint, record]) => ({ fingerprint, record }));
    },
    async *pruned() {
      for await (const rows of pages(PRUNED, 0)) yield rows.map(([, fingerprint]) => fingerprint);
    },
    async *notes(book, cursor = "0") {
      for await (const rows of pages(NOTES, Number(cursor), book)) {
        yield { lines: rows.map(([, line]) => line), cursor: String(rows.at(-1)?.[0]) };
      }
    },
    async *rows(table, prefix) {
      for (let last: Row | undefined; ; ) {
        const page = await database.read([], (connection) => pageOf(connection, consumer, table, prefix, last));
        last = page.at(-1);
        if (!last) return;
        yield page;
      }
    },
    leases: () =>
      database.read(new Map(), ({ sql }) => {
        const rows = sql(`SELECT name, lease FROM leases WHERE consumer = ${CONSUMER}`).raw().all(consumer);
        return new Map(rows as [string, string][]);
      }),
    async totals() {
      const row = await database.read(undefined, ({ sql, isCurrent }) =>
        sql(totals(isCurrent() ? "pending" : "0"))
          .raw()
          .get(consumer),
      );
      const [records, fingerprints, pending, first] = (row ?? [0, 0, 0, null]) as [
        number,
        number,
        number,
        string | null,
      ];
      return { records, fingerprints, first: first ?? undefined, pending };
    },
  };
}

import { type Change, type Entry, type Fingerprint, slotsOf, TABLES } from "@seen/core/backend";
import { reclaimBodies } from "./bodies.ts";
import type { Connection } from "./connection.ts";
import { ID_BITS, OWN, uncounted } from "./schema.ts";
import { writeRows } from "./tables.ts";

const FIND = `
  SELECT f.id, f.fingerprint FROM consumers c CROSS JOIN json_each(?) j
  CROSS JOIN slots s ON s.slot = j.value AND s.id ${OWN}
  CROSS JOIN fingerprints f ON f.id = s.id WHERE c.name = ?`;
const SET_HEADER =
  "INSERT INTO consumers (name, header) VALUES (?, ?) ON CONFLICT DO UPDATE SET header = excluded.header";
const COUNTS = `SELECT id, added, ${uncounted()} FROM consumers c WHERE name = ?`;
const COUNT = "UPDATE consumers SET added = ?, records = records + ?, fingerprints = fingerprints + ? WHERE id = ?";

/** Up to this many entries, setting up a list costs more than it saves. */
const FEW = 8;

type Found = [id: number, fingerprint: Fingerprint];

/** The stored ones among these fingerprints, in the order added. */
export function find({ sql }: Connection, consumer: string, fingerprints: readonly Fingerprint[]): Found[] {
  if (fingerprints.length === 0) return [];
  const wanted = new Set(fingerprints);
  const slots = new Set(fingerprints.map((fingerprint) => slotsOf(fingerprint).at(-1)));
  const rows = sql(FIND)
    .raw()
    .all(JSON.stringify([...slots]), consumer) as Found[];
  return rows.filter(([, fingerprint]) => wanted.delete(fingerprint)).sort(([a], [b]) => a - b);
}

function indexEach({ sql }: Connection, firstId: number, fingerprints: readonly Fingerprint[]): void {
  for (const [at, fingerprint] of fingerprints.entries()) {
    sql("INSERT INTO fingerprints VALUES (?, ?)").run(firstId + at, fingerprint);
    for (const slot of slotsOf(fingerprint)) sql("INSERT INTO slots VALUES (?, ?)").run(slot, firstId + at);
  }
}

function indexTogether({ sql }: Connection, firstId: number, fingerprints: readonly Fingerprint[]): void {
  sql("INSERT INTO fingerprints SELECT ? + key, value FROM json_each(?)").run(firstId, JSON.stringify(fingerprints));
  const slots: (string | null)[] = [];
  for (const fingerprint of fingerprints) {
    const [first = null, second = null] = slotsOf(fingerprint);
    slots.push(first, second);
  }
  // Sorted, so that a large batch visits each page of the index once.
  const fill = "INSERT INTO slots SELECT value, ? + key / 2 FROM json_each(?) WHERE value NOT NULL ORDER BY value";
  sql(fill).run(firstId, JSON.stringify(slots));
}

/** Gives how many have a record. */
function insert(connection: Connection, firstId: number, entries: readonly Entry[]): number {
  const fingerprints = entries.map(({ fingerprint }) => fingerprint);
  if (entries.length <= FEW) indexEach(connection, firstId, fingerprints);
  else indexTogether(connection, firstId, fingerprints);
  const addRecord = connection.sql("INSERT INTO records VALUES (?, ?)");
  let records = 0;
  for (const [at, { record }] of entries.entries())
    if (record !== undefined) records += addRecord.run(firstId + at, record).changes;
  return records;
}

function clearAll({ sql }: Connection, id: number, added: number): void {
  const base = id * 2 ** ID_BITS;
  for (const table of ["records", "fingerprints", "slots"])
    sql(`DELETE FROM ${table} WHERE id BETWEEN ? AND ?`).run(base, base + added);
  for (const table of ["leases", "notes", ...TABLES]) sql(`DELETE FROM ${table} WHERE consumer = ?`).run(id);
  sql("UPDATE consumers SET added = ?, records = 0, fingerprints = 0, pending = 0 WHERE id = ?").run(added, id);
}

/** Gives how many records and fingerprints have gone. */
function drop(connection: Connection, consumer: string, { prune = [], remove = [] }: Change): [number, number] {
  const { sql } = connection;
  const removed = find(connection, consumer, remove);
  let records = 0;
  for (const [entry] of [...find(connection, consumer, prune), ...removed]) {
    records += sql("DELETE FROM records WHERE id = ?").run(entry).changes;
  }
  for (const [entry, fingerprint] of removed) {
    sql("DELETE FROM fingerprints WHERE id = ?").run(entry);
    for (const slot of slotsOf(fingerprint)) sql("DELETE FROM slots WHERE slot = ? AND id = ?").run(slot, entry);
  }
  return [records, removed.length];
}

function writeNotes(
  { sql }: Connection,
  id: number,
  { book, drop = [], add = [] }: NonNullable<Change["notes"]>,
): void {
  const dropLines = "DELETE FROM notes WHERE consumer = ? AND book = ? AND line IN (SELECT value FROM json_each(?))";
  if (drop.length > 0) sql(dropLines).run(id, book, JSON.stringify(drop));
  for (const line of add) sql("INSERT INTO notes (consumer, book, line) VALUES (?, ?, ?)").run(id, book, line);
}

/** Within a transaction. */
export function applyChange(connection: Connection, consumer: string, change: Change): void {
  const { sql } = connection;
  const { header, clear, add = [], notes } = change;
  connection.upgrade();
  if (header !== undefined) sql(SET_HEADER).run(consumer, header);
  const [id, counted, sinceCount] = sql(COUNTS).raw().get(consumer) as [number, number, number];
  const added = counted + sinceCount;
  if (clear) clearAll(connection, id, added);

  const [recordsGone, fingerprintsGone] = drop(connection, consumer, change);
  const records = insert(connection, id * 2 ** ID_BITS + added, add);
  if (recordsGone + fingerprintsGone > 0 || records < add.length) {
    const owed = clear ? 0 : sinceCount;
    sql(COUNT).run(added + add.length, owed + records - recordsGone, owed + add.length - fingerprintsGone, id);
  }

  const queued = writeRows(connection, id, "pending", change.pending);
  if (queued !== 0) sql("UPDATE consumers SET pending = pending + ? WHERE id = ?").run(queued, id);
  if (clear || change.pending?.size) reclaimBodies(connection);
  writeRows(connection, id, "facts", change.facts);
  if (notes) writeNotes(connection, id, notes);
}

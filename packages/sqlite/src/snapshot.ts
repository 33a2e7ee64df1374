import { isRowName, type Query, type Snapshot } from "@seen/core/backend";
import type { Connection } from "./connection.ts";
import { OWN, SECOND_SLOT, SINCE } from "./schema.ts";
import { bodiesOf, pageOf, textsOf } from "./tables.ts";

// Lists travel as one JSON array: one call into SQLite costs more than the look-up itself.
const IN_LIST = { list: "json_each(?) j CROSS JOIN", slot: "j.value" };
/**
 * For a single item, setting up the list would cost more than the look-up. Without the `+`, the SQLite in Node 24
 * takes five times as long.
 */
const ALONE = { list: "", slot: "+?" };

const entriesUnder = ({ list, slot }: typeof ALONE): string => `(
  SELECT coalesce(group_concat(f.fingerprint, ''), '') FROM ${list} slots s CROSS JOIN fingerprints f ON f.id = s.id
  WHERE s.slot = ${slot} AND s.id ${OWN})`;

const rowsIn = (matching: string): string => `(
  SELECT coalesce(group_concat(name, ' '), '') FROM json_each(?) j CROSS JOIN pending ${matching} AND consumer = c.id)`;
const BY_FIRST_SLOT = rowsIn("WHERE name BETWEEN j.value AND j.value || '~'");
const BY_SECOND_SLOT = rowsIn(`INDEXED BY pending_by_slot WHERE ${SECOND_SLOT} = j.value`);
const ROWS = `CASE WHEN c.pending > 0 THEN ${BY_FIRST_SLOT} || ' ' || ${BY_SECOND_SLOT} END`;

/** One statement, so that an item which is being recorded shows as a row or as an entry. */
const lookups = (rows: string): Record<"two" | "many", string> => ({
  two: `SELECT header, ${rows}, ${entriesUnder(ALONE)} || ${entriesUnder(ALONE)} FROM consumers c WHERE name = ?`,
  many: `SELECT header, ${rows}, ${entriesUnder(IN_LIST)} FROM consumers c WHERE name = ?`,
});
const WITH_ROWS = lookups(ROWS);
const WITHOUT_ROWS = lookups("NULL");

function lookUp({ sql, version }: Connection, consumer: string, slots: readonly string[]): Snapshot {
  const list = JSON.stringify(slots);
  const [statements, forRows] = version() < SINCE.bodies ? [WITHOUT_ROWS, []] : [WITH_ROWS, [list, list]];
  const [statement, forEntries] =
    slots.length <= 2 ? [statements.two, [slots[0] ?? null, slots[1] ?? null]] : [statements.many, [list]];
  const found = sql(statement)
    .raw()
    .get(...forRows, ...forEntries, consumer);
  const [header, rows, entries = ""] = (found ?? []) as [string?, (string | null)?, string?];
  return { header, fingerprints: rows ? entries + rows.split(" ").filter(isRowName).join("") : entries };
}

export function snapshot(connection: Connection, consumer: string, query: Query): Snapshot {
  // Before the fingerprints: a row that has gone by then has left its record.
  const pending = query.pending && textsOf(connection, consumer, "pending", query.pending);
  const facts = query.facts && textsOf(connection, consumer, "facts", query.facts);
  const bodies = query.bodies && bodiesOf(connection, consumer, query.bodies);
  const page = query.page && pageOf(connection, consumer, query.page);
  const { header, fingerprints } = lookUp(connection, consumer, query.slots ?? []);
  return { header, fingerprints, pending, facts, bodies, page };
}

export function noState({ pending, facts, bodies, page }: Query): Snapshot {
  const absent = (): undefined => undefined;
  return {
    header: undefined,
    fingerprints: "",
    pending: pending?.map(absent),
    facts: facts?.map(absent),
    bodies: bodies?.map(absent),
    page: page && { rows: [], more: false },
  };
}

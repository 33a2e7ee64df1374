import { type Change, isRowName, type Page, type Row, type Snapshot, type Table } from "@seen/core/backend";
import { addBody } from "./bodies.ts";
import type { Connection } from "./connection.ts";
import { ASK_FOR_VACUUM, CONSUMER, SINCE } from "./schema.ts";

const PAGE_CHARACTERS = 1 << 20;
const NAMED = "consumer = ? AND name = ?";

type Texts = (string | undefined)[];

function column({ sql }: Connection, query: string, consumer: string, names: readonly string[]): Texts {
  const texts = sql(query).pluck().all(JSON.stringify(names), consumer) as (string | null)[];
  return texts.map((text) => text ?? undefined);
}

const named = (table: Table): string =>
  `json_each(?) j LEFT JOIN ${table} t ON t.consumer = ${CONSUMER} AND t.name = j.value`;

export function textsOf(connection: Connection, consumer: string, table: Table, names: readonly string[]): Texts {
  if (names.length === 0 || connection.version() < SINCE.rows) return names.map(() => undefined);
  return column(connection, `SELECT t.text FROM ${named(table)}`, consumer, names);
}

export function bodiesOf(connection: Connection, consumer: string, names: readonly string[]): Texts {
  if (names.length === 0 || connection.version() < SINCE.bodies) return names.map(() => undefined);
  return column(
    connection,
    `SELECT b.body FROM ${named("pending")} LEFT JOIN bodies b ON b.id = t.body`,
    consumer,
    names,
  );
}

export function pageOf({ sql, version }: Connection, consumer: string, page: Page): Snapshot["page"] {
  const { table, prefix, limit } = page;
  const rows: Row[] = [];
  if (version() < SINCE.rows) return { rows, more: false };
  const after = page.after && page.after.rank >= prefix ? page.after : { rank: prefix, name: "" };
  const query = `
    SELECT name, rank, text FROM ${table} WHERE consumer = ${CONSUMER} AND (rank, name) > (?, ?) AND rank < ?
    ORDER BY rank, name`;
  let characters = 0;
  for (const row of sql(query).raw().iterate(consumer, after.rank, after.name, `${prefix}\x7f`)) {
    if (rows.length >= limit || characters >= PAGE_CHARACTERS) return { rows, more: true };
    const [name, rank, text] = row as [string, string, string];
    rows.push({ name, rank, text });
    characters += text.length;
  }
  return { rows, more: false };
}

/** Gives 1 if it was there. */
function deleteRow({ sql }: Connection, consumerId: number, table: Table, name: string): number {
  const { changes } = sql(`DELETE FROM ${table} WHERE ${NAMED}`).run(consumerId, name);
  const heldItsItem = changes > 0 && table === "pending" && !isRowName(name);
  if (heldItsItem) sql(ASK_FOR_VACUUM).run();
  return changes;
}

/** Gives how many rows the table has gained. */
export function writeRows(connection: Connection, consumerId: number, table: Table, rows: Change[Table]): number {
  const { sql } = connection;
  const insert = `INSERT OR IGNORE INTO ${table} (consumer, name, rank, text) VALUES (?, ?, ?, ?)`;
  let gained = 0;
  for (const [name, row] of rows ?? []) {
    if (row === undefined) gained -= deleteRow(connection, consumerId, table, name);
    else if (sql(insert).run(consumerId, name, row.rank, row.text).changes) gained++;
    else {
      sql(`UPDATE ${table} SET text = ? WHERE ${NAMED}`).run(row.text, consumerId, name);
      // Apart, since setting a rank to what it is would still write its index.
      sql(`UPDATE ${table} SET rank = ? WHERE ${NAMED} AND rank != ?`).run(row.rank, consumerId, name, row.rank);
    }
    if (row?.body) addBody(connection, consumerId, name, row.body);
  }
  return gained;
}

import type { Change, Row, Table } from "@seen/core/backend";
import type { Connection } from "./connection.ts";
import { CONSUMER } from "./schema.ts";

const PAGE_ROWS = 1000;
const PAGE_CHARACTERS = 1 << 20;

export function textsOf(
  { sql, isCurrent }: Connection,
  consumer: string,
  table: Table,
  names: readonly string[],
): (string | undefined)[] {
  if (names.length === 0 || !isCurrent()) return names.map(() => undefined);
  const query = `SELECT t.text FROM json_each(?) j LEFT JOIN ${table} t ON t.consumer = ${CONSUMER} AND t.name = j.value`;
  const texts = sql(query).pluck().all(JSON.stringify(names), consumer) as (string | null)[];
  return texts.map((text) => text ?? undefined);
}

/** The next rows whose rank starts with `prefix`. */
export function pageOf(
  { sql, isCurrent }: Connection,
  consumer: string,
  table: Table,
  prefix: string,
  after: Omit<Row, "text"> = { rank: prefix, name: "" },
): Row[] {
  if (!isCurrent()) return [];
  const query = `
    SELECT name, rank, text FROM ${table} WHERE consumer = ${CONSUMER} AND (rank, name) > (?, ?) AND rank < ?
    ORDER BY rank, name LIMIT ${PAGE_ROWS}`;
  const page: Row[] = [];
  let characters = 0;
  for (const row of sql(query).iterate(consumer, after.rank, after.name, `${prefix}\x7f`) as Iterable<Row>) {
    page.push(row);
    characters += row.text.length;
    if (characters >= PAGE_CHARACTERS) break;
  }
  return page;
}

/** Gives how many rows the table has gained. */
export function writeRows({ sql }: Connection, consumerId: number, table: Table, rows: Change[Table]): number {
  let gained = 0;
  for (const [name, row] of rows ?? []) {
    const own = "WHERE consumer = ? AND name = ?";
    if (row === undefined) gained -= sql(`DELETE FROM ${table} ${own}`).run(consumerId, name).changes;
    else if (
      sql(`INSERT OR IGNORE INTO ${table} VALUES (?, ?, ?, ?)`).run(consumerId, name, row.rank, row.text).changes
    )
      gained++;
    else sql(`UPDATE ${table} SET rank = ?, text = ? ${own}`).run(row.rank, row.text, consumerId, name);
  }
  return gained;
}

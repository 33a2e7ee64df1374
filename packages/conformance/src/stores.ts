import type { Change, Row, Store, Table } from "@seen/core/backend";
import { collect } from "./waiting.ts";

export const HEADER = '{"format":2}\n';

export const write = (store: Store, change: Change): Promise<void> => store.update({}, () => change);

/** As plain objects, whatever else a store's own rows carry. */
export async function rowsOf(store: Store, table: Table, prefix = ""): Promise<Row[]> {
  return (await collect(store.rows(table, prefix))).map(({ name, rank, text }) => ({ name, rank, text }));
}

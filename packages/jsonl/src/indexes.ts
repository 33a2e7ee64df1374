import { crc32 } from "node:zlib";
import type { StoreContext, Table } from "@seen/core/backend";
import { Cached } from "./cached.ts";
import type { Layout } from "./layout.ts";
import { signatureOf } from "./read-files.ts";
import { RecordFiles } from "./record-files.ts";
import { TableFile } from "./table-file.ts";

export interface Indexes extends Readonly<Record<Table, TableFile>> {
  readonly records: Cached<RecordFiles>;
}

/** Each is loaded when it is first needed. */
export function indexesOf(layout: Layout, context: StoreContext): Indexes {
  const table = (name: Table): TableFile => new TableFile(layout[name], layout.local);
  const records = new Cached(
    layout.cache,
    () => `${signatureOf(layout.records)}/${signatureOf(layout.pruned)}/${crc32(context.scheme)}`,
    () => new RecordFiles(layout, context),
  );
  return { records, pending: table("pending"), facts: table("facts") };
}

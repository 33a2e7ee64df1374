import { existsSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { BOOKS, type Change, type StoreContext, TABLES, type Table } from "@seen/core/backend";
import type { Indexes } from "./indexes.ts";
import type { Layout } from "./layout.ts";
import { isBlank } from "./read-files.ts";
import type { RowChange } from "./table-file.ts";
import { appendLines, replaceFile, syncFolder, without } from "./write-files.ts";

/**
 * Writes a change to the tracked files, under the write lock. They cannot change together, so the order is such that
 * a crash in between can only repeat an item. No tracked file is ever deleted: git cannot merge that with a change.
 */
export function applyChange(layout: Layout, context: StoreContext, indexes: Indexes, change: Change): void {
  const { header, clear, prune = [], remove = [], add = [], notes } = change;
  const rewrite = (path: string, isDropped: (line: string) => boolean): void => {
    if (!isBlank(path)) replaceFile(path, layout.local, without(path, isDropped));
  };
  const writeRows = (table: Table, rows: readonly RowChange[], durable = true): void => {
    if (rows.length > 0) indexes[table].write(rows, { durable });
  };
  const pending = [...(change.pending ?? [])];

  if (header !== undefined) {
    // The records file comes first, since a header without one reads as damage.
    if (!existsSync(layout.header)) begin(layout);
    // These come with the header, so that a run which finishes its items adds no file.
    for (const table of TABLES) if (!existsSync(layout[table])) writeFileSync(layout[table], "");
    replaceFile(layout.header, layout.local, [header]);
  }
  if (clear) {
    rewrite(layout.records, (line) => context.fingerprintOf(line) !== undefined);
    for (const file of ["pruned", ...BOOKS, ...TABLES] as const) rewrite(layout[file], () => true);
    rmSync(layout.earlierLeases, { force: true });
  }
  writeRows(
    "pending",
    pending.filter(([, row]) => row),
  );
  if (prune.length + add.length + remove.length > 0) {
    indexes.records.change((files) => {
      if (prune.length > 0) files.prune(prune);
      files.add(add);
      // After the additions, which are never among them: a record must not be gone without its tombstone.
      if (remove.length > 0) files.remove(remove);
    });
  }
  if (notes) {
    const dropped = new Set(notes.drop);
    if (dropped.size > 0) rewrite(layout[notes.book], (line) => dropped.has(line));
    appendLines(layout[notes.book], notes.add ?? []);
  }
  writeRows("facts", [...(change.facts ?? [])]);
  // A record says that its item is no longer owed, so beside one the deletion needs no sync and may even fail.
  const deletions = pending.filter(([, row]) => !row);
  try {
    writeRows("pending", deletions, add.length === 0);
  } catch (error) {
    if (add.length === 0) throw error;
  }
}

function begin(layout: Layout): void {
  writeFileSync(layout.records, "", { flag: "a" });
  if (isBlank(layout.attributes)) writeFileSync(layout.attributes, "*.jsonl merge=union\n");
  for (const folder of [layout.folder, dirname(layout.folder), dirname(dirname(layout.folder))]) {
    try {
      syncFolder(folder);
    } catch (error) {
      // A folder that we may pass through but not read is not one that we have just made.
      if ((error as NodeJS.ErrnoException).code !== "EACCES") throw error;
    }
  }
}

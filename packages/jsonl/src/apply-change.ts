import { existsSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { BOOKS, type Change, type Fingerprint, type StoreContext, TABLES, type Table } from "@seen/core/backend";
import type { IndexCache, Loaded } from "./index-cache.ts";
import type { Layout } from "./layout.ts";
import { isBlank } from "./read-files.ts";
import { parsePruned } from "./scan.ts";
import type { TableFile } from "./table-file.ts";
import { appendLines, replaceFile, syncFolder, without } from "./write-files.ts";

const quoted = (fingerprint: Fingerprint): string => `"${fingerprint}"`;

/** Writes a change to the tracked files, under the write lock, and keeps the index in step. */
export function applyChange(
  layout: Layout,
  context: StoreContext,
  cache: IndexCache,
  tables: Record<Table, TableFile>,
  change: Change,
): void {
  const { header, clear, prune = [], remove = [], add = [], notes } = change;
  const rewrite = (path: string, isDropped: (line: string) => boolean): void => {
    if (existsSync(path)) replaceFile(path, layout.local, without(path, isDropped));
  };
  const isAmong = (fingerprints: readonly Fingerprint[], parse: typeof parsePruned): ((line: string) => boolean) => {
    const set = new Set<string | undefined>(fingerprints);
    return (line) => set.has(parse(line));
  };

  if (header !== undefined) {
    // The records file comes first, since a header without one reads as damage.
    if (!existsSync(layout.header)) {
      begin(layout);
      // The index must follow the new file, or a first mark would leave no cache for the checks after it.
      cache.load();
    }
    // These are never deleted, as git cannot merge that with a change. So they come with the header, not with a run.
    for (const table of TABLES) if (!existsSync(layout[table])) writeFileSync(layout[table], "");
    replaceFile(layout.header, layout.local, [header]);
  }
  if (clear) {
    rewrite(layout.records, (line) => context.fingerprintOf(line) !== undefined);
    for (const file of ["pruned", ...BOOKS, ...TABLES] as const) rewrite(layout[file], () => true);
    rmSync(layout.claims, { force: true });
  }
  // What is owed is written first and deleted last, so a crash in between can only repeat an item.
  const pending = [...(change.pending ?? [])];
  tables.pending.write(pending.filter(([, row]) => row));
  if (prune.length > 0) {
    const loaded = cache.load();
    // The fingerprints are safe on disk before their records go.
    appendLines(layout.pruned, prune.filter((fingerprint) => loaded.index.has(fingerprint)).map(quoted));
    pruneRecords(layout, context, loaded, new Set(prune));
    loaded.signature = cache.signature();
  }
  if (add.length > 0) {
    const loaded = cache.current();
    const records = add.flatMap(({ record }) => record ?? []);
    appendLines(layout.records, records);
    appendLines(
      layout.pruned,
      add.flatMap(({ fingerprint, record }) => (record === undefined ? quoted(fingerprint) : [])),
    );
    if (loaded) {
      loaded.index.add(add.map(({ fingerprint }) => fingerprint).join(""));
      loaded.records += records.length;
      loaded.first ??= add.find(({ record }) => record !== undefined)?.fingerprint;
      loaded.signature = cache.signature();
    }
  }
  // After the additions, which are never among them: a crash must not leave a record gone without its tombstone.
  if (remove.length > 0) {
    rewrite(layout.records, isAmong(remove, context.fingerprintOf));
    rewrite(layout.pruned, isAmong(remove, parsePruned));
  }
  if (notes) {
    const dropped = new Set(notes.drop);
    if (dropped.size > 0) rewrite(layout[notes.book], (line) => dropped.has(line));
    appendLines(layout[notes.book], notes.add ?? []);
  }
  tables.facts.write(change.facts ?? []);
  // The record says that an item is no longer owed, so with one the deletion needs no sync of its own.
  tables.pending.write(
    pending.filter(([, row]) => !row),
    { durable: add.length === 0 },
  );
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

/** The index stays as it is; only the summary of the records file changes. */
function pruneRecords(layout: Layout, context: StoreContext, loaded: Loaded, pruned: ReadonlySet<Fingerprint>): void {
  const dropped = new Set<Fingerprint>();
  const malformed: number[] = [];
  let first: Fingerprint | undefined;
  let kept = 0;
  const isDropped = (line: string): boolean => {
    const fingerprint = context.fingerprintOf(line);
    if (fingerprint !== undefined && pruned.has(fingerprint)) {
      dropped.add(fingerprint);
      return true;
    }
    kept++;
    first ??= fingerprint;
    if (fingerprint === undefined && line !== "") malformed.push(kept);
    return false;
  };
  replaceFile(layout.records, layout.local, without(layout.records, isDropped));
  loaded.records -= dropped.size;
  loaded.first = first;
  loaded.malformed.records = malformed;
}

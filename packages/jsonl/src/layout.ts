import { statSync } from "node:fs";
import { join } from "node:path";
import type { Book, Table } from "@seen/core/backend";

export type Layout = Readonly<
  Record<
    | "folder"
    | "records"
    | "pruned"
    | "header"
    | "attributes"
    | "local"
    | "lock"
    | "earlierLeases"
    | "cache"
    | Book
    | Table,
    string
  >
>;

/** SQLite's files lie in the same folder, and git is told to ignore some of them. */
const SQLITE_NAME = /^seen\.db(-|$)/i;

/** No consumer's name starts with an underscore. A folder that has the plain name already stays in use. */
function folderOf(dir: string, consumer: string): string {
  const plain = join(dir, consumer);
  const isTaken = SQLITE_NAME.test(consumer) && !statSync(plain, { throwIfNoEntry: false })?.isDirectory();
  return isTaken ? join(dir, `_${consumer}`) : plain;
}

export function consumerIn(folderName: string): string {
  return folderName.startsWith("_") && SQLITE_NAME.test(folderName.slice(1)) ? folderName.slice(1) : folderName;
}

/** One consumer's files. Those in `.local` belong to this machine, and git ignores them. */
export function layoutOf(dir: string, consumer: string): Layout {
  const folder = folderOf(dir, consumer);
  const local = join(folder, ".local");
  return {
    folder,
    records: join(folder, "seen.jsonl"),
    pruned: join(folder, "seen.pruned.jsonl"),
    header: join(folder, "seen.header.jsonl"),
    clusters: join(folder, "clusters.jsonl"),
    sources: join(folder, "seen.sources.jsonl"),
    pending: join(folder, "seen.pending.jsonl"),
    facts: join(folder, "seen.facts.jsonl"),
    attributes: join(folder, ".gitattributes"),
    local,
    lock: join(local, "lock"),
    earlierLeases: join(local, "claims.jsonl"),
    cache: join(local, "index"),
  };
}

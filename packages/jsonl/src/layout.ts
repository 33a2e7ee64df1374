import { join } from "node:path";
import type { Book, Table } from "@seen/core/backend";

export type Layout = Readonly<
  Record<
    "folder" | "records" | "pruned" | "header" | "attributes" | "local" | "lock" | "claims" | "cache" | Book | Table,
    string
  >
>;

/** One consumer's files. Those in `.local` belong to this machine, and git ignores them. */
export function layoutOf(dir: string, consumer: string): Layout {
  const folder = join(dir, consumer);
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
    claims: join(local, "claims.jsonl"),
    cache: join(local, "index"),
  };
}

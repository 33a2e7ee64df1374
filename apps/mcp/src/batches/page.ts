import * as z from "zod";
import { count } from "../tool.ts";
import { label, storyMatch } from "../views.ts";
import type { Batch } from "./batch.ts";

const MAX_ENTRIES = 100;
const MAX_BYTES = 24 * 1024;

const listed = z.object({ n: count, ...label.shape });

export const pageSchema = z.object({
  batch: z.string(),
  new: z.array(listed.extend({ related: storyMatch.optional().describe("Likely, but not surely, the same story") })),
  updated: z.array(listed),
  same_story: z.array(listed.extend(storyMatch.shape)).optional().describe("Another source's report of a recent story"),
  already_seen: count,
  more: count.optional().describe("Items of this batch that are not listed yet"),
  cursor: z.string().optional().describe("Pass this to seen_filter to list them"),
});
export type Page = z.infer<typeof pageSchema>;

/** The entries after number `after`, as many as suit one reply. */
export function pageOf(name: string, { entries, already_seen }: Batch, after: number): Page {
  const page: Page = { batch: name, new: [], updated: [], already_seen };
  let last = after;
  let bytes = 0;
  for (const { n, status, label, story } of entries.slice(after, after + MAX_ENTRIES)) {
    bytes += Buffer.byteLength(JSON.stringify([label, story]));
    if (bytes > MAX_BYTES && last > after) break;
    last = n;
    if (status !== "same_story") page[status].push({ n, ...label, related: story });
    else if (story) page.same_story = [...(page.same_story ?? []), { n, ...label, ...story }];
  }
  return last < entries.length ? { ...page, more: entries.length - last, cursor: `${name}:${last}` } : page;
}

export function parseCursor(cursor: string): { name: string; after: number } | undefined {
  const [, name, after] = /^(.+):(\d+)$/.exec(cursor) ?? [];
  return name === undefined ? undefined : { name, after: Number(after) };
}

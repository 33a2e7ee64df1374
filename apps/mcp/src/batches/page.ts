import * as z from "zod";
import { count } from "../tool.ts";
import { storyMatch } from "../views.ts";
import { type Batch, tally } from "./batch.ts";
import { type Entry, shown } from "./entry.ts";

export const PAGE_SIZE = 100;
const MAX_BYTES = 24 * 1024;

const fresh = shown.omit({ first: true });

export const pageSchema = z.object({
  batch: z.string(),
  held_until: z.string().optional().describe("When the claim on these items ends"),
  new: z.array(fresh.extend({ related: storyMatch.optional().describe("Likely, but not surely, the same story") })),
  updated: z.array(fresh),
  gone: z.array(fresh).optional().describe("No longer in their source's list"),
  same_story: z.array(shown.extend(storyMatch.shape)).optional().describe("Another source's report of a recent story"),
  ...tally.shape,
  more: count.optional().describe("Items of this batch that are not listed yet"),
  cursor: z.string().optional().describe("Pass this alone to seen_filter to list them"),
});
export type Page = z.infer<typeof pageSchema>;

/** The first entries, as many as suit one reply. A story's reports stay with its first item. */
export function fitting(entries: Iterable<Entry>, mustList?: (entry: Entry) => boolean): Entry[] {
  const page: Entry[] = [];
  let bytes = 0;
  for (const entry of entries) {
    bytes += Buffer.byteLength(JSON.stringify([entry.shown, entry.story]));
    const isFull = page.length >= PAGE_SIZE || (bytes > MAX_BYTES && page.length > 0);
    if (isFull && entry.shown.first === undefined && !mustList?.(entry)) break;
    page.push(entry);
  }
  return page;
}

const briefly = (full: Entry["shown"]): Entry["shown"] => ({
  ...full,
  attempt: full.attempt === 1 ? undefined : full.attempt,
  idempotency_key: undefined,
});

export function pageOf(batch: Batch, after: number): Page {
  const held_until = batch.partAfter(after).head?.claim?.until;
  const page: Page = { batch: batch.name, held_until, new: [], updated: [], ...batch.head.tally };
  // A claim has chosen its page already, and holds all of it.
  const entries = fitting(batch.entriesAfter(after), ({ shown }) => shown.attempt !== undefined);
  for (const { status, shown: full, story } of entries) {
    const shown = batch.head.brief ? briefly(full) : full;
    page[status] ??= [];
    (page[status] as object[]).push(status === "same_story" ? { ...shown, ...story } : { ...shown, related: story });
  }
  const last = after + entries.length;
  const more = batch.size - last + batch.unclaimed;
  return more > 0 ? { ...page, more, cursor: `${batch.name}:${last}` } : page;
}

export function parseCursor(cursor: string): { name: string; after: number } | undefined {
  const [, name, after] = /^(.+):(\d+)$/.exec(cursor) ?? [];
  return name === undefined ? undefined : { name, after: Number(after) };
}

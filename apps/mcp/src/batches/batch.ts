import type { Checked, Consumer } from "@seen/core/app";
import { isLosslessNumber, parse } from "lossless-json";
import * as z from "zod";
import { count, jsonObject } from "../tool.ts";
import { clipped, label, labelOf, storyMatch } from "../views.ts";

const entrySchema = z.object({
  n: count,
  status: z.enum(["new", "updated", "same_story"]),
  label,
  story: storyMatch.optional(),
  stamp: jsonObject,
  /** For another report of a story: its stamp as such, and the number of its first item if that is in this batch. */
  retold: z.object({ stamp: jsonObject, first: count.optional() }).optional(),
  /** As JSON text, so that long numbers keep their digits. */
  metadata: z.string().optional(),
  /** Kept only for same-story detection. */
  body: z.string().optional(),
});

export const batchSchema = z.object({
  version: z.literal(2),
  consumer: z.string(),
  already_seen: count,
  entries: z.array(entrySchema),
});

export type Entry = z.infer<typeof entrySchema>;
/** What one `seen_filter` found. Entry `n` is at index `n - 1`. */
export type Batch = z.infer<typeof batchSchema>;

export function batchOf(service: Consumer, checked: readonly Checked[]): Batch {
  const listed = checked.flatMap(({ status, listing }) =>
    status === "new" || status === "updated" || status === "same_story" ? { status, listing } : [],
  );
  const firsts = new Map(
    listed.flatMap(({ listing }, at) => listing.notes.followers?.map(({ hashes }) => [hashes, at + 1] as const) ?? []),
  );
  const entries = listed.map(({ status, listing }, at): Entry => {
    const { story } = listing.notes;
    return {
      n: at + 1,
      status,
      label: labelOf(listing),
      story: story && { ...story, earlier: { ...story.earlier, title: clipped(story.earlier.title) } },
      stamp: service.stamp(listing.with({ skipped: undefined })),
      retold:
        status === "same_story" ? { stamp: service.stamp(listing), first: firsts.get(listing.hashes) } : undefined,
      metadata: listing.identity.metadata,
      body: service.settings.sameStory ? listing.identity.content : undefined,
    };
  });
  return { version: 2, consumer: service.name, already_seen: checked.length - entries.length, entries };
}

/** An object that marks as the entry was checked, with `added` over the item's own metadata. */
export function stampedItem({ stamp, body, metadata }: Entry, added: Record<string, unknown>): object {
  const own = metadata === undefined ? undefined : parse(metadata);
  if (Object.keys(added).length === 0) return { _seen: stamp, body, metadata: own };
  const hasFields = typeof own === "object" && !Array.isArray(own) && !isLosslessNumber(own);
  return { _seen: stamp, body, metadata: { ...(hasFields ? own : { value: own }), ...added } };
}

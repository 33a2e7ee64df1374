import type { Checked } from "@seen/core";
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
  /** As JSON text, so that long numbers keep their digits. */
  metadata: z.string().optional(),
  /** Kept only for same-story detection. */
  body: z.string().optional(),
});

export const batchSchema = z.object({
  version: z.literal(1),
  consumer: z.string(),
  already_seen: count,
  entries: z.array(entrySchema),
});

export type Entry = z.infer<typeof entrySchema>;
/** What one `seen_filter` found. Entry `n` is at index `n - 1`. */
export type Batch = z.infer<typeof batchSchema>;

export function batchOf(consumer: string, checked: readonly Checked[], { keepBodies }: { keepBodies: boolean }): Batch {
  const entries: Entry[] = [];
  for (const { status, sighting, story } of checked) {
    if (status === "already_seen") continue;
    entries.push({
      n: entries.length + 1,
      status,
      label: labelOf(sighting),
      story: story && { ...story, earlier: { ...story.earlier, title: clipped(story.earlier.title) } },
      stamp: sighting.stamp(),
      metadata: sighting.identity.metadata,
      body: keepBodies ? sighting.identity.content : undefined,
    });
  }
  return { version: 1, consumer, already_seen: checked.length - entries.length, entries };
}

/** An object that marks as the entry was checked, with `added` over the item's own metadata. */
export function stampedItem({ stamp, body, metadata }: Entry, added: Record<string, unknown>): object {
  const own = metadata === undefined ? undefined : parse(metadata);
  if (Object.keys(added).length === 0) return { _seen: stamp, body, metadata: own };
  const hasFields = typeof own === "object" && !Array.isArray(own) && !isLosslessNumber(own);
  return { _seen: stamp, body, metadata: { ...(hasFields ? own : { value: own }), ...added } };
}

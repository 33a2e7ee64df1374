import type { Listing } from "@seen/core";
import type { Consumer } from "@seen/core/app";
import { isLosslessNumber, parse } from "lossless-json";
import * as z from "zod";
import { excerptOf } from "../excerpt.ts";
import { count, jsonObject } from "../tool.ts";
import { excerpt, label, labelOf, matchOf, shownItem, shownJson, storyMatch } from "../views.ts";

/** What a reply says of an item. */
export const shown = z.object({
  n: count,
  ...label.shape,
  excerpt,
  attempt: count.optional().describe("Under a claim. Above 1, an earlier run may have delivered it without recording"),
  idempotency_key: z.string().optional().describe("The same on every attempt, for a receiver that drops repeats"),
  previous: z.unknown().optional().describe("The last values of the fields that `fields.content` names"),
  item: z.unknown().optional().describe("The whole item, if it was pending and is not in this call's input"),
  first: count.optional().describe("The `n` of its story's first item, if that is in this batch"),
});

export const entrySchema = z.object({
  status: z.enum(["new", "updated", "gone", "same_story"]),
  shown,
  story: storyMatch.optional(),
  /** By which it is recorded when a commit names it. */
  stamp: jsonObject,
  /** By which it is recorded with its story's first item. */
  reportStamp: jsonObject.optional(),
  /** As JSON text, so that long numbers keep their digits. */
  metadata: z.string().optional(),
  /** Kept only for same-story detection. */
  body: z.string().optional(),
});

/** One numbered item of a batch. */
export type Entry = z.infer<typeof entrySchema>;

export interface Offer {
  readonly listing: Listing;
  readonly status: Entry["status"];
  readonly claim?: { readonly attempt: number; readonly idempotencyKey: string | undefined };
  /** The agent has no copy of it. */
  readonly isFromQueue?: boolean;
}

/** Numbers them from `after` + 1. A story's other reports follow its first item. */
export function entriesOf(service: Consumer, offers: readonly Offer[], after = 0): Entry[] {
  const entries: Entry[] = [];
  const add = ({ listing, status, claim, isFromQueue }: Offer, first?: number): number => {
    const { identity, notes } = listing;
    const n = after + entries.length + 1;
    entries.push({
      status,
      shown: {
        n,
        ...labelOf(listing),
        excerpt: identity.title || isFromQueue ? undefined : excerptOf(listing.item, identity),
        attempt: claim?.attempt,
        idempotency_key: claim?.idempotencyKey,
        previous: shownJson(notes.previous),
        item: isFromQueue ? (shownJson(notes.json) ?? shownItem(listing.item)) : undefined,
        first,
      },
      story: matchOf(notes.story),
      stamp: service.stamp(listing.with({ skipped: undefined })),
      reportStamp: status === "same_story" ? service.stamp(listing) : undefined,
      metadata: identity.metadata,
      body: service.settings.sameStory ? identity.content : undefined,
    });
    return n;
  };
  for (const offer of offers) {
    const first = add(offer);
    for (const listing of offer.listing.notes.followers ?? [])
      add({ listing, status: "same_story", isFromQueue: offer.isFromQueue === true }, first);
  }
  return entries;
}

export type Metadata = Record<string, unknown>;

function metadataOf({ metadata }: Entry, added: Metadata = {}): unknown {
  const own = metadata === undefined ? undefined : parse(metadata);
  if (Object.keys(added).length === 0) return own;
  const hasFields = typeof own === "object" && !Array.isArray(own) && !isLosslessNumber(own);
  return { ...(hasFields ? own : { value: own }), ...added };
}

/** An object that marks as the entry was checked, with `added` over its own metadata, and takes its reports along. */
export function stampedItem(entry: Entry, added?: Metadata, reports: readonly Entry[] = []): object {
  const same_story = reports.map(stampedReport);
  return { _seen: { ...entry.stamp, same_story }, body: entry.body, metadata: metadataOf(entry, added) };
}

/** An object that marks as another report of its story, once that has been told. */
export const stampedReport = (entry: Entry): object => stampedItem({ ...entry, stamp: entry.reportStamp ?? {} });

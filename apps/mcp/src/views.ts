import type { Listing, SeenRecord } from "@seen/core";
import * as z from "zod";

const MAX_TITLE_LENGTH = 200;

export function clipped(title: string | undefined): string | undefined {
  if (title === undefined || title.length <= MAX_TITLE_LENGTH) return title;
  return `${title.slice(0, MAX_TITLE_LENGTH).toWellFormed()}…`;
}

/** Records written by other tools can hold any JSON type in any field. */
export const textOf = (value: unknown): string | undefined =>
  value === undefined || value === null ? undefined : String(value);

export const label = z.object({
  title: z.string().optional(),
  url: z.string().optional(),
  key: z.string().optional().describe("Given when the item is not identified by its URL"),
});

/** Enough for an agent to tell which item is meant. */
export function labelOf({ identity }: Listing): z.infer<typeof label> {
  const { title, url, key, kind, content } = identity;
  const isNamed = kind === "key" || kind === "id" || (kind === "content" && (title ?? content) === undefined);
  return { title: clipped(title ?? (kind === "content" ? content : undefined)), url, key: isNamed ? key : undefined };
}

export const mention = z.object({
  key: z.string(),
  title: z.string().optional(),
  source_id: z.string().optional(),
  seen_at: z.string().optional(),
});

export const storyMatch = z.object({ earlier: mention, score: z.number(), reason: z.string() });

export const record = mention.extend({
  item_id: z.string().optional(),
  metadata: z.unknown().optional().describe("Has `declined: true` or `same_story: true` if it was not delivered"),
});

/** A record without its hashes, which mean nothing to an agent. */
export function recordOf({ key, title, source_id, seen_at, item_id, metadata }: SeenRecord): z.infer<typeof record> {
  return {
    key: String(key),
    title: clipped(textOf(title)),
    source_id: textOf(source_id),
    seen_at: textOf(seen_at),
    item_id: textOf(item_id),
    metadata,
  };
}

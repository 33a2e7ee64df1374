import { SeenError } from "@seen/core";
import type { InvalidEntry } from "./input.ts";
import { readItems } from "./read-items.ts";

export interface FeedEntry {
  readonly url?: string;
  readonly id?: string;
  readonly title?: string;
  readonly content?: string;
  readonly published?: string;
  readonly source_id?: string;
  readonly [field: string]: unknown;
}

export interface WholeFeed {
  /** Each with the source and date that the command would give it. */
  readonly entries: FeedEntry[];
  /** Those that could not be read. If there are any, `entries` is not the source's whole list. */
  readonly invalid: InvalidEntry[];
}

async function bytesOf(response: Response): Promise<Uint8Array> {
  const bytes = new Uint8Array(await response.arrayBuffer());
  if (!response.ok) throw new SeenError("invalid_input", `The feed's server answered ${response.status}.`);
  return bytes;
}

/** Reads RSS, Atom, JSON Feed or a sitemap. A failed download is an error, and never an empty list. */
export async function readFeed(
  feed: Uint8Array | Response,
  { encoding }: { readonly encoding?: string | undefined } = {},
): Promise<WholeFeed> {
  const bytes = feed instanceof Uint8Array ? feed : await bytesOf(feed);
  const chunks = [];
  for await (const chunk of readItems([bytes], { format: "feed", encoding })) chunks.push(chunk);
  if (chunks.length === 0) throw new SeenError("invalid_input", "The feed is empty. Did the download fail?");
  if (chunks.some(({ kind }) => kind !== "feed"))
    throw new SeenError(
      "invalid_input",
      "This JSON is no JSON Feed. Check the source, or parse it and pass its items.",
    );
  const entries = chunks.flatMap(({ items, source }) =>
    items.map(({ value }) => {
      const entry = value as FeedEntry;
      return {
        ...entry,
        published: entry.published ?? entry.updated,
        source_id: entry.source_id ?? source,
      } as FeedEntry;
    }),
  );
  return { entries, invalid: chunks.flatMap(({ invalid }) => invalid) };
}

import type { Bytes, ReadOptions } from "../input.ts";
import { identityPaths, pairsBy } from "./pairs.ts";
import { type Poll, readPoll } from "./poll.ts";
import { type Suggestion, suggestionsFor } from "./suggest.ts";

export interface InspectOptions extends Omit<ReadOptions, "trustSeen"> {
  /** What differs for the later input. */
  readonly later?: Pick<ReadOptions, "name" | "size"> | undefined;
}

export interface Inspection extends Omit<Poll, "sample"> {
  /** How many items the roles and suggestions rest on: the first 10,000. */
  readonly sampled: number;
  /** The later input's items, and how many of them share a key, URL or id with just one earlier item. */
  readonly later: { readonly items: number; readonly matched: number } | undefined;
  readonly suggestions: Suggestion[];
}

/** How an input is read, and which field flags would suit it. A later poll of the source shows what is stable. */
export async function inspectInput(
  bytes: Bytes,
  laterBytes?: Bytes,
  options: InspectOptions = {},
): Promise<Inspection> {
  const earlier = await readPoll(bytes, options);
  const later = laterBytes && (await readPoll(laterBytes, { ...options, size: undefined, ...options.later }));
  const { sample, ...read } = earlier;
  return {
    ...read,
    sampled: sample.length,
    later: later && { items: later.items, matched: pairsBy(identityPaths(earlier), earlier, later).length },
    suggestions: suggestionsFor(earlier, later),
  };
}

import type { StoryMatch } from "../stories/story-index.ts";
import type { Checked } from "./checked.ts";

export interface StoryEntry<T> extends StoryMatch {
  readonly item: T;
}

/** Present only for a consumer with `sameStory`. */
export interface StoryBuckets<T> {
  /** Another source's report of a recent story. */
  same_story?: StoryEntry<T>[];
  /** Items of `new` that are likely, but not surely, such a report. */
  related?: StoryEntry<T>[];
}

/** The caller's own items, in their order. */
export interface Buckets<T> extends StoryBuckets<T> {
  new: T[];
  updated: T[];
  already_seen: T[];
}

export function storyBuckets<T>(checked: readonly Checked<T>[], enabled: unknown): StoryBuckets<T> {
  if (!enabled) return {};
  const entries = (wanted: Checked["status"]): StoryEntry<T>[] =>
    checked.flatMap(({ status, story, sighting }) =>
      story && status === wanted ? { item: sighting.item, ...story } : [],
    );
  return { same_story: entries("same_story"), related: entries("new") };
}

export function bucketsOf<T>(checked: readonly Checked<T>[], sameStory: unknown): Buckets<T> {
  const buckets: Buckets<T> = { new: [], updated: [], already_seen: [], ...storyBuckets(checked, sameStory) };
  for (const { status, sighting } of checked) if (status !== "same_story") buckets[status].push(sighting.item);
  return buckets;
}

import type { Checked } from "../batch/checked.ts";
import type { Consumer } from "../consumer.ts";
import type { Held } from "../delivery/held.ts";
import type { Job } from "../delivery/job.ts";
import type { OnOutcome } from "../delivery/outcomes.ts";
import { parseExact } from "../identity/json.ts";
import type { Listing, StoryMatch } from "../identity/listing.ts";
import { CHECKED_LISTS } from "./items.ts";

export interface StoryEntry<T> extends StoryMatch {
  readonly item: T;
}

/** Each is present only for a consumer with the setting that fills it. */
export interface Extras<T> {
  /** Another source's report of a recent story. */
  same_story?: StoryEntry<T>[];
  /** Fresh items that are likely, but not surely, such a report. */
  related?: StoryEntry<T>[];
  /** Left out by `firstPoll` or `publishedWithin`. */
  skipped?: T[];
}

/** The caller's own items, in their order. */
export interface Buckets<T> extends Extras<T> {
  new: T[];
  updated: T[];
  already_seen: T[];
  /** With `gone`: the key, URL, id, title and source of each item that has left. */
  gone?: T[];
}

/** The items that a call has not acted on. */
export interface Untouched<T> extends Extras<T> {
  /** Held by another run. */
  busy: T[];
  /** Beyond `limit`, or not started. They are pending, unless `queue` is off. */
  deferred: T[];
  already_seen: T[];
  /** Present if any has reached `maxAttempts`. One that did so in this call is among the failed too. */
  given_up?: T[];
}

export interface ProcessResult<T> extends Untouched<T> {
  done: T[];
  failed: { readonly item: T; readonly error: unknown }[];
}

export interface Attempt<T = unknown> {
  readonly status: "new" | "updated" | "gone";
  /** 1 at first; higher after a failure or a crash. */
  readonly attempt: number;
  /** The same for every attempt on any machine, and different for a deliberate resend. */
  readonly idempotencyKey: string;
  /** On an update, the last values of the fields that `fields.content` names. */
  readonly previous?: Readonly<Record<string, unknown>>;
  /** The other reports of its story, which are recorded with it. */
  readonly sameStory?: StoryEntry<T>[];
}

export interface HandlerContext<T = unknown> extends Attempt<T> {
  /** Aborted at the `timeout`, when the lease is lost, or when the caller's own signal is. */
  readonly signal: AbortSignal;
  /** Stores the outcome, such as a post's id, with the item's record. */
  record(metadata: unknown): void;
}

export function extrasFor<T>({ settings }: Consumer): Extras<T> {
  const skips = (settings.firstPoll ?? settings.publishedWithin) !== undefined;
  return { ...(settings.sameStory && { same_story: [], related: [] }), ...(skips && { skipped: [] }) };
}

/** A leaving has no item of the caller's, so it carries the stamp by which it can be marked. */
export function itemOf<T>(consumer: Consumer, listing: Listing<T>): T {
  return listing.notes.gone ? { ...listing.item, _seen: consumer.stamp(listing) } : listing.item;
}

function noteStory<T>(result: Extras<T>, { item, notes }: Listing<T>, bucket: "same_story" | "related"): void {
  if (notes.story && (bucket === "same_story") === !!notes.skipped) result[bucket]?.push({ item, ...notes.story });
}

export function bucketsOf<T>(consumer: Consumer, checked: readonly Checked<T>[]): Buckets<T> {
  const buckets: Buckets<T> = { new: [], updated: [], already_seen: [], ...extrasFor(consumer) };
  if (consumer.settings.gone) buckets.gone = [];
  for (const { status, listing } of checked) {
    noteStory(buckets, listing, status === "same_story" ? status : "related");
    if (status !== "same_story") buckets[status]?.push(itemOf(consumer, listing));
  }
  for (const list of [buckets.new, buckets.updated]) CHECKED_LISTS.add(list);
  return buckets;
}

/** Sorts outcomes into `result`. */
export function collector<T>(consumer: Consumer, result: Untouched<T> & Partial<ProcessResult<T>>): OnOutcome<T> {
  return (listing, outcome, error) => {
    noteStory(result, listing, outcome === "same_story" ? outcome : "related");
    if (outcome === "given_up") result.given_up ??= [];
    if (outcome === "failed" || outcome === "interrupted")
      result.failed?.push({ item: itemOf(consumer, listing), error });
    else if (outcome !== "same_story") result[outcome]?.push(itemOf(consumer, listing));
  };
}

export function attemptOf<T>(held: Held<T>): Attempt<T> {
  const { status, attempt, idempotencyKey } = held;
  const { notes } = held.listing;
  const sameStory = held.versions[0]?.listing.notes.followers?.map(({ item, notes }) => ({
    item: item as T,
    ...(notes.story as StoryMatch),
  }));
  return {
    status,
    attempt,
    idempotencyKey,
    ...(notes.previous && { previous: parseExact(notes.previous) }),
    ...(sameStory && { sameStory }),
  };
}

/** Its signal is made only if the handler asks for it. */
export function contextOf<T>(job: Job<T>): HandlerContext<T> {
  const context = {
    get signal() {
      return job.signal;
    },
    record: job.record,
  };
  return Object.assign(context, attemptOf(job.held[0] as Held<T>));
}

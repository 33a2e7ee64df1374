import type { Lens } from "../identity/hashes.ts";
import type { Reader } from "../identity/identify.ts";
import { faithfulJson, parseExact, parseLine } from "../identity/json.ts";
import { type Listing, type StoryMatch, signatureOf } from "../identity/listing.ts";
import { listingOf, recordOf, type SeenRecord } from "../identity/record.ts";
import { encodeNumber, shortHash } from "../identity/short-hash.ts";
import type { Draft } from "../store/draft.ts";
import type { Baseline, Fresh } from "../verdicts/judge.ts";

export type PendingReason = "waiting" | "failed" | "interrupted" | "given_up";

/** A listing, as it is kept until it is delivered. */
export interface Kept {
  readonly seen: SeenRecord;
  readonly url?: string | undefined;
  readonly gone?: boolean | undefined;
  readonly plain?: boolean | undefined;
  readonly story?: StoryMatch | undefined;
  /** The start of the content, for same-story detection. */
  readonly body?: string | undefined;
  // These four are JSON in a string, so that numbers keep their digits.
  readonly values?: string | undefined;
  readonly previous?: string | undefined;
  readonly metadata?: string | undefined;
  /** Absent if the item is pending by identity only. */
  readonly item?: string | undefined;
  readonly followers?: readonly Kept[] | undefined;
}

/** What has happened to an item that is owed. */
export interface Progress extends Baseline {
  readonly status: Fresh;
  /** `interrupted` from the claim on, as a run that dies writes nothing more. */
  readonly reason: PendingReason;
  readonly attempts: number;
  readonly last_error?: string | undefined;
  readonly since: string;
  /** Sorts rows by when they were first queued. */
  readonly order: string;
  readonly tried_at?: number | undefined;
  readonly idempotency_key: string;
}

export interface PendingRow extends Progress {
  readonly kept: Kept;
}

/** The first character of a rank. */
export const RANKS = { untried: "0", tried: "1", notOffered: "2" } as const;

const MAX_ITEM_BYTES = 1024 * 1024;
const MAX_BODY_LENGTH = 2000;

let queued = 0;

export const nextOrder = (now: number): string => encodeNumber(now, 8) + encodeNumber(queued++, 5);

/** Those that failed take turns, so that one that always fails blocks no other. */
export function rankOf({ reason, attempts, order, tried_at = 0, kept }: PendingRow): string {
  if (reason === "given_up" || kept.item === undefined) return RANKS.notOffered + order;
  return attempts > 0
    ? RANKS.tried + encodeNumber(tried_at, 8) + encodeNumber(attempts, 3) + order
    : RANKS.untried + order;
}

/** Where an item's row can be, from the name that outlasts most changes to the one that only this version has. */
export function rowNames(listing: Listing): string[] {
  const { kind, key, id, source, title, media } = listing.hashes;
  const name = `${listing.notes.gone ? "gone:" : ""}${kind === "title" ? id : key || `${id}:${source}`}`;
  const exact = `${name}=${shortHash(signatureOf(listing))}`;
  return kind === "url" ? [name, `${name}/${id ? id + source : title + media}`, exact] : [name, exact];
}

export function keep(listing: Listing, { settings }: Reader, room = MAX_ITEM_BYTES): Kept {
  const { identity, notes } = listing;
  const json = notes.json ?? faithfulJson(listing.item);
  return {
    seen: recordOf(listing),
    url: identity.kind === "url" ? undefined : identity.url,
    gone: notes.gone,
    plain: notes.plain || undefined,
    story: notes.story,
    body: settings.sameStory ? identity.content?.slice(0, MAX_BODY_LENGTH) : undefined,
    values: identity.values,
    previous: notes.previous,
    metadata: identity.metadata,
    item: json !== undefined && (json.length * 3 <= room || Buffer.byteLength(json) <= room) ? json : undefined,
    followers: notes.followers?.map((one, _, all) => keep(one, { settings } as Reader, room / all.length)),
  };
}

const keptJson = new WeakMap<object, string>();

/** The exact text of an item that came from the queue, for a client in whose language 1.0 is not 1. */
export const keptJsonOf = (item: unknown): string | undefined => keptJson.get(item as object);

/** Its `item` is undefined if only the identity was kept. */
export function revive<T>(kept: Kept, lens: Lens): Listing<T> {
  const { seen, url, gone, plain, story, body, values, previous, metadata, item: json } = kept;
  const content = seen.content_hash === undefined ? undefined : body;
  const followers = kept.followers?.map((one) => revive(one, lens));
  const notes = { checked: true, json, gone, plain, story, previous, followers };
  const item = (json === undefined ? undefined : parseExact(json)) as T;
  if (typeof item === "object" && item !== null) keptJson.set(item, json as string);
  return listingOf(item, seen, lens, { ...(url && { url }), content, values, metadata }, notes);
}

const VERSION_FIELDS = [
  "key",
  "item_id",
  "source_id",
  "title",
  "published",
  "media",
  "content_hash",
  "fields_hash",
] as const;

export const isSameVersion = (a: SeenRecord, b: SeenRecord): boolean =>
  VERSION_FIELDS.every((name) => a[name] === b[name]);

export function parseRow(text: string | undefined): PendingRow | undefined {
  const row = parseLine<PendingRow>(text);
  return typeof row?.kept?.seen?.key === "string" ? row : undefined;
}

export const rowAt = (draft: Draft, name: string): PendingRow | undefined => parseRow(draft.row("pending", name));

export function setRow(draft: Draft, name: string, row: PendingRow): void {
  const text = JSON.stringify(row);
  if (text !== draft.row("pending", name)) draft.setRow("pending", name, { rank: rankOf(row), text });
}

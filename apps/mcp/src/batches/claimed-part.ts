import type { Duration, Listing } from "@seen/core";
import type { Consumer, Held, Holding, Owed, Poll, RunOptions } from "@seen/core/app";
import type { Batch, Part, Tally } from "./batch.ts";
import { type Entry, entriesOf, type Offer } from "./entry.ts";
import { fitting, PAGE_SIZE } from "./page.ts";

// A claim holds only what its reply lists. An item that the agent never saw would wait out the lease and lose an
// attempt, or under at-most-once be lost. So the rest stay pending until the cursor reaches them.

/** How far a batch may outgrow its input, so that a call's cost does not follow a long backlog. */
const MAX_BACKLOG = 1000;

export interface Claiming {
  readonly service: Consumer;
  readonly listings: readonly Listing[];
  readonly poll: Poll;
  readonly lease: Duration;
  readonly limit: number | undefined;
}

/** Saves a part. If that fails, nobody could commit its items, so they are let go. */
type Save<Saved> = (part: Part) => Saved;

/** The idempotency keys of versions that were in the input of the batch's first call. */
type Given = ReadonlySet<string | undefined>;

const isFromQueue = ({ own, row }: Owed, given: Given): boolean => !own && !given.has(row?.head.id);

/** Its stamp names its row, so that a commit records this version and no later one. */
function offerOf({ listing, status, attempt, idempotencyKey, versions }: Held<unknown>, given: Given): Offer {
  const shown = versions.at(-1) as Owed;
  return {
    listing: listing.with({ row: shown.row?.name }),
    status,
    claim: { attempt, idempotencyKey },
    isFromQueue: isFromQueue(shown, given),
  };
}

/** The terms under which a claim takes no more than suits one reply. */
function onePage(service: Consumer, given: Given, limit: number): RunOptions {
  const drafts = new WeakMap<Owed, Entry[]>();
  const draftOf = (owed: Owed): Entry[] => {
    const claim = { attempt: 1, idempotencyKey: owed.row?.head.id };
    const offer: Offer = { listing: owed.listing, status: "new", claim, isFromQueue: isFromQueue(owed, given) };
    const draft = drafts.get(owed) ?? entriesOf(service, [offer]);
    drafts.set(owed, draft);
    return draft;
  };
  const fits = (items: readonly Owed[]): boolean => {
    const entries = items.flatMap(draftOf);
    return fitting(entries).length === entries.length;
  };
  return { fits, limit: Math.min(limit, PAGE_SIZE) };
}

async function saved<Saved>(holding: Holding<unknown>, part: Part, save: Save<Saved>): Promise<Saved> {
  try {
    return save(part);
  } catch (error) {
    await holding.release(holding.held, error).catch(() => {});
    throw error;
  }
}

export async function claimFirstPart<Saved>(claiming: Claiming, save: Save<Saved>): Promise<Saved> {
  const { service, listings, poll, lease } = claiming;
  const largest = listings.length + MAX_BACKLOG;
  const limit = Math.min(claiming.limit ?? largest, largest);
  const tally: Tally = { already_seen: 0 };
  const reports: Listing[] = [];
  // One further, so that a longer backlog shows as deferred.
  const terms = { ...poll, ...onePage(service, new Set(), limit), lease, preview: largest + 1 };
  const holding = await service.claim(listings, terms, (listing, outcome) => {
    if (outcome === "same_story") reports.push(listing);
    else if (outcome !== "done" && outcome !== "failed" && outcome !== "interrupted")
      tally[outcome] = (tally[outcome] ?? 0) + 1;
  });
  const { held, next, reach } = holding;
  const followers = new Set(held.flatMap(({ listing }) => listing.notes.followers?.map(({ hashes }) => hashes) ?? []));
  const told = reports.filter(({ hashes }) => !followers.has(hashes));
  const entries = entriesOf(service, [
    ...held.map((one) => offerOf(one, new Set())),
    ...told.map((listing): Offer => ({ listing, status: "same_story" })),
  ]);
  // Without a row there is nothing for a cursor to take.
  const later = next.slice(0, limit - held.length).filter(({ row }) => row);
  if (next.length > 0) tally.deferred = next.length - later.length || undefined;
  const given = later.flatMap(({ own, row }) => (own && row ? row.head.id : []));
  const claim = { lease, rest: later.length, given, reach };
  return saved(holding, { consumer: service.name, tally, entries, claim }, save);
}

export async function claimNextPart(service: Consumer, batch: Batch, save: Save<void>): Promise<void> {
  const { tally, claim } = batch.head;
  const lease = claim?.lease as Duration;
  const given = new Set(claim?.given);
  const terms = { ...onePage(service, given, batch.unclaimed), lease, reach: claim?.reach, preview: 1 };
  const holding = await service.claim([], terms, () => {});
  const offers = holding.held.map((one) => offerOf(one, given));
  const entries = entriesOf(service, offers, batch.size);
  // Other runs may have taken the rest.
  const rest = offers.length > 0 && holding.next.length > 0 ? batch.unclaimed - offers.length : 0;
  await saved(holding, { consumer: service.name, tally, entries, claim: { lease, rest } }, save);
}

import type { Listing } from "@seen/core";
import type { Consumer, Held, Holding, Poll } from "@seen/core/app";
import type { Batch, Part, Tally } from "./batch.ts";
import { entriesOf, type Offer } from "./entry.ts";
import { fitting, PAGE_SIZE } from "./page.ts";

// A claim holds only what its reply lists. An item that the agent never saw would wait out the lease and lose an
// attempt, or under at-most-once be lost. So a dry run measures each page, and the rest stay pending until their turn.

/** How far a batch may outgrow its input, so that a call's cost does not follow a long backlog. */
const MAX_BACKLOG = 1000;

export interface Claiming {
  readonly service: Consumer;
  readonly listings: readonly Listing[];
  readonly poll: Poll;
  readonly lease: string;
  readonly limit: number | undefined;
}

/** Saves a part. If that fails, nobody could commit its items, so they are let go. */
type Save<Saved> = (part: Part) => Saved;

function offersOf(held: readonly Held<unknown>[], id: string, given: ReadonlySet<string>): Offer[] {
  return held.map(({ listing, status, attempt, idempotencyKey, versions }) => ({
    listing: listing.with({ row: versions.at(-1)?.row?.name }),
    status,
    claim: { id, attempt, idempotencyKey },
    isFromQueue: !versions.at(-1)?.own && !given.has(idempotencyKey),
  }));
}

/** Up to `limit` items that could be claimed now, how many of them suit one reply, and a count of the others. */
async function measure({ service, listings, poll, limit }: Claiming, given: ReadonlySet<string>, after: number) {
  const tally: Tally = { already_seen: 0 };
  const { held: due } = await service.claim(listings, { ...poll, limit, dryRun: true }, (_, outcome) => {
    if (outcome === "already_seen" || outcome === "skipped" || outcome === "busy" || outcome === "given_up")
      tally[outcome] = (tally[outcome] ?? 0) + 1;
  });
  const page = fitting(entriesOf(service, offersOf(due.slice(0, PAGE_SIZE), "", given), after));
  return { due, tally, room: page.filter(({ status }) => status !== "same_story").length };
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
  // One further, so that a longer backlog shows as deferred.
  const { due, tally, room } = await measure({ ...claiming, limit: largest + 1 }, new Set(), 0);
  const wanted = Math.min(room, limit);
  // A claim that has all it wants looks no further, and would not give up the items that are out of attempts.
  const most = Math.min(due.length === room && room < PAGE_SIZE ? room + 1 : room, limit);
  const reports: Listing[] = [];
  const holding = await service.claim(listings, { ...poll, lease, limit: most }, (listing, outcome) => {
    if (outcome === "same_story") reports.push(listing);
  });
  const [id, { held }] = ["claim", holding];
  const followers = new Set(held.flatMap(({ listing }) => listing.notes.followers?.map(({ hashes }) => hashes) ?? []));
  const told = reports.filter(({ hashes }) => !followers.has(hashes));
  const entries = entriesOf(service, [
    ...offersOf(held, id, new Set()),
    ...told.map((listing): Offer => ({ listing, status: "same_story", claim: { id } })),
  ]);
  // Another run got there between the two looks.
  if (held.length < wanted) tally.busy = (tally.busy ?? 0) + Math.min(due.length, limit) - held.length;
  // Without the queue there is nothing for a cursor to take from.
  const later = service.settings.queue === false || held.length < wanted ? [] : due.slice(wanted, limit);
  if (held.length >= wanted) tally.deferred = due.length - wanted - later.length || undefined;
  const given = later.filter(({ versions }) => versions.at(-1)?.own).map(({ idempotencyKey }) => idempotencyKey);
  return saved(holding, { consumer: service.name, tally, entries, claim: { lease, rest: later.length, given } }, save);
}

export async function claimNextPart(service: Consumer, batch: Batch, save: Save<void>): Promise<void> {
  const { tally, claim } = batch.head;
  const lease = claim?.lease as string;
  const given = new Set(claim?.given);
  const claiming = { service, listings: [], poll: {}, lease, limit: Math.min(batch.unclaimed, PAGE_SIZE) };
  const { room } = await measure(claiming, given, batch.size);
  const holding = await service.claim([], { lease, limit: room }, () => {});
  const [id, { held }] = ["claim", holding];
  const entries = entriesOf(service, offersOf(held, id, given), batch.size);
  // Other runs may have taken the rest.
  const rest = held.length > 0 ? batch.unclaimed - held.length : 0;
  await saved(holding, { consumer: service.name, tally, entries, claim: { lease, rest } }, save);
}

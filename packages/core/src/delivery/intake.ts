import type { Answer } from "../batch/batch.ts";
import type { Checked } from "../batch/checked.ts";
import type { ConsumerState } from "../batch/consumer-state.ts";
import { markAll } from "../batch/mark.ts";
import { SeenError } from "../errors.ts";
import type { Listing } from "../identity/listing.ts";
import { InvalidItem } from "../identity/values.ts";
import { type Owed, queue } from "../outbox/queue.ts";
import { nextOrder } from "../rows/head.ts";
import { type Kept, keepValue } from "../rows/values.ts";
import type { Draft } from "../store/draft.ts";
import type { Ledger } from "../store/ledger.ts";
import { freshVersion, isFresh, type Verdict } from "../verdicts/judge.ts";
import type { RunOptions } from "./terms.ts";

const MAX_PENDING = 1_000_000;
/** About what a row takes besides its item. */
const ROW_BYTES = 800;
/** Fewer fresh items than this cannot fill an outbox whose first page is all of it. */
const SURELY_FITTING = MAX_PENDING / 2;
const NO_STORY = { story: undefined, skipped: undefined, followers: undefined };

/** A listing of the call, once it is safe. */
export interface Listed<T> {
  readonly listing: Listing<T>;
  /** As it was when the rows were written. */
  readonly verdict: Verdict;
  /** If it is a fresh version. */
  readonly owed?: Owed<T> | undefined;
}

export interface Intake<T> {
  /** Is given each listing that may have anything pending, in order. */
  onListed(listed: Listed<T>): void;
  /** Is called inside the update that stores the fresh items, if one update stores them all. */
  alongside?: ((draft: Draft, listed: readonly Listed<T>[]) => void) | undefined;
  readonly enqueued?: true | undefined;
}

interface Entry<T> extends Listed<T> {
  /** Set if it is to be queued. */
  item: Kept | undefined;
}

function keptItem({ item, notes, identity }: Listing): Kept {
  try {
    return keepValue(item, notes.json);
  } catch (error) {
    if (!(error instanceof InvalidItem)) throw error;
    const fix = "Pass plain data, or set `queue: false`";
    throw new SeenError("invalid_item", `The item ${identity.key} ${error.message}. ${fix}.`);
  }
}

function entryOf<T>({ listing: noted, status, verdict }: Checked<T>, queues: boolean): Entry<T> {
  // Which report of a story goes first is settled when they are delivered.
  const listing = noted.notes.story || noted.notes.followers ? noted.with(NO_STORY) : noted;
  if (!isFresh(verdict) || status === "already_seen") return { listing, verdict, item: undefined };
  if (queues) return { listing, verdict, item: keptItem(listing) };
  const owed = { listing, version: freshVersion(listing, verdict), row: undefined, own: listing, verdict };
  return { listing, verdict, owed, item: undefined };
}

/** Takes the items that do not fit out of those to be queued. */
async function refuseOverflow(ledger: Ledger, entries: Entry<unknown>[], { backlog }: Answer<unknown>) {
  const fresh = entries.filter(({ item }) => item);
  if (fresh.length === 0 || (!backlog?.more && fresh.length < SURELY_FITTING)) return undefined;
  const refused = fresh.slice(Math.max(MAX_PENDING - (await ledger.store.raw.totals()).pending, 0));
  for (const entry of refused) entry.item = undefined;
  const message =
    `${MAX_PENDING} items are pending for "${ledger.setup.name}", which is the limit, so ${refused.length} ` +
    "new ones were refused. They stay new while their source lists them. See `pending` for why so many wait.";
  return refused.length > 0 ? new SeenError("limit_exceeded", message) : undefined;
}

const bytesOf = ({ item }: Entry<unknown>): number => (item ? item.text.length + ROW_BYTES : 0);

async function store<T>(
  ledger: Ledger,
  entries: readonly Entry<T>[],
  { enqueued, alongside }: Omit<Intake<T>, "onListed">,
) {
  const fresh = entries.filter(({ item }) => item);
  if (fresh.length === 0) return entries;
  const ask = {
    listings: fresh.map(({ listing }) => listing),
    pending: [],
    bytes: fresh.reduce((sum, entry) => sum + bytesOf(entry), 0),
    expected: { slot: fresh[0]?.verdict.history.textOf },
  };
  // Fixed here, since parts may be decided in any order, and more than once.
  const now = ledger.setup.now();
  const orders = entries.map(() => nextOrder(now));
  const stored = await ledger.update(ask, (draft) => {
    const judge = draft.judge();
    const listed = entries.map(({ listing, verdict: shown, item }, at): Listed<T> => {
      const verdict = item ? judge.confirm(listing, shown) : shown;
      const owed =
        item && isFresh(verdict)
          ? queue(draft, ledger.setup, listing, verdict, { item, enqueued, order: orders[at] })
          : undefined;
      return { listing, verdict, owed };
    });
    alongside?.(draft, listed);
    return listed;
  });
  for (const entry of fresh) entry.item = undefined;
  return stored;
}

/**
 * Makes a checked batch safe before anything acts: its fresh items pending, and the reports of told stories recorded.
 * Gives the error to raise if the outbox is full.
 */
export async function takeIn<T>(
  state: ConsumerState,
  answer: Answer<T>,
  terms: RunOptions,
  intake: Intake<T>,
): Promise<SeenError | undefined> {
  const { ledger } = state;
  const told = new Set(answer.told.map(({ hashes }) => hashes));
  const queues = terms.queue !== false && !terms.dryRun;
  const entries = answer.checked
    .filter((one) => (one.status === "already_seen" ? one.verdict.history.hasRows : one.status !== "skipped"))
    .filter(({ listing }) => !told.has(listing.hashes))
    .map((one) => entryOf(one, queues));
  const refusal = await refuseOverflow(ledger, entries, answer);

  // Two at a time, so that a server works on one part while the next is made ready.
  let storing: Promise<readonly Listed<T>[]> | undefined;
  for (const part of ledger.chunks(entries, bytesOf)) {
    const next = store(ledger, part, part.length === entries.length ? intake : { enqueued: intake.enqueued });
    next.catch(() => {});
    for (const listed of (await storing) ?? []) intake.onListed(listed);
    storing = next;
  }
  for (const listed of (await storing) ?? []) intake.onListed(listed);
  if (told.size > 0 && !terms.dryRun) await markAll(state, answer.told, answer.streamStart);
  return refusal;
}

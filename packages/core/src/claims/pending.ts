import type { Desk } from "../batch/desk.ts";
import { SLOT_LENGTH } from "../identity/fingerprint.ts";
import type { Listing } from "../identity/listing.ts";
import { isHeld, leaseNames, leaseOn } from "../moves/lease.ts";
import { type PendingReason, type PendingRow, parseRow, revive, rowAt, setRow } from "../moves/pending-row.ts";
import { isOwed, Recorder } from "../moves/record.ts";
import type { Row } from "../store/backend.ts";
import type { Ledger } from "../store/ledger.ts";
import { History } from "../verdicts/history.ts";

export interface Pending<T = unknown> {
  /** On a shared URL, the id. */
  readonly key: string;
  readonly title: string | undefined;
  readonly reason: PendingReason;
  readonly attempts: number;
  readonly last_error: string | undefined;
  readonly since: string;
  /** Undefined if it is pending by identity only, and so comes only when its source lists it again. */
  readonly item: T | undefined;
}

export interface PendingListing {
  readonly name: string;
  readonly row: PendingRow;
  readonly listing: Listing;
  /** A run is at it now. */
  readonly isHeld: boolean;
}

export function pendingOf({ row, listing, isHeld }: Omit<PendingListing, "name">): Pending {
  const { attempts, last_error, since } = row;
  const reason = isHeld && row.reason === "interrupted" ? "waiting" : row.reason;
  return {
    key: (listing.notes.shared && listing.identity.id) || listing.identity.key,
    title: listing.identity.title,
    reason,
    attempts,
    last_error,
    since,
    item: listing.item,
  };
}

/** Pages of the items that are still owed, in no particular order. */
export async function* pendingPages(ledger: Ledger, wanted?: (row: Row) => boolean): AsyncGenerator<PendingListing[]> {
  const { store, setup } = ledger;
  await store.read({});
  for await (const whole of store.raw.rows("pending", "")) {
    for (const page of ledger.chunks(wanted ? whole.filter(wanted) : whole)) {
      const rows = page.flatMap(({ name, text }) => {
        const row = parseRow(text);
        const listing = row && revive(row.kept, setup.lens);
        return row && listing ? { name, row, listing, lease: leaseNames(listing, store.heritage)[0] as string } : [];
      });
      const draft = await ledger.look({
        listings: rows.map(({ listing }) => listing),
        again: true,
        leases: rows.map(({ lease }) => lease),
      });
      const judge = draft.judge();
      yield rows
        .filter(({ listing, row }) => isOwed(listing, judge.verdict(listing), row))
        .map(({ lease, ...rest }) => ({ ...rest, isHeld: isHeld(leaseOn(draft, lease), draft.clock) }));
    }
  }
}

/** Oldest first. */
export async function listPending(
  ledger: Ledger,
  limit = Number.POSITIVE_INFINITY,
  wanted?: (row: Row) => boolean,
): Promise<PendingListing[]> {
  let all: PendingListing[] = [];
  const keepOldest = (): PendingListing[] => all.sort((a, b) => (a.row.order < b.row.order ? -1 : 1)).slice(0, limit);
  for await (const page of pendingPages(ledger, wanted)) {
    for (const one of page) all.push(one);
    if (all.length > 2 * limit) all = keepOldest();
  }
  return keepOldest();
}

export interface Chosen<T> {
  /** How many pending items were changed. */
  readonly count: number;
  /** Nothing pending matched these. */
  readonly unknown: T[];
}

const FEW_KEYS = 20;

/** The pending items that these keys name; without keys, all. */
export async function pendingNamed<T>(ledger: Ledger, keys: readonly Listing<T>[] | undefined) {
  const draft = await ledger.look({});
  // A row's name starts with its item's key, and its text has the id, so most of a backlog need not be parsed.
  const slots = new Set(keys?.flatMap(({ hashes }) => hashes.slotsIn(ledger.store.heritage)));
  const ids =
    keys?.flatMap(({ identity: { id } }) => (id === undefined ? [] : `"item_id":${JSON.stringify(id)}`)) ?? [];
  const mayMatch = ({ name, text }: Row): boolean =>
    slots.has(name.replace(/^gone:/, "").slice(0, SLOT_LENGTH)) || ids.some((id) => text.includes(id));
  const all = await listPending(ledger, undefined, keys && keys.length <= FEW_KEYS ? mayMatch : undefined);
  if (!keys) return { found: all, unknown: [] };
  const waiting = new History("", ledger.store.heritage);
  for (const [at, { listing }] of all.entries()) waiting.add(listing.version(at));
  const judge = draft.judge({}, waiting);
  const matches = keys.map((key) => judge.standing(key, true).versions.map(({ time }) => all[time] as PendingListing));
  return {
    found: [...new Set(matches.flat())],
    unknown: keys.filter((_, at) => !matches[at]?.length).map(({ item }) => item),
  };
}

/** Clears the attempts, so that items which were given up are offered again. */
export async function retry<T>(ledger: Ledger, keys: readonly Listing<T>[] | undefined): Promise<Chosen<T>> {
  const { found, unknown } = await pendingNamed(ledger, keys);
  const tried = found.filter(({ row, isHeld }) => row.attempts > 0 && !isHeld);
  for (const chunk of ledger.chunks(tried, ({ row }) => row.kept.item?.length ?? 0)) {
    await ledger.update({ pending: chunk.map(({ name }) => name) }, (draft) => {
      for (const { name } of chunk) {
        const row = rowAt(draft, name);
        if (row) setRow(draft, name, { ...row, reason: "waiting", attempts: 0 });
      }
    });
  }
  return { count: tried.length, unknown };
}

/** Records pending items without delivering them. The other reports of their stories stay new. */
export async function skip<T>({ ledger }: Desk, keys: readonly Listing<T>[]): Promise<Chosen<T>> {
  const { found, unknown } = await pendingNamed(ledger, keys);
  for (const chunk of ledger.chunks(found)) {
    await ledger.update(
      { listings: chunk.map(({ listing }) => listing), pending: chunk.map(({ name }) => name) },
      (draft) => {
        const recorder = new Recorder(draft, draft.judge(), ledger.setup);
        for (const { listing, name, row } of chunk)
          recorder.record(listing.with({ skipped: "by_user", followers: undefined }), () => [name], row);
      },
    );
  }
  return { count: found.length, unknown };
}

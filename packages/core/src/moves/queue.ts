import type { Reader } from "../identity/identify.ts";
import type { Listing } from "../identity/listing.ts";
import { dateOf } from "../identity/time.ts";
import type { Draft } from "../store/draft.ts";
import type { Ledger } from "../store/ledger.ts";
import { hasOtherHeadline } from "../verdicts/changes.ts";
import type { Fresh, Standing } from "../verdicts/judge.ts";
import { isSameItem } from "../verdicts/same-item.ts";
import { digestOf, idempotencyKeyOf } from "./idempotency-key.ts";
import { leaseNames, leaseOn } from "./lease.ts";
import {
  isSameVersion,
  type Kept,
  keep,
  nextOrder,
  type PendingRow,
  revive,
  rowAt,
  rowNames,
  setRow,
} from "./pending-row.ts";

/** An item that a run has been shown and has not delivered yet. */
export interface Owed<T = unknown> {
  readonly listing: Listing<T>;
  readonly row: PendingRow;
  /** Of its pending row, if it has one. */
  readonly name: string | undefined;
  readonly leases: readonly string[];
  /** This call listed it. */
  readonly own: boolean;
}

export interface Shown<T> {
  readonly listing: Listing<T>;
  readonly status: Fresh;
  readonly standing: Standing;
}

export interface QueueOptions {
  /** How many rows may be added. With 0, rows that are there already are still brought up to date. */
  readonly room: number;
  readonly dryRun?: boolean | undefined;
}

interface Entrant<T> extends Shown<T> {
  readonly names: readonly string[];
  readonly leases: readonly string[];
  readonly kept: Kept;
}

/** The row that each entrant has been given. No two get the same, nor one that an earlier part of the batch has. */
class Seating {
  readonly names = new Map<Entrant<unknown>, string>();
  readonly #taken = new Set<string>();
  readonly #takenBefore: ReadonlySet<string | undefined>;

  constructor(takenBefore: ReadonlySet<string | undefined>) {
    this.#takenBefore = takenBefore;
  }

  /** Gives each entrant that has none the first of its names that is free and fits. */
  assign(entrants: readonly Entrant<unknown>[], fits: (entrant: Entrant<unknown>, name: string) => boolean): void {
    const isFree = (name: string): boolean => !this.#taken.has(name) && !this.#takenBefore.has(name);
    for (const entrant of entrants) {
      const name = this.names.has(entrant) ? undefined : entrant.names.find((one) => isFree(one) && fits(entrant, one));
      if (name === undefined) continue;
      this.names.set(entrant, name);
      this.#taken.add(name);
    }
  }
}

/** Finds the rows that hold these items already: the very version first, then an earlier one that it replaces. */
function rowsOf(
  draft: Draft,
  reader: Reader,
  entrants: readonly Entrant<unknown>[],
  seating: Seating,
): Map<string, PendingRow> {
  const rows = new Map<string, PendingRow>();
  for (const name of new Set(entrants.flatMap(({ names }) => names))) {
    const row = rowAt(draft, name);
    if (row) rows.set(name, row);
  }
  seating.assign(entrants, ({ kept }, name) => {
    const row = rows.get(name);
    return row !== undefined && isSameVersion(kept.seen, row.kept.seen);
  });
  if (seating.names.size === rows.size) return rows;

  const versions = new Map(Array.from(rows, ([name, { kept }]) => [name, revive(kept, reader.lens).version(0)]));
  seating.assign(entrants, ({ standing: { subject } }, name) => {
    const version = versions.get(name);
    return version !== undefined && isSameItem(subject, version) && !hasOtherHeadline(subject, [version]);
  });
  return rows;
}

/** Writes the entrant's row, if it has a name. What has happened to an `earlier` one there carries over. */
function owe<T>(draft: Draft, reader: Reader, entrant: Entrant<T>, name?: string, earlier?: PendingRow): Owed<T> {
  const { listing, standing, status, leases, kept } = entrant;
  // Other reports that the source has dropped meanwhile still wait with it.
  const reports = [...(earlier?.kept.followers ?? []), ...(kept.followers ?? [])];
  const followers = [...new Map(reports.map((one) => [`${one.seen.source_id} ${one.seen.key}`, one])).values()];
  const row: PendingRow = {
    ...(earlier ?? firstProgress(draft, reader, entrant)),
    status,
    ...standing.baseline,
    kept: followers.length > 0 ? { ...kept, followers } : kept,
  };
  if (name !== undefined) setRow(draft, name, row);
  const dropped = followers.filter((one) => !kept.followers?.includes(one)).map((one) => revive(one, reader.lens));
  const whole =
    dropped.length > 0 ? listing.with({ followers: [...dropped, ...(listing.notes.followers ?? [])] }) : listing;
  return { listing: whole, row, name, leases, own: true };
}

function firstProgress(draft: Draft, reader: Reader, { listing, standing, names, leases }: Entrant<unknown>) {
  const key = idempotencyKeyOf(reader, listing, standing, true);
  const hasRival = names.some((other) => rowAt(draft, other)?.idempotency_key === key);
  return {
    reason: "waiting" as const,
    attempts: leaseOn(draft, leases[0] as string)?.attempts ?? 0,
    since: dateOf(draft.now) as string,
    order: nextOrder(draft.now),
    idempotency_key: hasRival ? digestOf([key, names.at(-1)]) : key,
  };
}

function enter<T>(
  draft: Draft,
  reader: Reader,
  entrants: readonly Entrant<T>[],
  { room }: QueueOptions,
  taken: ReadonlySet<string | undefined>,
) {
  const seating = new Seating(taken);
  const rows = rowsOf(draft, reader, entrants, seating);
  const known = seating.names.size;
  const admitted = entrants.filter((entrant) => !seating.names.has(entrant)).slice(0, Math.max(room, 0));
  // An item's last version gets the name that its next one looks under first.
  seating.assign(admitted.toReversed(), (_, name) => !draft.row("pending", name));
  const owed = entrants.map((entrant) => {
    const name = seating.names.get(entrant);
    return owe(draft, reader, entrant, name, name === undefined ? undefined : rows.get(name));
  });
  return { owed, added: seating.names.size - known };
}

/** The move from shown to pending. A newer listing replaces a row's content, and keeps its attempts and its key. */
export async function enqueue<T>(ledger: Ledger, shown: readonly Shown<T>[], options: QueueOptions) {
  const { setup, store } = ledger;
  const entrants = shown.map(({ listing, status, standing }): Entrant<T> => {
    return {
      listing,
      status,
      standing,
      names: rowNames(listing),
      leases: leaseNames(listing, store.heritage),
      kept: keep(listing, setup),
    };
  });
  const bytesOf = ({ kept }: Entrant<T>): number => 400 + (kept.item?.length ?? 0);
  const result = { owed: [] as Owed<T>[], added: 0 };
  const taken = new Set<string | undefined>();
  for (const chunk of ledger.chunks(entrants, bytesOf)) {
    const ask = {
      pending: chunk.flatMap(({ names }) => names),
      leases: chunk.map(({ leases }) => leases[0] as string),
      bytes: chunk.reduce((sum, entrant) => sum + bytesOf(entrant), 0),
    };
    const left = { ...options, room: options.room - result.added };
    const { owed, added } = await ledger.update(
      ask,
      (draft) => enter(draft, setup, chunk, left, taken),
      options.dryRun,
    );
    for (const one of owed) {
      result.owed.push(one);
      taken.add(one.name);
    }
    result.added += added;
  }
  return result;
}

/** For a call that queues nothing. */
export function unqueued<T>({ setup, store }: Ledger, { listing, status, standing }: Shown<T>, attempts = 0): Owed<T> {
  const idempotency_key = idempotencyKeyOf(setup, listing, standing, false);
  const kept = { seen: { key: listing.identity.key } };
  const row = {
    status,
    ...standing.baseline,
    reason: "waiting",
    attempts,
    since: "",
    order: nextOrder(setup.now()),
    idempotency_key,
    kept,
  } as const;
  return { listing, row, name: undefined, leases: leaseNames(listing, store.heritage), own: true };
}

/** Those of these listings whose item is pending, in any version. */
export async function pendingAmong(ledger: Ledger, listings: readonly Listing[]): Promise<Set<Listing>> {
  const pending = new Set<Listing>();
  if (listings.length === 0 || (await ledger.store.raw.totals()).pending === 0) return pending;
  for (const chunk of ledger.chunks(listings)) {
    const draft = await ledger.look({ pending: chunk.flatMap(rowNames) });
    for (const listing of chunk) {
      const { subject } = draft.judge().standing(listing);
      const isPending = rowNames(listing).some((one) => {
        const row = rowAt(draft, one);
        return row && isSameItem(subject, revive(row.kept, ledger.setup.lens).version(0));
      });
      if (isPending) pending.add(listing);
    }
  }
  return pending;
}

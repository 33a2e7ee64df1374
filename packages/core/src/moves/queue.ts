import type { Reader } from "../identity/identify.ts";
import type { Listing } from "../identity/listing.ts";
import { dateOf } from "../identity/time.ts";
import type { Draft } from "../store/draft.ts";
import type { Ledger } from "../store/ledger.ts";
import { hasOtherHeadline } from "../verdicts/changes.ts";
import { History } from "../verdicts/history.ts";
import type { Fresh, Standing, Survey } from "../verdicts/judge.ts";
import { noiseIn } from "../verdicts/noise.ts";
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
  readonly survey: Survey;
  /** How many rows may be added. With 0, rows that are there already are still brought up to date. */
  readonly room: number;
  readonly dryRun?: boolean | undefined;
}

interface Entrant<T> extends Shown<T> {
  readonly names: readonly string[];
  readonly leases: readonly string[];
  readonly kept: Kept;
}

/** Finds the rows that hold these items already: the very version first, then an earlier one that it replaces. */
function rowsOf(
  draft: Draft,
  reader: Reader,
  entrants: readonly Entrant<unknown>[],
  survey: Survey,
  taken: Set<string>,
) {
  const rows = new Map<string, PendingRow>();
  for (const name of new Set(entrants.flatMap(({ names }) => names))) {
    const row = rowAt(draft, name);
    if (row) rows.set(name, row);
  }
  const found = new Map<Entrant<unknown>, string>();
  const assign = (fits: (entrant: Entrant<unknown>, name: string) => boolean): void => {
    for (const entrant of entrants) {
      const isFree = (name: string): boolean => rows.has(name) && !taken.has(name) && fits(entrant, name);
      const name = found.has(entrant) ? undefined : entrant.names.find(isFree);
      if (name !== undefined) found.set(entrant, name) && taken.add(name);
    }
  };
  assign(({ kept }, name) => isSameVersion(kept.seen, (rows.get(name) as PendingRow).kept.seen));
  if (found.size === rows.size) return { rows, found };

  const versions = new Map(Array.from(rows, ([name, { kept }]) => [name, revive(kept, reader.lens).version(0)]));
  const waiting = new History("", draft.history.heritage);
  for (const version of versions.values()) waiting.add(version);
  // During an outage the last poll is in the queue and not in the history.
  const noise = noiseIn(
    entrants.map(({ listing }) => listing),
    waiting,
    survey.noise,
  );
  assign(({ listing, standing }, name) => {
    const subject = { ...standing.subject, noise: noise.get(listing.hashes.source) ?? {} };
    const version = versions.get(name);
    return version !== undefined && isSameItem(subject, version) && !hasOtherHeadline(subject, [version]);
  });
  return { rows, found };
}

function enter<T>(
  draft: Draft,
  reader: Reader,
  entrants: readonly Entrant<T>[],
  options: QueueOptions,
  before: Set<string>,
) {
  const taken = new Set(entrants.flatMap(({ names }) => names.filter((name) => before.has(name))));
  const { rows, found } = rowsOf(draft, reader, entrants, options.survey, taken);
  // An item's last version gets the name that its next one looks under first.
  const admitted = entrants.filter((entrant) => !found.has(entrant)).slice(0, Math.max(options.room, 0));
  for (const entrant of admitted.toReversed()) {
    const name = entrant.names.find((free) => !draft.row("pending", free) && !taken.has(free));
    if (name !== undefined) found.set(entrant, name) && taken.add(name);
  }
  const owed = entrants.map((entrant): Owed<T> => {
    const { listing, standing, status, names, leases, kept } = entrant;
    const name = found.get(entrant);
    const earlier = name === undefined ? undefined : rows.get(name);
    const progress = earlier ?? {
      reason: "waiting" as const,
      attempts: leaseOn(draft, leases[0] as string)?.attempts ?? 0,
      since: dateOf(draft.now) as string,
      order: nextOrder(draft.now),
      idempotency_key: idempotencyKeyOf(reader, listing, standing, true),
    };
    // Other reports that the source has dropped meanwhile still wait with it.
    const followers = [...(earlier?.kept.followers ?? []), ...(kept.followers ?? [])];
    const all = [...new Map(followers.map((one) => [`${one.seen.source_id} ${one.seen.key}`, one])).values()];
    let row: PendingRow = {
      ...progress,
      status,
      ...standing.baseline,
      kept: all.length > 0 ? { ...kept, followers: all } : kept,
    };
    if (!earlier) {
      const isRival = (other: string): boolean => rowAt(draft, other)?.idempotency_key === row.idempotency_key;
      if (names.some(isRival)) row = { ...row, idempotency_key: digestOf([row.idempotency_key, names.at(-1)]) };
    }
    if (name !== undefined) setRow(draft, name, row);
    const dropped = all.filter((one) => !kept.followers?.includes(one)).map((one) => revive(one, reader.lens));
    const whole =
      dropped.length > 0 ? listing.with({ followers: [...dropped, ...(listing.notes.followers ?? [])] }) : listing;
    return { listing: whole, row, name, leases, own: true };
  });
  return { owed, added: admitted.filter((entrant) => found.has(entrant)).length };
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
  const taken = new Set<string>();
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
    for (const one of owed) result.owed.push(one) && one.name !== undefined && taken.add(one.name);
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

import { unpack } from "../identity/fingerprint.ts";
import type { Listing } from "../identity/listing.ts";
import { type Entry, entryOf } from "../identity/record.ts";
import { Marker } from "../outbox/marker.ts";
import {
  type Claimant,
  claim,
  deliver,
  giveBack,
  keepSteps,
  type Refusal,
  type Setback,
  withOutcome,
} from "../outbox/moves.ts";
import type { Owed } from "../outbox/queue.ts";
import type { PendingRow } from "../rows/head.ts";
import { digestOf } from "../rows/idempotency-key.ts";
import type { KeptSteps } from "../rows/steps.ts";
import type { Draft } from "../store/draft.ts";
import type { Fresh } from "../verdicts/judge.ts";

/** An item that a run has claimed. */
export interface Held<T> {
  readonly listing: Listing<T>;
  readonly status: Fresh;
  /** 1 at first; higher after a failure or a crash. */
  readonly attempt: number;
  /** The same for every attempt on any machine, and different for a deliberate resend. */
  readonly idempotencyKey: string;
  /** One, unless a digest shows the last of several in place of them all. */
  readonly versions: readonly Owed<T>[];
  /** Under at-most-once, its record. */
  readonly recorded: Entry | undefined;
  /** Those that have succeeded for its last version, in any run. */
  steps: KeptSteps | undefined;
}

/** The same for the same items, in any order. */
export const batchKeyOf = (held: readonly Pick<Held<unknown>, "idempotencyKey">[]): string =>
  digestOf(held.map(({ idempotencyKey }) => idempotencyKey).sort());

/** How the work on an item ended. `metadata` is JSON, to store with its record. */
export type Ending<T> = { readonly held: Held<T> } & (
  | Setback
  | { readonly how: "done"; readonly metadata?: string | undefined }
);

/** A version's row as claimed. Under at-most-once the record is the claim. */
export interface Claimed<T> {
  readonly owed: Owed<T>;
  readonly row: PendingRow;
  readonly recorded: Entry | undefined;
}

export interface Holder extends Claimant {
  readonly recordFirst: boolean;
}

export function take<T>(draft: Draft, owed: Owed<T>, holder: Holder, again?: boolean): Claimed<T> | Refusal {
  const row = claim(draft, owed, holder, again);
  if (typeof row === "string") return row;
  return { owed, row, recorded: holder.recordFirst ? deliver(draft, { ...owed, row }, holder) : undefined };
}

/** Once the claims are stored. It has the last version's item and key, and the status and `previous` of the first. */
export function heldOf<T>(claims: readonly Claimed<T>[]): Held<T> {
  const [first, last] = [claims[0], claims.at(-1)] as [Claimed<T>, Claimed<T>];
  let attempt = 1;
  for (const { owed, row } of claims) {
    owed.row = row;
    attempt = Math.max(attempt, row.head.attempts);
  }
  const { listing } = last.owed;
  return {
    listing: first === last ? listing : listing.with({ previous: first.owed.listing.notes.previous }),
    status: first.row.head.status,
    attempt,
    idempotencyKey: last.row.head.id,
    versions: claims.map(({ owed }) => owed),
    recorded: last.recorded,
    steps: last.row.head.steps,
  };
}

export const reportsOf = ({ versions }: Held<unknown>): readonly Listing[] =>
  versions[0]?.listing.notes.followers ?? [];

/** Under at-most-once the record came first, so most endings have nothing to add. */
export const needsStoring = (ending: Ending<unknown>, { recordFirst }: Holder): boolean =>
  !recordFirst ||
  (ending.how === "done" &&
    ((ending.metadata ?? ending.held.steps) !== undefined || reportsOf(ending.held).length > 0));

/** Gives each version's row as the ending leaves it. */
export function end(draft: Draft, ending: Ending<unknown>, holder: Holder): (PendingRow | undefined)[] {
  const { versions, listing, recorded, steps } = ending.held;
  if (ending.how !== "done") {
    if (steps) keepSteps(draft, versions.at(-1) as Owed, steps);
    return versions.map((owed) => giveBack(draft, owed, holder, ending));
  }
  if (!holder.recordFirst) for (const owed of versions) deliver(draft, owed, holder, ending.metadata, steps);
  else if (recorded?.record !== undefined && (ending.metadata ?? steps) !== undefined) {
    const amended = entryOf(withOutcome(listing, ending.metadata, steps), unpack(recorded.fingerprint), draft.now);
    if (amended.fingerprint !== recorded.fingerprint) {
      draft.remove(recorded.fingerprint);
      draft.add(amended);
    }
  }
  for (const report of reportsOf(ending.held)) new Marker(draft, holder.reader).markWithReports(report);
  return [];
}

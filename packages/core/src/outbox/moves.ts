import { rowKindOf } from "../identity/fingerprint.ts";
import type { Reader } from "../identity/identify.ts";
import { mergedJson } from "../identity/json.ts";
import type { Listing } from "../identity/listing.ts";
import type { Entry } from "../identity/record.ts";
import { type Head, isHeld, type Lease, type PendingRow } from "../rows/head.ts";
import { type KeptSteps, mergedSteps } from "../rows/steps.ts";
import { storableError } from "../rows/storable-error.ts";
import type { Ask } from "../store/ask.ts";
import type { Draft } from "../store/draft.ts";
import { freshVersion, isFresh, pendingListed } from "../verdicts/judge.ts";
import { addRow, isBusy, newHead, type Owed } from "./queue.ts";
import { noteFacts, record, recordSkipped, withSteps } from "./record.ts";
import { hasExpired, isResting, nextTryAfterFailure, type Patience } from "./rest.ts";

// waiting ──claim──▶ held ──deliver──▶ recorded
//    ▲                │
//    └───giveBack─────┴──▶ given up

export interface Claimant extends Patience {
  readonly reader: Reader;
  readonly owner: string;
  /** Of its leases, in milliseconds. */
  readonly length: number;
  readonly maxAttempts: number;
}

export type Refusal = "already_seen" | "busy" | "given_up" | "skipped";

/** What the moves on these have to read, and what they will find if no other run has been at them. */
export function askFor(all: readonly Owed[]): Ask {
  const rows = all.flatMap(({ row }) => row ?? []);
  const pending = rows.map(({ name }) => name);
  const unqueued = all.filter(({ verdict }) => verdict);
  if (unqueued.length === 0) return { pending, expected: { rows } };
  const claims = new Map<string, string>();
  for (const { row, version } of unqueued)
    for (const slot of new Set([version.key, version.id])) if (row) claims.set(slot, row.name);
  const history = unqueued[0]?.verdict?.history;
  const slot = (name: string): string => (history?.textOf(name) ?? "") + (claims.get(name) ?? "");
  return { listings: unqueued.map(({ listing }) => listing), pending, expected: { rows, slot } };
}

const leaseOf = ({ owner, length }: Claimant, { clock }: Draft): Lease => ({ owner, until: clock + length, length });

function claimed(draft: Draft, head: Head, claimant: Claimant, attempts = head.attempts + 1): Head {
  const taken: Head = {
    ...head,
    attempts,
    reason: "interrupted",
    tried_at: draft.now,
    lease: leaseOf(claimant, draft),
  };
  if (head.attempts === 0 && !head.busy) return taken;
  const hasDied = head.reason === "interrupted" && head.lease !== undefined;
  return { ...taken, next_try: undefined, died: hasDied ? (head.died ?? 0) + 1 : undefined };
}

/** Gives the row as claimed. `again` goes on with an attempt that this run has made, and counts no other. */
export function claim(draft: Draft, owed: Owed, claimant: Claimant, again = false): PendingRow | Refusal {
  if (owed.verdict) return claimUnqueued(draft, owed, claimant);
  const row = draft.row((owed.row as PendingRow).name, owed.row);
  if (!row) return "already_seen";
  const { name, head } = row;
  if (head.lease?.owner !== claimant.owner && isBusy(draft, row)) return "busy";
  if (again) return draft.setRow(name, claimed(draft, head, claimant, Math.max(head.attempts, 1)));
  if (head.reason === "given_up") return "given_up";
  if (expire(draft, owed, claimant)) return "skipped";
  // Another run has had it since this one read its row.
  if (head.next_try !== owed.row?.head.next_try && isResting(head, draft.now, claimant)) return "busy";
  if (head.attempts < claimant.maxAttempts) return draft.setRow(name, claimed(draft, head, claimant));
  draft.setRow(name, { ...head, reason: "given_up", lease: undefined });
  return "given_up";
}

/** Skips a version that has waited for longer than `expireAfter`. Gives whether it did. */
export function expire(draft: Draft, { listing, row: last }: Owed, claimant: Claimant): boolean {
  const row = last && draft.row(last.name, last);
  if (!row || !hasExpired(row.head, draft.now, claimant) || row.head.reason === "given_up") return false;
  if (row.head.lease?.owner !== claimant.owner && isBusy(draft, row)) return false;
  recordSkipped(draft, listing, row, "expired");
  return true;
}

/** It gets a row only now, and one that keeps no item: its source is to bring it again. */
function claimUnqueued(draft: Draft, { listing, verdict: earlier }: Owed, claimant: Claimant): PendingRow | Refusal {
  const verdict = earlier && draft.judge().confirm(listing, earlier);
  if (!verdict || !isFresh(verdict)) return verdict && pendingListed(verdict) ? "busy" : "already_seen";
  const version = freshVersion(listing, verdict);
  const head = newHead(draft, claimant.reader, { listing, verdict, version }, claimant.owner);
  return head ? addRow(draft, version, claimed(draft, head, claimant), "") : "busy";
}

/** The row, unless another run has taken it over or ended it. */
function rowHeld(draft: Draft, { row: last }: Owed, { owner }: Claimant): PendingRow | undefined {
  const row = last && draft.row(last.name, last);
  return row?.head.lease?.owner === owner ? row : undefined;
}

export function renew(draft: Draft, owed: Owed, claimant: Claimant): PendingRow | undefined {
  const row = rowHeld(draft, owed, claimant);
  return row && draft.setRow(row.name, { ...row.head, lease: leaseOf(claimant, draft) });
}

/** Also if the lease was lost meanwhile, since the steps have happened. */
export function keepSteps(draft: Draft, { row: last }: Owed, steps: KeptSteps): PendingRow | undefined {
  const row = last && draft.row(last.name, last);
  return row && draft.setRow(row.name, { ...row.head, steps: mergedSteps(row.head.steps, steps) });
}

export function endLease(draft: Draft, owed: Owed, claimant: Claimant): void {
  const row = rowHeld(draft, owed, claimant);
  if (row) draft.setRow(row.name, { ...row.head, lease: undefined });
}

export const withOutcome = (listing: Listing, metadata?: string, steps?: KeptSteps): Listing =>
  withSteps(
    metadata === undefined ? listing : listing.with({}, mergedJson(listing.identity.metadata, metadata)),
    steps,
  );

/**
 * What is done is recorded even if its lease was lost meanwhile, since the action has happened. Gives nothing if
 * another run has recorded it first. `metadata` is JSON.
 */
export function deliver(
  draft: Draft,
  owed: Owed,
  claimant: Claimant,
  metadata?: string,
  steps?: KeptSteps,
): Entry | undefined {
  const listing = withOutcome(owed.listing, metadata, steps);
  const row = owed.row && draft.row(owed.row.name, owed.row);
  if (!owed.verdict) return row && record(draft, listing, owed.version, row.name);

  if (row) draft.dropRow(row.name);
  const judge = draft.judge();
  const verdict = judge.confirm(listing, owed.verdict);
  if (!isFresh(verdict)) return undefined;
  noteFacts(draft, claimant.reader, listing, verdict);
  judge.assume(listing, verdict);
  return record(draft, listing, freshVersion(listing, verdict));
}

export interface Setback {
  /** `interrupted`: the run was stopped. `postponed`: the receiver was busy. `unstarted`: no handler had it. */
  readonly how: "failed" | "interrupted" | "postponed" | "unstarted";
  readonly error?: unknown;
  /** It can never be sent. */
  readonly isFinal?: boolean | undefined;
  /** For how many milliseconds it is postponed. */
  readonly wait?: number | undefined;
  /** The handler has timed out and still runs. It keeps the lease until this settles. */
  readonly lingering?: Promise<unknown> | undefined;
}

function withoutAttempt(held: Head): Head {
  const attempts = held.attempts - 1;
  return { ...held, attempts, reason: attempts > 0 ? "failed" : undefined };
}

function headAfter(held: Head, { how, isFinal, wait = 0 }: Setback, now: number, claimant: Claimant): Head {
  if (how === "interrupted") return held;
  if (how === "failed") {
    const head: Head = { ...held, reason: "failed", failed_at: held.failed_at ?? now, busy: undefined };
    if (isFinal || head.attempts >= claimant.maxAttempts) return { ...head, reason: "given_up" };
    return { ...head, next_try: nextTryAfterFailure(head, now, claimant) };
  }
  const uncounted = withoutAttempt(held);
  return how === "unstarted" ? uncounted : { ...uncounted, busy: (held.busy ?? 0) + 1, next_try: now + wait };
}

/** A row that keeps no item goes if it has nothing to remember. Given up, it would be out of sight. */
function putBack(draft: Draft, name: string, head: Head): PendingRow | undefined {
  if (rowKindOf(name) !== "claimed") return draft.setRow(name, head);
  if (head.attempts === 0 && !head.steps && !head.busy) return void draft.dropRow(name);
  return draft.setRow(name, head.reason === "given_up" ? { ...head, reason: "failed" } : head);
}

export function giveBack(draft: Draft, owed: Owed, claimant: Claimant, setback: Setback): PendingRow | undefined {
  const row = rowHeld(draft, owed, claimant);
  if (!row) return undefined;
  const { how, error, lingering } = setback;
  const head = { ...headAfter(row.head, setback, draft.now, claimant), lease: lingering && row.head.lease };
  if (claimant.isGuard) head.next_try = undefined;
  // A row that keeps no item is for private data, of which an error may tell.
  if (!owed.verdict && how !== "unstarted") head.last_error = storableError(error);
  return putBack(draft, row.name, head);
}

/** Gives back what another process has claimed. Unless the item was tried, its attempt is taken back. */
export function takeBack(draft: Draft, { name, head }: PendingRow, wasTried: boolean): void {
  putBack(draft, name, { ...(wasTried ? head : withoutAttempt(head)), lease: undefined });
}

/** For a version that a later one has overtaken. Gives whether it was still waiting. */
export function giveUp(draft: Draft, { row: last }: Owed): boolean {
  const row = last && draft.row(last.name, last);
  if (!row || row.head.reason === "given_up" || isHeld(row.head, draft.clock)) return false;
  draft.setRow(row.name, { ...row.head, reason: "given_up", lease: undefined });
  return true;
}

import type { Listing } from "../identity/listing.ts";
import type { Draft } from "../store/draft.ts";
import type { Fresh, Judge } from "../verdicts/judge.ts";
import { hold, isBusy, leaseOn, type Owner } from "./lease.ts";
import { type PendingRow, rowAt, rowNames, setRow } from "./pending-row.ts";
import type { Owed } from "./queue.ts";
import { isOwed, type Recorder } from "./record.ts";
import { storableError } from "./storable-error.ts";

export interface Claimant extends Owner {
  /** At-most-once: the record is the claim. */
  readonly recordFirst: boolean;
  readonly maxAttempts: number;
  /** Its own rows were not written. */
  readonly dryRun: boolean;
}

export interface Taken {
  readonly status: Fresh;
  /** 1 at first; higher after a failure or a crash. */
  readonly attempt: number;
  /** The same for every attempt on any machine, and different for a deliberate resend. */
  readonly idempotencyKey: string;
  /** Under at-most-once, its record. */
  readonly recorded?: Recorder["last"];
}

export type Refusal = "already_seen" | "busy" | "given_up";

/** The pending rows to read for recording this item and those that go with it. */
export const rowsFor =
  ({ listing, name }: Owed) =>
  (one: Listing): readonly string[] =>
    name !== undefined && one.hashes === listing.hashes ? [name] : rowNames(one);

/** The move from pending to claimed. */
export function take(draft: Draft, judge: Judge, recorder: Recorder, owed: Owed, claimant: Claimant): Taken | Refusal {
  const { listing, name, leases, own } = owed;
  const row = name === undefined ? undefined : rowAt(draft, name);
  const verdict = judge.verdict(listing);
  // A row goes only when its item is recorded, in this version or a newer one.
  const hasGone = name !== undefined && !row && !(own && claimant.dryRun);
  if (hasGone || !isOwed(listing, verdict, owed.row)) {
    const isUnchanged =
      row && JSON.stringify(row.kept.seen) === JSON.stringify(owed.row.kept.seen) && row.after === owed.row.after;
    if (isUnchanged) draft.setRow("pending", name as string, undefined);
    return "already_seen";
  }
  const counter = leaseOn(draft, leases[0] as string);
  const isOurs = counter?.owner === claimant.id;
  if (isBusy(draft, leases, claimant)) return "busy";

  const attempts = row?.attempts ?? (counter?.attempts ?? 0) - Number(isOurs);
  if (row?.reason === "given_up" || attempts >= claimant.maxAttempts) {
    if (row) setRow(draft, name as string, { ...row, reason: "given_up" });
    return "given_up";
  }
  // A row that was new may have been replaced while its first version was being delivered.
  const status = !own && verdict.status === "updated" ? verdict.status : owed.row.status;
  const taken = { status, attempt: attempts + 1, idempotencyKey: (row ?? owed.row).idempotency_key };
  if (claimant.recordFirst) {
    recorder.record(listing.with({ followers: undefined }), rowsFor(owed), owed.row);
    return { ...taken, recorded: recorder.last };
  }
  hold(draft, leases, claimant, taken.attempt);
  if (row)
    setRow(draft, name as string, { ...row, reason: "interrupted", attempts: taken.attempt, tried_at: draft.now });
  return taken;
}

export type Setback =
  { readonly how: "failed" | "interrupted"; readonly error?: unknown } | { readonly how: "unstarted" };

/** The move from claimed back to pending. */
export function giveBack(draft: Draft, owed: Owed, attempt: number, setback: Setback, { maxAttempts }: Claimant): void {
  const row = owed.name === undefined ? undefined : rowAt(draft, owed.name);
  // Otherwise another run has tried it since, or has started it afresh.
  if (row?.attempts !== attempt) return;
  const progress: Partial<PendingRow> =
    setback.how === "unstarted"
      ? { attempts: attempt - 1, reason: attempt > 1 ? "failed" : "waiting" }
      : {
          reason: attempt >= maxAttempts && setback.how === "failed" ? "given_up" : setback.how,
          last_error: storableError(setback.error),
        };
  setRow(draft, owed.name as string, { ...row, ...progress });
}

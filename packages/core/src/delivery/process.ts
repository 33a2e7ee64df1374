import type { ConsumerState } from "../batch/consumer-state.ts";
import { messageOf, SeenError } from "../errors.ts";
import type { Listing } from "../identity/listing.ts";
import type { Owed } from "../outbox/queue.ts";
import type { Job } from "./job.ts";
import { LastDeliveries } from "./last.ts";
import { Loop, roomAtFirst } from "./loop.ts";
import type { OnOutcome } from "./outcomes.ts";
import { checkForRun, type Manner, startRun } from "./run.ts";
import { type RunOptions, termsOf } from "./terms.ts";

/** Acts on a poll's fresh items and the backlog. If it throws, `onOutcome` has still had all that is known. */
export async function processAll<T>(
  state: ConsumerState,
  listings: readonly Listing<T>[],
  handler: (job: Job<T>) => unknown,
  options: RunOptions,
  onOutcome: OnOutcome<T>,
): Promise<void> {
  const terms = termsOf(state, options);
  const answer = await checkForRun(state, listings, terms);
  const manner: Manner =
    terms.batchSize === undefined
      ? { grouping: "single", isDigest: false, startsWith: roomAtFirst(terms) }
      : { grouping: "batches", isDigest: true };
  const lasts =
    terms.batchSize === undefined ? new LastDeliveries(state.ledger, answer.checked, terms.limit) : undefined;
  const run = await startRun(state, answer, terms, manner, onOutcome);
  const { session, outcomes } = run;
  const loop = new Loop(run, handler, state.ledger, lasts);
  await loop.run();

  const { fault, unstored } = loop;
  const unrecorded: Listing<T>[] = [];
  for (const ending of unstored) {
    const { held } = ending;
    const fate = session.fateOf(ending);
    if (fate === "done" && !session.leases.holder.recordFirst) unrecorded.push(held.listing);
    else if (fate !== "unstarted")
      outcomes.note(held.versions.at(-1) as Owed<T>, fate, "error" in ending ? ending.error : undefined);
  }
  outcomes.report();
  session.warnOfExpired();
  if (unrecorded.length > 0) throw notRecorded(unrecorded, fault?.error);
  if (fault) throw fault.error;
  await session.upkeep();
  if (run.refusal) throw run.refusal;
}

export function notRecorded(listings: readonly Listing[], cause: unknown): SeenError {
  const keys = listings.map(({ identity }) => identity.key).join(", ");
  const message = `Partial success: ${listings.length} done but not recorded, and so offered again: ${keys}. ${messageOf(cause)}`;
  return new SeenError("record_failed", message, {
    cause,
    partial: { done: [], unrecorded: listings.map(({ item }) => item) },
  });
}

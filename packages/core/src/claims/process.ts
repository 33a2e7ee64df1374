import type { Desk } from "../batch/desk.ts";
import { messageOf, SeenError } from "../errors.ts";
import type { Listing } from "../identity/listing.ts";
import type { Job } from "./job.ts";
import { Loop } from "./loop.ts";
import type { OnOutcome } from "./outcomes.ts";
import { Plan } from "./plan.ts";
import type { ProcessTerms } from "./terms.ts";

/** Acts on a batch's fresh items and the backlog. If it throws, `onOutcome` has still had all that is known. */
export async function processAll<T>(
  desk: Desk,
  listings: readonly Listing<T>[],
  handler: (job: Job<T>) => unknown,
  options: ProcessTerms,
  onOutcome: OnOutcome<T>,
): Promise<void> {
  await processPlan(await Plan.make(desk, listings, options, onOutcome, (options.batchSize ?? 1) === 1), handler);
}

export async function processPlan<T>(plan: Plan<T>, handler: (job: Job<T>) => unknown): Promise<void> {
  const { session, outcomes, terms } = plan;
  const abort = (): void => {
    for (const { controller } of session.renewal.running) controller.abort(terms.signal?.reason);
  };
  terms.signal?.addEventListener("abort", abort);
  const loop = new Loop(plan, handler);
  await loop.run().finally(() => terms.signal?.removeEventListener("abort", abort));
  const { fault, unstored } = loop;
  const unrecorded: Listing<T>[] = [];
  for (const { held, ...ending } of unstored) {
    if (ending.how === "done" && !session.claimant.recordFirst) unrecorded.push(held.listing);
    else if (ending.how !== "unstarted")
      outcomes.note(held.owed, ending.how, "error" in ending ? ending.error : undefined);
  }
  outcomes.report();
  if (unrecorded.length > 0) throw notRecorded(unrecorded, fault?.error);
  if (fault) throw fault.error;
  await session.upkeep();
  if (plan.refusal) throw plan.refusal;
}

function notRecorded(listings: readonly Listing[], cause: unknown): SeenError {
  const keys = listings.map(({ identity }) => identity.key).join(", ");
  const message = `Partial success: ${listings.length} done but not recorded, and so offered again: ${keys}. ${messageOf(cause)}`;
  return new SeenError("record_failed", message, {
    cause,
    partial: { done: [], unrecorded: listings.map(({ item }) => item) },
  });
}

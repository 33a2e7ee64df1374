import type { ConsumerState } from "../batch/consumer-state.ts";
import { SeenError } from "../errors.ts";
import type { Listing } from "../identity/listing.ts";
import { isFresh } from "../verdicts/judge.ts";
import { takeIn } from "./intake.ts";
import { checkForRun } from "./run.ts";
import { type RunOptions, termsOf } from "./terms.ts";

export interface Enqueued {
  /** Fresh versions that were not pending before. */
  readonly queued: number;
  readonly already_pending: number;
  /** Known, skipped, or another report of a story. */
  readonly already_seen: number;
}

export async function enqueue(
  state: ConsumerState,
  listings: readonly Listing[],
  options: RunOptions,
): Promise<Enqueued> {
  const terms = termsOf(state, options);
  if (terms.queue === false) throw new SeenError("invalid_settings", "Nothing can be queued under `queue: false`.");
  const answer = await checkForRun(state, listings, terms);
  const reports = new Set(
    answer.checked.filter(({ status }) => status === "same_story").map(({ listing }) => listing.hashes),
  );
  let queued = 0;
  const refusal = await takeIn(state, answer, terms, {
    enqueued: true,
    onListed({ listing, owed }) {
      if (owed?.row && !reports.has(listing.hashes)) queued++;
    },
  });
  if (refusal) throw refusal;
  const fresh = answer.checked.filter(isFresh).length;
  return { queued, already_pending: fresh - queued, already_seen: answer.checked.length - fresh };
}

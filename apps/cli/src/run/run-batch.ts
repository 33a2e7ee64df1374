import { hash } from "node:crypto";
import { type ProcessResult, SeenError } from "@seen/core";
import { messageOf } from "@seen/core/app";
import type { Call } from "../command.ts";
import type { Read } from "../input.ts";
import { lineFor } from "../stamp.ts";
import type { Program } from "./program.ts";

/** One call for all the fresh items, which are then recorded or released together. */
export async function runBatch(
  { project, consumer, flags }: Call,
  reads: Read[],
  program: Program,
): Promise<ProcessResult<Read>> {
  const sightings = reads.map((read) => read.sighting.standingFor(read));
  const claim = await project.tracker.claim<Read>(consumer, sightings, { limit: flags.count("limit") });
  const { held, busy, deferred, already_seen, same_story } = claim;
  const items = held.map(({ item }) => item);
  const result: ProcessResult<Read> = { done: items, failed: [], busy, deferred, already_seen, same_story };
  if (held.length > 0) {
    const lines = held.map(({ item, status, attempt, idempotencyKey }) =>
      lineFor(item, status, { attempt, idempotency_key: idempotencyKey }),
    );
    const variables = {
      SEEN_COUNT: held.length,
      SEEN_ATTEMPT: held.reduce((most, { attempt }) => Math.max(most, attempt), 1),
      SEEN_IDEMPOTENCY_KEY: hash(
        "sha256",
        held
          .map(({ idempotencyKey }) => idempotencyKey)
          .sort()
          .join(),
      ).slice(0, 32),
    };
    try {
      await claim.whileHeld((lost) => program.call(lines, variables, AbortSignal.any([lost, program.stop.signal])));
    } catch (error) {
      await claim.release();
      return { ...result, done: [], failed: items.map((item) => ({ item, error })) };
    }
  }
  await claim.commit().catch((cause) => {
    if (held.length === 0) throw cause;
    const keys = items.map(({ sighting }) => sighting.identity.key).join(", ");
    throw new SeenError("record_failed", `Partial success: done but not recorded: ${keys}. ${messageOf(cause)}`, {
      cause,
    });
  });
  return result;
}

import type { HandlerContext, ProcessResult } from "@seen/core";
import type { Call } from "../command.ts";
import type { Read } from "../input.ts";
import { lineFor } from "../stamp.ts";
import type { Program } from "./program.ts";

export function runEach(
  { project, consumer, flags }: Call,
  reads: Read[],
  program: Program,
): Promise<ProcessResult<Read>> {
  const handle = (read: Read, { status, attempt, idempotencyKey, signal }: HandlerContext): Promise<void> => {
    const { key, url, title } = read.sighting.identity;
    const variables = {
      SEEN_KEY: key,
      SEEN_URL: url,
      SEEN_TITLE: title,
      SEEN_STATUS: status,
      SEEN_ATTEMPT: attempt,
      SEEN_IDEMPOTENCY_KEY: idempotencyKey,
    };
    return program.call([lineFor(read, status, { attempt, idempotency_key: idempotencyKey })], variables, signal);
  };
  const options = { limit: flags.count("limit"), concurrency: flags.count("concurrency"), signal: program.stop.signal };
  return project.tracker.process<Read>(
    consumer,
    reads.map((read) => read.sighting.standingFor(read)),
    handle,
    options,
  );
}

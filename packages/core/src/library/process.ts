import type { Consumer } from "../consumer.ts";
import type { Held } from "../delivery/held.ts";
import type { Job } from "../delivery/job.ts";
import type { RunOptions } from "../delivery/terms.ts";
import { SeenError } from "../errors.ts";
import type { Listing } from "../identity/listing.ts";
import { contextOf, type HandlerContext } from "./context.ts";
import { collector, extrasFor, itemOf, type ProcessResult } from "./results.ts";

export type Handler<T> = (item: T, context: HandlerContext<T>) => unknown;

/** Otherwise every item would fail, and under at-most-once be recorded all the same. */
export function checkHandler(handler: unknown, call: string): void {
  if (typeof handler !== "function")
    throw new SeenError("invalid_settings", `${call} needs a handler, which is a function.`);
}

export async function process<T>(
  consumer: Consumer,
  listings: readonly Listing<T>[],
  handler: Handler<T>,
  options: RunOptions,
): Promise<ProcessResult<T>> {
  const result: ProcessResult<T> = {
    done: [],
    failed: [],
    busy: [],
    deferred: [],
    already_seen: [],
    ...extrasFor(consumer),
  };
  const collect = collector(consumer, result);
  // The call's own items are reported last, and belong first.
  const ofBacklog: Parameters<typeof collect>[] = [];
  const act = (job: Job<T>): unknown => handler(itemOf(consumer, (job.held[0] as Held<T>).listing), contextOf(job));
  try {
    await consumer
      .process(listings, act, options, (...outcome) => (outcome[3] ? ofBacklog.push(outcome) : collect(...outcome)))
      .finally(() => ofBacklog.map((outcome) => collect(...outcome)));
    return result;
  } catch (error) {
    const { done } = result;
    if (!(error instanceof SeenError) || done.length === 0) throw error;
    const partial = { done, unrecorded: error.partial?.unrecorded ?? [] };
    const message = `Stopped with ${done.length} done and recorded. ${error.message}`;
    throw new SeenError(error.code, message, { cause: error.partial ? error.cause : error, partial });
  }
}

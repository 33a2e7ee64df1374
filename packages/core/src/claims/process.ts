import type { Desk } from "../batch/desk.ts";
import { chunksOf } from "../collections.ts";
import { parseDuration } from "../duration.ts";
import { messageOf, SeenError } from "../errors.ts";
import { mergedJson } from "../identity/json.ts";
import type { Listing } from "../identity/listing.ts";
import { metadataJson } from "../identity/values.ts";
import { digestOf } from "../moves/idempotency-key.ts";
import type { Setup } from "../store/guarded-store.ts";
import { type OnOutcome, Plan, type RunOptions } from "./plan.ts";
import { LONGEST_TIMER, type Work } from "./renewal.ts";
import type { Ending, Held } from "./session.ts";

/** One call of a handler. */
export interface Job<T> {
  readonly held: readonly Held<T>[];
  /** Aborted at the deadline, when a lease is lost, or when the caller's own signal is. */
  readonly signal: AbortSignal;
  /** Stores this with the items' records. */
  record(metadata: unknown): void;
}

export interface ProcessTerms extends RunOptions {
  /** The most items for one call of the handler; 1 by default. */
  readonly batchSize?: number | undefined;
  /** After a timeout, wait for the handler to end. It must then heed its signal. */
  readonly patient?: boolean | undefined;
}

/** The same for the same items, in any order. */
export const batchKeyOf = (held: readonly Pick<Held<unknown>, "idempotencyKey">[]): string =>
  digestOf(held.map(({ idempotencyKey }) => idempotencyKey).sort());

/** The action has happened by now, so an outcome that cannot be stored must not keep its item from being recorded. */
export function outcomeJson(metadata: unknown, warn: Setup["warn"]): string | undefined {
  try {
    return metadataJson(metadata);
  } catch (error) {
    warn("upkeep_failed", `The item is recorded without its outcome: it ${messageOf(error)}.`);
    return undefined;
  }
}

/** Never rejects: a handler's failure is an ending. */
async function attempt<T>(
  work: Work<Held<T>>,
  handler: (job: Job<T>) => unknown,
  terms: ProcessTerms,
  warn: Setup["warn"],
): Promise<Ending<T>[]> {
  let metadata: string | undefined;
  let timer: NodeJS.Timeout | undefined;
  const job: Job<T> = {
    held: work.held,
    get signal() {
      return work.controller.signal;
    },
    record(more) {
      metadata = mergedJson(metadata, outcomeJson(more, warn));
    },
  };
  const deadline = (timeout: string): Promise<never> =>
    new Promise((_, reject) => {
      const expire = (): void => {
        const error = new DOMException(`timed out after ${timeout}`, "TimeoutError");
        if (!terms.patient) reject(error);
        work.controller.abort(error);
      };
      timer = setTimeout(expire, Math.min(parseDuration(timeout), LONGEST_TIMER));
    });
  try {
    if (terms.signal?.aborted) work.controller.abort(terms.signal.reason);
    await (terms.timeout === undefined
      ? handler(job)
      : Promise.race([deadline(terms.timeout), (async () => handler(job))()]));
    return work.held.map((held) => ({ held, how: "done", metadata }));
  } catch (error) {
    return work.held.map((held) => ({ held, how: terms.signal?.aborted ? "interrupted" : "failed", error }));
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Claims only as many items as it can start, so that workers with one list share it. Each turn is one atomic update
 * that stores what has ended and claims what comes next. Gives the store's failure, and what that left unstored.
 */
async function loop<T>({ session, agenda, limit, terms }: Plan<T>, handler: (job: Job<T>) => unknown) {
  const { concurrency = 1, batchSize = 1, signal, stopOnFailure, delay } = terms as ProcessTerms;
  const pause = delay === undefined ? 0 : parseDuration(delay);
  let allowed = limit;
  let running = 0;
  let nextStart = 0;
  let halted = false;
  let ended: Ending<T>[] = [];
  let unstored: Ending<T>[] = [];
  let fault: { readonly error: unknown } | undefined;
  let wake = (): void => {};

  const start = async (group: readonly Held<T>[]): Promise<void> => {
    running++;
    const acting = session.during(group, (work) => attempt(work, handler, terms, session.setup.warn));
    nextStart = pause && performance.now() + pause;
    for (const ending of await acting) {
      halted ||= stopOnFailure === true && ending.how !== "done";
      agenda.settle(ending.held.owed);
      ended.push(ending);
    }
    running--;
    wake();
  };

  for (;;) {
    const mayStart = !fault && !halted && !signal?.aborted && allowed > 0;
    const wait = nextStart && nextStart - performance.now();
    const places =
      mayStart && wait <= 0 ? Math.min(concurrency - running, pause || batchSize > 1 ? 1 : concurrency) : 0;
    const endings = ended.length > 0 ? [...unstored, ...ended] : [];
    ended = [];
    let taken: Held<T>[] = [];
    try {
      taken = await session.turn(endings, Math.min(places && places * batchSize, allowed), batchSize === 1);
    } catch (error) {
      fault ??= { error };
      // What has ended during an outage would only wait out another deadline.
      if (error instanceof SeenError && error.code === "store_unavailable") endings.push(...ended.splice(0));
    }
    unstored = [...new Set([...unstored, ...endings])].filter(({ held }) => session.held.has(held));
    allowed -= taken.length;
    // A failure or a signal during the turn. Under at-most-once the items are recorded, so they must be tried.
    if ((halted || signal?.aborted) && !session.claimant.recordFirst)
      for (const held of taken) ended.push({ held, how: "unstarted" });
    else for (const group of chunksOf(taken, batchSize)) void start(group);
    if (taken.length + ended.length > 0) continue;

    const upcoming = mayStart && !fault && wait > 0 ? await agenda.next(1) : [];
    agenda.putBack(upcoming);
    if (ended.length > 0) continue;
    if (running + upcoming.length === 0) return { fault, unstored };
    await new Promise<void>((resolve) => {
      const timer =
        upcoming.length > 0
          ? setTimeout(() => wake(), Math.min(Math.ceil(nextStart - performance.now()), LONGEST_TIMER))
          : undefined;
      wake = () => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", wake);
        resolve();
      };
      if (timer) signal?.addEventListener("abort", wake);
    });
  }
}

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
  const { session, terms } = plan;
  const abort = (): void => {
    for (const { controller } of session.renewal.running) controller.abort(terms.signal?.reason);
  };
  terms.signal?.addEventListener("abort", abort);
  const { fault, unstored } = await loop(plan, handler).finally(() =>
    terms.signal?.removeEventListener("abort", abort),
  );
  const unrecorded: Listing<T>[] = [];
  for (const { held, ...ending } of unstored) {
    if (ending.how === "done" && !session.claimant.recordFirst) unrecorded.push(held.listing);
    else if (ending.how !== "unstarted") plan.note(held.owed, ending.how, "error" in ending ? ending.error : undefined);
  }
  plan.report();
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

import { setImmediate as nextTurn } from "node:timers/promises";
import { parseDuration } from "../duration.ts";
import { messageOf } from "../errors.ts";
import { mergedJson } from "../identity/json.ts";
import { metadataJson } from "../identity/values.ts";
import { digestOf } from "../rows/idempotency-key.ts";
import type { Setup } from "../store/guarded-store.ts";
import { LONGEST_TIMER, type Work } from "./renewal.ts";
import type { Ending, Held } from "./held.ts";
import type { RunOptions } from "./terms.ts";

/** One call of a handler. */
export interface Job<T> {
  readonly held: readonly Held<T>[];
  /** Aborted at the deadline, when a lease is lost, or when the caller's own signal is. */
  readonly signal: AbortSignal;
  /** Stores this with the items' records. */
  record(metadata: unknown): void;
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
export async function attempt<T>(
  work: Work<Held<T>>,
  handler: (job: Job<T>) => unknown,
  terms: RunOptions,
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
  const abort = (): void => work.controller.abort(terms.signal?.reason);
  let running: Promise<unknown> | undefined;
  try {
    if (terms.signal?.aborted) abort();
    if (terms.timeout === undefined) await handler(job);
    else {
      const expiry = deadline(terms.timeout);
      running = (async () => handler(job))();
      await Promise.race([expiry, running]);
    }
    return work.held.map((held) => ({ held, how: "done", metadata }));
  } catch (error) {
    const lingering = running && (await ifStillRunning(running))?.ended;
    return work.held.map((held) => ({ held, how: terms.signal?.aborted ? "interrupted" : "failed", error, lingering }));
  } finally {
    clearTimeout(timer);
  }
}

/** A handler that heeds its signal gets a moment to end. */
function ifStillRunning(running: Promise<unknown>): Promise<{ ended: Promise<unknown> } | undefined> {
  const ended = running.then(nothing, nothing);
  return Promise.race([ended, nextTurn({ ended })]);
}

const nothing = (): undefined => undefined;

import { messageOf, SeenError } from "../errors.ts";
import type { Sighting } from "../identity/sighting.ts";
import { type StoryBuckets, storyBuckets } from "../verdicts/buckets.ts";
import type { Checker } from "../verdicts/checker.ts";
import type { Attempt } from "./claim.ts";
import type { Held, Outcome } from "./holder.ts";
import { leaseLost, RENEWALS_PER_LEASE } from "./lease.ts";
import { type ClaimOptions, type Plan, planClaims, toldStories } from "./plan.ts";
import { WorkQueue } from "./work-queue.ts";

export interface HandlerContext extends Attempt {
  /** Aborted when the lease is lost or the caller's own signal is. */
  readonly signal: AbortSignal;
}

export type Handler<T> = (item: T, context: HandlerContext) => unknown;

export interface ProcessOptions extends ClaimOptions {
  /** Handlers at once; 1 by default. */
  readonly concurrency?: number | undefined;
  /** Stops starting handlers and tells the running ones. What has not started is `deferred`. */
  readonly signal?: AbortSignal | undefined;
}

export interface ProcessResult<T> extends StoryBuckets<T> {
  done: T[];
  failed: { readonly item: T; readonly error: unknown }[];
  /** Held by another run. */
  busy: T[];
  /** Still new, but not queued: they return only if the source lists them again. */
  deferred: T[];
  already_seen: T[];
}

/** A running handler. Its signal is made only if asked for, as that costs more than the rest of a claim. */
class Running {
  /** Renewal periods since the lease was last confirmed. */
  unconfirmed = 0;
  #controller: AbortController | undefined;

  get controller(): AbortController {
    this.#controller ??= new AbortController();
    return this.#controller;
  }
}

const MAX_OFFER = 512;

/**
 * Claims only as many items as it can start, so that workers with one list share it. Each turn of the loop is one
 * atomic update that records what has finished, renews what is running and claims what comes next.
 */
class Pump<T> {
  readonly fate = new Map<Sighting, "done" | "failed" | "busy" | "already_seen">();
  readonly errors = new Map<Sighting, unknown>();
  readonly added: Sighting[] = [];
  /** Acted on, and not recorded yet. */
  succeeded: Held<T>[] = [];
  /** The store's first failure. It stops new claims; running handlers may finish. */
  fault: { readonly error: unknown } | undefined;
  readonly #plan: Plan<T>;
  readonly #handler: Handler<T>;
  readonly #options: ProcessOptions;
  readonly #queue: WorkQueue<T>;
  readonly #running = new Map<Held<T>, Running>();
  #toRelease: Held<T>[] = [];
  #started = 0;
  /** How far to look past the free places, as other workers may have taken the next items. */
  #lookAhead = 0;
  #news = false;
  #wake: () => void = () => {};

  constructor(plan: Plan<T>, handler: Handler<T>, options: ProcessOptions) {
    this.#plan = plan;
    this.#handler = handler;
    this.#options = options;
    this.#queue = new WorkQueue(plan.candidates);
  }

  async run(): Promise<void> {
    const { signal } = this.#options;
    const timer = setInterval(() => this.#tick(), this.#plan.holder.renewalPeriod);
    const abort = (): void => {
      for (const { controller } of this.#running.values()) controller.abort(signal?.reason);
    };
    signal?.addEventListener("abort", abort);
    try {
      for (;;) {
        this.#news = false;
        const turn = await this.#turn();
        if (turn === "failed" && this.#running.size === 0) return;
        if (turn === "worked" || this.#news) continue;
        if (this.#running.size === 0) return;
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
    } finally {
      clearInterval(timer);
      signal?.removeEventListener("abort", abort);
    }
  }

  async #turn(): Promise<"worked" | "idle" | "failed"> {
    const { concurrency = 1, signal } = this.#options;
    const free = Math.min(concurrency - this.#running.size, this.#plan.limit - this.#started, MAX_OFFER);
    const take = this.fault || signal?.aborted ? 0 : free;
    const offer = take > 0 ? this.#queue.take(take + this.#lookAhead) : [];
    const commit = this.succeeded;
    const release = this.#toRelease;
    const renew: Held<T>[] = [];
    for (const [held, { unconfirmed }] of this.#running) if (unconfirmed > 0) renew.push(held);
    if (offer.length + commit.length + release.length + renew.length === 0) return "idle";

    this.succeeded = [];
    this.#toRelease = [];
    let outcome: Outcome<T>;
    try {
      outcome = await this.#plan.holder.step({ commit, release, renew, offer, take });
    } catch (error) {
      this.fault ??= { error };
      this.succeeded = [...commit, ...this.succeeded];
      return "failed";
    }
    const { taken, busy, seen, lost, added } = outcome;
    this.#queue.putBack(taken.length + busy.length + seen.length);
    if (offer.length > 0) {
      const skipped = busy.length + seen.length;
      this.#lookAhead = Math.min(Math.max(2 * skipped, this.#lookAhead >> 1), MAX_OFFER);
    }
    for (const sighting of added) this.added.push(sighting);
    for (const { candidate } of commit) this.fate.set(candidate.sighting, "done");
    for (const held of renew) {
      const running = this.#running.get(held);
      if (running) running.unconfirmed = 0;
    }
    for (const held of lost) this.#running.get(held)?.controller.abort(leaseLost());
    for (const [fate, candidates] of [
      ["busy", busy],
      ["already_seen", seen],
    ] as const) {
      for (const candidate of candidates) {
        this.fate.set(candidate.sighting, fate);
        this.#queue.settle(candidate);
      }
    }
    for (const held of taken) void this.#start(held);
    return "worked";
  }

  async #start(held: Held<T>): Promise<void> {
    const { holder } = this.#plan;
    const { sighting } = held.candidate;
    const running = new Running();
    const { signal } = this.#options;
    if (signal?.aborted) running.controller.abort(signal.reason);
    this.#running.set(held, running);
    this.#started++;
    try {
      await this.#handler(sighting.item, {
        status: held.status,
        attempt: held.attempt,
        get idempotencyKey() {
          return holder.idempotencyKey(held);
        },
        get signal() {
          return running.controller.signal;
        },
      });
      if (holder.recordFirst) this.fate.set(sighting, "done");
      else this.succeeded.push(held);
    } catch (error) {
      this.fate.set(sighting, "failed");
      this.errors.set(sighting, error);
      this.#toRelease.push(held);
    }
    this.#running.delete(held);
    this.#queue.settle(held.candidate);
    this.#announce();
  }

  #tick(): void {
    for (const running of this.#running.values()) {
      if (++running.unconfirmed >= RENEWALS_PER_LEASE && !this.#plan.holder.recordFirst)
        running.controller.abort(leaseLost());
    }
    if (this.#running.size > 0) this.#announce();
  }

  #announce(): void {
    this.#news = true;
    this.#wake();
  }
}

export async function processItems<T>(
  checker: Checker,
  items: readonly Sighting<T>[],
  handler: Handler<T>,
  options: ProcessOptions,
): Promise<ProcessResult<T>> {
  // Otherwise every item would fail, and under at-most-once be recorded all the same.
  if (typeof handler !== "function")
    throw new SeenError("invalid_settings", "process needs a handler after the items.");
  const plan = await planClaims(checker, items, options);
  const pump = new Pump(plan, handler, options);
  await pump.run();
  const done = new Set([...pump.fate].flatMap(([sighting, fate]) => (fate === "done" ? sighting : [])));
  if (pump.fault)
    throw failure(
      pump.fault.error,
      [...done],
      pump.succeeded.map(({ candidate }) => candidate.sighting),
    );
  if (done.size + pump.added.length > 0) await checker.upkeep(pump.added);
  const told = new Set(toldStories(plan, done));
  if (told.size > 0) await checker.mark(Array.from(told, ({ sighting }) => sighting));

  const traced = plan.checked.filter((entry) => entry.status !== "same_story" || told.has(entry));
  const stories = storyBuckets(traced, checker.consumer.setup.settings.sameStory);
  const result: ProcessResult<T> = { done: [], failed: [], busy: [], deferred: [], already_seen: [], ...stories };
  for (const entry of plan.checked) {
    const { sighting, status } = entry;
    const fate = status === "already_seen" ? status : (pump.fate.get(sighting) ?? "deferred");
    if (fate === "failed") result.failed.push({ item: sighting.item, error: pump.errors.get(sighting) });
    else if (!told.has(entry)) result[fate].push(sighting.item);
  }
  return result;
}

function failure(cause: unknown, done: Sighting[], unrecorded: Sighting[]): unknown {
  const partial = { done: done.map(({ item }) => item), unrecorded: unrecorded.map(({ item }) => item) };
  if (unrecorded.length > 0) {
    const keys = unrecorded.map(({ identity }) => identity.key).join(", ");
    const message =
      `Partial success: ${done.length} done and recorded; ${unrecorded.length} done but not recorded, ` +
      `and so offered again: ${keys}. ${messageOf(cause)}`;
    return new SeenError("record_failed", message, { cause, partial });
  }
  if (!(cause instanceof SeenError) || done.length === 0) return cause;
  return new SeenError(cause.code, `Stopped with ${done.length} done and recorded. ${cause.message}`, {
    cause,
    partial,
  });
}

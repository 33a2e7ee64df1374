import type { Sighting } from "../identity/sighting.ts";
import type { Attempt } from "./claim.ts";
import { idempotencyKeyOf } from "./idempotency-key.ts";
import { leaseLost } from "./lease.ts";
import type { ClaimOptions, Plan } from "./plan.ts";
import { keepRenewing, Running } from "./renewal.ts";
import type { Candidate, Held, Outcome } from "./step.ts";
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

const MAX_OFFER = 512;

/**
 * Claims only as many items as it can start, so that workers with one list share it. Each turn of the loop is one
 * atomic update that records what has finished, renews what is running and claims what comes next.
 */
export class Pump<T> {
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
  /** A handler has ended or a renewal is due since this turn began. */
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
    const stopRenewing = keepRenewing(
      this.#plan.holder,
      () => this.#running.values(),
      () => {
        if (this.#running.size > 0) this.#announce();
      },
    );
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
      stopRenewing();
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
    // Under a limit, which items come first matters.
    if (busy.length > 0 && this.#plan.limit === Number.POSITIVE_INFINITY) this.#queue.scatter();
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
    for (const candidate of busy) this.#skip(candidate, "busy");
    for (const candidate of seen) this.#skip(candidate, "already_seen");
    for (const held of taken) void this.#start(held);
    return "worked";
  }

  #skip(candidate: Candidate<T>, fate: "busy" | "already_seen"): void {
    this.fate.set(candidate.sighting, fate);
    this.#queue.settle(candidate);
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
          return idempotencyKeyOf(holder.consumer, held);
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

  #announce(): void {
    this.#news = true;
    this.#wake();
  }
}

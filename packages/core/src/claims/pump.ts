import type { Attempt } from "./claim.ts";
import type { Holder } from "./holder.ts";
import { idempotencyKeyOf } from "./idempotency-key.ts";
import { leaseLost } from "./lease.ts";
import type { ClaimOptions } from "./plan.ts";
import type { Progress } from "./progress.ts";
import { keepRenewing, Running } from "./renewal.ts";
import type { Candidate, Held, Outcome } from "./step.ts";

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

interface Job<T> {
  readonly progress: Progress<T>;
  readonly handler: Handler<T>;
  readonly signal: AbortSignal | undefined;
  /** The most items to claim in one turn. */
  readonly stride: number;
}

const MAX_OFFER = 512;

/**
 * Claims only as many items as it can start, so that workers with one list share it. Each turn of the loop is one
 * atomic update that records what has finished, renews what is running and claims what comes next.
 */
export class Pump<T> {
  /** Acted on, and not recorded yet. */
  succeeded: Held<T>[] = [];
  readonly #holder: Holder<T>;
  readonly #job: Job<T>;
  readonly #running = new Map<Held<T>, Running>();
  #toRelease: Held<T>[] = [];
  /** The places of handlers that have ended. Only the update that settles their items may fill them again. */
  #vacated = 0;
  /** How far to look past the free places, as other workers may have taken the next items. */
  #lookAhead = 0;
  /** A handler has ended or a renewal is due since this turn began. */
  #news = false;
  #wake: () => void = () => {};

  constructor(holder: Holder<T>, job: Job<T>) {
    this.#holder = holder;
    this.#job = job;
  }

  async run(): Promise<void> {
    const { signal } = this.#job;
    const stopRenewing = keepRenewing(
      this.#holder,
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
    const { progress, signal, stride } = this.#job;
    const most = progress.fault || signal?.aborted ? 0 : Math.min(stride, MAX_OFFER);
    const take = Math.min(progress.free + this.#vacated, progress.allowed, most);
    const reserved = Math.max(take, this.#vacated);
    progress.free -= reserved - this.#vacated;
    this.#vacated = 0;
    const places = take > 0 ? progress.queue.take(take + this.#lookAhead) : [];
    const offer = places.map(({ candidate }) => candidate);
    const commit = this.succeeded;
    const release = this.#toRelease;
    const renew: Held<T>[] = [];
    for (const [held, { unconfirmed }] of this.#running) if (unconfirmed > 0) renew.push(held);
    if (offer.length + commit.length + release.length + renew.length === 0) {
      progress.free += reserved;
      return "idle";
    }

    this.succeeded = [];
    this.#toRelease = [];
    let outcome: Outcome<T>;
    try {
      outcome = await this.#holder.step({ commit, release, renew, offer, take });
    } catch (error) {
      progress.fault ??= { error };
      this.succeeded = [...commit, ...this.succeeded];
      return "failed";
    }
    const { taken, busy, seen, lost, added } = outcome;
    progress.free += reserved - taken.length;
    progress.allowed -= taken.length;
    progress.queue.putBack(places.slice(taken.length + busy.length + seen.length));
    // Under a limit, which items come first matters.
    if (busy.length > 0 && progress.allowed === Number.POSITIVE_INFINITY) progress.queue.scatter();
    if (offer.length > 0) {
      const skipped = busy.length + seen.length;
      this.#lookAhead = Math.min(Math.max(2 * skipped, this.#lookAhead >> 1), MAX_OFFER);
    }
    for (const sighting of added) progress.added.push(sighting);
    for (const { candidate } of commit) progress.fate.set(candidate.sighting, "done");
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
    const { progress } = this.#job;
    progress.fate.set(candidate.sighting, fate);
    progress.queue.settle(candidate);
  }

  async #start(held: Held<T>): Promise<void> {
    const holder = this.#holder;
    const { progress, handler, signal } = this.#job;
    const { sighting } = held.candidate;
    const running = new Running();
    if (signal?.aborted) running.controller.abort(signal.reason);
    this.#running.set(held, running);
    try {
      await handler(sighting.item, {
        status: held.status,
        attempt: held.attempt,
        get idempotencyKey() {
          return idempotencyKeyOf(holder.consumer, held);
        },
        get signal() {
          return running.controller.signal;
        },
      });
      if (holder.recordFirst) progress.fate.set(sighting, "done");
      else this.succeeded.push(held);
    } catch (error) {
      progress.fate.set(sighting, "failed");
      progress.errors.set(sighting, error);
      this.#toRelease.push(held);
    }
    this.#running.delete(held);
    this.#vacated++;
    progress.queue.settle(held.candidate);
    this.#announce();
  }

  #announce(): void {
    this.#news = true;
    this.#wake();
  }
}

import { chunksOf } from "../collections.ts";
import { parseDuration } from "../duration.ts";
import { isOutage } from "../errors.ts";
import type { Setup } from "../store/guarded-store.ts";
import { Halving } from "./halving.ts";
import type { Ending, Held } from "./held.ts";
import { attempt, type Job } from "./job.ts";
import { LONGEST_TIMER } from "./renewal.ts";
import type { Run } from "./run.ts";
import type { RunOptions } from "./terms.ts";

/** How many items a handler of single items can start with. */
export const roomAtFirst = ({ signal, delay, concurrency = 1, limit = concurrency }: RunOptions): number =>
  signal?.aborted ? 0 : Math.min(delay === undefined ? concurrency : 1, limit);

/**
 * Runs a handler on what a run owes. Each turn is one atomic update that stores what has ended and claims what comes
 * next. It claims only as many items as it can start, so that workers with one list share it.
 */
export class Loop<T> {
  /** The store's first failure. Nothing starts after it. */
  fault: { readonly error: unknown } | undefined;
  /** The endings that the fault has kept from being stored. */
  unstored: Ending<T>[] = [];
  readonly #run: Run<T>;
  readonly #terms: RunOptions;
  readonly #warn: Setup["warn"];
  readonly #halving: Halving<T> | undefined;
  readonly #handler: (job: Job<T>) => unknown;
  readonly #delay: number;
  /** What is left of `limit`. */
  #allowed: number;
  #running = 0;
  #nextStart = 0;
  #hasFailed = false;
  /** Since the last turn began. */
  #ended: Ending<T>[] = [];
  #wake = (): void => {};

  constructor(run: Run<T>, handler: (job: Job<T>) => unknown, warn: Setup["warn"]) {
    const { delay, batchSize, limit = Number.POSITIVE_INFINITY } = run.terms;
    this.#run = run;
    this.#terms = run.terms;
    this.#warn = warn;
    this.#halving = batchSize === undefined || run.session.leases.holder.recordFirst ? undefined : new Halving(run.schedule);
    this.#handler = handler;
    this.#delay = delay === undefined ? 0 : parseDuration(delay);
    this.#allowed = limit - run.opening.length;
  }

  async run(): Promise<void> {
    this.#startAll(this.#run.opening);
    for (;;) {
      const isPausing = this.#delay > 0 && this.#nextStart > performance.now();
      const taken = await this.#turn(this.#mayStart && !isPausing ? this.#room : 0);
      this.#startAll(taken);
      if (taken.length + this.#ended.length > 0) continue;
      const hasNext = isPausing && this.#mayStart && (await this.#hasNext());
      if (this.#ended.length > 0) continue;
      if (this.#running === 0 && !hasNext) return;
      await this.#sleep(hasNext);
    }
  }

  get #isStopped(): boolean {
    const { stopOnFailure, signal } = this.#terms;
    return (stopOnFailure === true && this.#hasFailed) || signal?.aborted === true;
  }

  get #mayStart(): boolean {
    return !this.fault && !this.#isStopped && this.#allowed > 0;
  }

  /** How many items can start now. */
  get #room(): number {
    const { concurrency = 1, batchSize = 1 } = this.#terms;
    const jobs = Math.min(concurrency - this.#running, this.#delay > 0 || batchSize > 1 ? 1 : concurrency);
    return jobs === 0 ? 0 : Math.min(jobs * batchSize, this.#allowed);
  }

  async #turn(wanted: number): Promise<Held<T>[]> {
    const { session } = this.#run;
    const endings = this.#ended.length > 0 ? [...this.unstored, ...this.#ended.splice(0)] : [];
    let taken: Held<T>[] = [];
    try {
      taken = await session.turn(endings, wanted, this.#terms.batchSize === undefined);
    } catch (error) {
      this.fault ??= { error };
      // What has ended during an outage would only wait out another deadline.
      if (isOutage(error)) endings.push(...this.#ended.splice(0));
    }
    if (this.fault)
      this.unstored = [...new Set([...this.unstored, ...endings])].filter(({ held }) => session.leases.held.has(held));
    this.#allowed -= taken.length;
    return taken;
  }

  async #hasNext(): Promise<boolean> {
    try {
      // The caller may have aborted during the read.
      return (await this.#run.schedule.hasNext()) && this.#mayStart;
    } catch (error) {
      this.fault ??= { error };
      return false;
    }
  }

  #startAll(taken: readonly Held<T>[]): void {
    // A failure or a signal during the turn. Under at-most-once the items are recorded, so they must be tried.
    if (this.#isStopped && !this.#run.session.leases.holder.recordFirst)
      for (const held of taken) this.#ended.push({ held, how: "unstarted" });
    else for (const group of chunksOf(taken, this.#terms.batchSize ?? 1)) void this.#start(group);
  }

  async #start(group: readonly Held<T>[]): Promise<void> {
    this.#running++;
    const acting = this.#run.session.leases.during(group, (work) => attempt(work, this.#handler, this.#terms, this.#warn));
    if (this.#delay > 0) this.#nextStart = performance.now() + this.#delay;
    const endings = await acting;
    for (const ending of endings) this.#note(ending);
    // What is tried again, here or for an earlier version, has had its place under the limit.
    this.#allowed += this.#halving?.note(group, endings[0]?.how !== "done") ?? 0;
    this.#running--;
    this.#wake();
  }

  #note(ending: Ending<T>): void {
    const { schedule, session } = this.#run;
    const { how, held } = ending;
    const { recordFirst, maxAttempts } = session.leases.holder;
    const isLingering = how !== "done" && ending.lingering !== undefined;
    const isOver = how === "done" || recordFirst || (how === "failed" && held.attempt >= maxAttempts);
    for (const owed of held.versions) {
      if (isOver && !isLingering) schedule.clear(owed);
      else if (schedule.fail(owed, how === "failed" && !isLingering ? held.attempt : 0)) this.#allowed++;
    }
    this.#hasFailed ||= how !== "done";
    this.#ended.push(ending);
  }

  /** Until a job ends or, if an item waits out the delay, until that is over or the caller aborts. */
  #sleep(isDelayed: boolean): Promise<void> {
    const { signal } = this.#terms;
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", wake);
        resolve();
      };
      const left = Math.min(Math.ceil(this.#nextStart - performance.now()), LONGEST_TIMER);
      const timer = isDelayed ? setTimeout(wake, left) : undefined;
      if (isDelayed) signal?.addEventListener("abort", wake);
      this.#wake = wake;
    });
  }
}

import { chunksOf } from "../collections.ts";
import { parseDuration } from "../duration.ts";
import { isOutage } from "../errors.ts";
import { attempt, type Job } from "./job.ts";
import type { Plan } from "./plan.ts";
import { LONGEST_TIMER } from "./renewal.ts";
import type { Ending, Held } from "./session.ts";
import type { ProcessTerms } from "./terms.ts";

/**
 * Runs a handler on what a plan owes. Each turn is one atomic update that stores what has ended and claims what comes
 * next. It claims only as many items as it can start, so that workers with one list share it.
 */
export class Loop<T> {
  /** The store's first failure. Nothing starts after it. */
  fault: { readonly error: unknown } | undefined;
  /** The endings that the fault has kept from being stored. */
  unstored: Ending<T>[] = [];
  readonly #plan: Plan<T>;
  readonly #terms: ProcessTerms;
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

  constructor(plan: Plan<T>, handler: (job: Job<T>) => unknown) {
    this.#plan = plan;
    this.#terms = plan.terms;
    this.#handler = handler;
    this.#delay = plan.terms.delay === undefined ? 0 : parseDuration(plan.terms.delay);
    this.#allowed = plan.limit;
  }

  async run(): Promise<void> {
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
    const { session } = this.#plan;
    const endings = this.#ended.length > 0 ? [...this.unstored, ...this.#ended.splice(0)] : [];
    let taken: Held<T>[] = [];
    try {
      taken = await session.turn(endings, wanted, (this.#terms.batchSize ?? 1) === 1);
    } catch (error) {
      this.fault ??= { error };
      // What has ended during an outage would only wait out another deadline.
      if (isOutage(error)) endings.push(...this.#ended.splice(0));
    }
    if (this.fault)
      this.unstored = [...new Set([...this.unstored, ...endings])].filter(({ held }) => session.held.has(held));
    this.#allowed -= taken.length;
    return taken;
  }

  async #hasNext(): Promise<boolean> {
    try {
      // The caller may have aborted during the read.
      return (await this.#plan.agenda.hasNext()) && this.#mayStart;
    } catch (error) {
      this.fault ??= { error };
      return false;
    }
  }

  #startAll(taken: readonly Held<T>[]): void {
    // A failure or a signal during the turn. Under at-most-once the items are recorded, so they must be tried.
    if (this.#isStopped && !this.#plan.session.claimant.recordFirst)
      for (const held of taken) this.#ended.push({ held, how: "unstarted" });
    else for (const group of chunksOf(taken, this.#terms.batchSize ?? 1)) void this.#start(group);
  }

  async #start(group: readonly Held<T>[]): Promise<void> {
    const { session, agenda } = this.#plan;
    this.#running++;
    const acting = session.during(group, (work) => attempt(work, this.#handler, this.#terms, session.setup.warn));
    if (this.#delay > 0) this.#nextStart = performance.now() + this.#delay;
    for (const ending of await acting) {
      this.#hasFailed ||= ending.how !== "done";
      agenda.settle(ending.held.owed);
      this.#ended.push(ending);
    }
    this.#running--;
    this.#wake();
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

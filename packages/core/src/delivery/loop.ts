import { chunksOf } from "../collections.ts";
import { parseDuration } from "../duration.ts";
import { isOutage } from "../errors.ts";
import type { Owed } from "../outbox/queue.ts";
import { storableError } from "../rows/storable-error.ts";
import type { Ledger } from "../store/ledger.ts";
import { Halving } from "./halving.ts";
import type { Ending, Held } from "./held.ts";
import { attempt, type Job } from "./job.ts";
import type { Last, LastDeliveries } from "./last.ts";
import { Pauses } from "./pauses.ts";
import { LONGEST_TIMER, type Work } from "./renewal.ts";
import type { Run } from "./run.ts";
import { DestinationsBusy, type Surroundings } from "./steps.ts";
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
  readonly #around: Surroundings;
  readonly #lasts: LastDeliveries | undefined;
  readonly #halving: Halving<T> | undefined;
  readonly #handler: (job: Job<T>) => unknown;
  readonly #delay: number;
  /** What is left of `limit`. */
  #allowed: number;
  #running = 0;
  #nextStart = 0;
  #hasFailed = false;
  #hasWarned = false;
  /** Since the last turn began. */
  #ended: Ending<T>[] = [];
  #wake = (): void => {};

  constructor(run: Run<T>, handler: (job: Job<T>) => unknown, ledger: Ledger, lasts: LastDeliveries | undefined) {
    const { delay, batchSize, limit = Number.POSITIVE_INFINITY } = run.terms;
    this.#run = run;
    this.#terms = run.terms;
    this.#around = {
      ledger,
      holder: run.session.leases.holder,
      pauses: new Pauses(run.terms.signal),
      terms: run.terms,
    };
    this.#lasts = lasts;
    this.#halving =
      batchSize === undefined || run.session.leases.holder.recordFirst ? undefined : new Halving(run.schedule);
    this.#handler = handler;
    this.#delay = delay === undefined ? 0 : parseDuration(delay);
    this.#allowed = limit - run.opening.length;
  }

  async run(): Promise<void> {
    this.#startAll(this.#run.opening);
    for (;;) {
      const isPausing = this.#pause > 0;
      const taken = await this.#turn(this.#mayStart && !isPausing ? this.#room : 0);
      this.#startAll(taken);
      if (taken.length + this.#ended.length > 0) continue;
      const hasNext = isPausing && this.#mayStart && (await this.#hasNext());
      if (this.#ended.length > 0) continue;
      if (this.#running === 0 && !hasNext) return this.#finish();
      await this.#sleep(hasNext);
    }
  }

  async #finish(): Promise<void> {
    if (this.fault || this.#terms.signal?.aborted) return;
    await this.#run.session.skipExpired().catch((error) => {
      this.fault = { error };
    });
  }

  get #isStopped(): boolean {
    const { stopOnFailure, signal } = this.#terms;
    return (
      (stopOnFailure === true && this.#hasFailed) || signal?.aborted === true || this.#around.pauses.isClosed(undefined)
    );
  }

  /** Milliseconds until the next item may start. */
  get #pause(): number {
    return Math.max(this.#delay && Math.ceil(this.#nextStart - performance.now()), this.#around.pauses.left(undefined));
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
    const { session, schedule } = this.#run;
    // Only now, so that no version starts before the record of its predecessor is stored.
    for (const { how, held } of this.#ended) if (how === "done") for (const owed of held.versions) schedule.clear(owed);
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
    const acting = this.#run.session.leases.during(group, (work) => this.#act(work));
    if (this.#delay > 0) this.#nextStart = performance.now() + this.#delay;
    const endings = await acting;
    const { how, isFinal = false } = endings[0] as Ending<T> & { isFinal?: boolean };
    // Which item of a refused batch is to blame shows only when it is alone.
    for (const ending of endings)
      this.#note(isFinal && group.length > 1 ? ({ ...ending, isFinal: false } as Ending<T>) : ending);
    // What is tried again, here or for an earlier version, has had its place under the limit.
    if (how !== "postponed")
      this.#allowed += this.#halving?.note(group, how !== "done", how === "done" || isFinal) ?? 0;
    this.#running--;
    this.#wake();
  }

  /** Calls the handler, and again whenever a short pause of its receiver is over. */
  async #act(work: Work<Held<T>>): Promise<Ending<T>[]> {
    const { pauses } = this.#around;
    const { status, versions } = work.held[0] as Held<T>;
    let last: Last | undefined;
    try {
      if (status !== "new") last = await this.#lasts?.of(versions[0] as Owed<T>);
    } catch (error) {
      this.fault ??= { error };
      return work.held.map((held) => ({ held, how: this.#around.holder.recordFirst ? "failed" : "unstarted", error }));
    }
    const { recordFirst } = this.#around.holder;
    // Another handler may have met a busy receiver while this one's item was being claimed.
    if (pauses.holds(undefined) && !(await pauses.waitOut(undefined, work.controller.signal)) && !recordFirst)
      return work.held.map((held) => ({ held, how: "unstarted" }));
    for (;;) {
      const endings = await attempt(work, this.#handler, this.#around, last);
      const ending = endings[0] as Ending<T>;
      if (ending.how !== "postponed" || ending.error instanceof DestinationsBusy) {
        // Each further item would be recorded, and never sent to the destination that is busy.
        if (recordFirst && ending.how === "postponed") pauses.close(undefined);
        else pauses.end(undefined);
        return endings;
      }
      pauses.begin(undefined, ending.wait ?? 0);
      // The next try is a start too.
      if (this.#delay > 0) this.#nextStart = performance.now() + pauses.left(undefined) + this.#delay;
      if (!(await pauses.waitOut(undefined, work.controller.signal))) return endings;
    }
  }

  #note(ending: Ending<T>): void {
    const { schedule, session } = this.#run;
    const { how, held } = ending;
    const { recordFirst, maxAttempts } = session.leases.holder;
    const isLingering = how !== "done" && ending.lingering !== undefined;
    const isRefused = how === "failed" && ending.isFinal === true;
    const isOver = recordFirst || isRefused || (how === "failed" && held.attempt >= maxAttempts);
    for (const owed of how === "done" ? [] : held.versions) {
      if (isOver && !isLingering) schedule.clear(owed);
      else if (schedule.fail(owed, how === "failed" && !isLingering ? held.attempt : 0)) this.#allowed++;
    }
    this.#hasFailed ||= how !== "done" && how !== "postponed" && !isRefused;
    if (how === "postponed" && !this.#hasWarned) {
      this.#hasWarned = true;
      const seconds = Math.ceil((ending.wait ?? 0) / 1000);
      this.#around.ledger.setup.warn(
        "receiver_busy",
        `Items are left for a later run, in ${seconds} s or more: ${storableError(ending.error)}.`,
      );
    }
    this.#ended.push(ending);
  }

  /** Until a job ends or, if an item waits out a pause, until that is over or the caller aborts. */
  #sleep(isDelayed: boolean): Promise<void> {
    const { signal } = this.#terms;
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", wake);
        resolve();
      };
      const timer = isDelayed ? setTimeout(wake, Math.min(this.#pause, LONGEST_TIMER)) : undefined;
      if (isDelayed) signal?.addEventListener("abort", wake);
      this.#wake = wake;
    });
  }
}

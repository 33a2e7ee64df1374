import { messageOf } from "../errors.ts";
import { mergedJson } from "../identity/json.ts";
import { metadataJson } from "../identity/values.ts";
import type { Setup } from "../store/guarded-store.ts";
import { Begun } from "./begun.ts";
import { Deadlines } from "./deadline.ts";
import type { Ending, Held } from "./held.ts";
import { keepLastResults, type Last } from "./last.ts";
import type { Work } from "./renewal.ts";
import { checkReply, setbackOf } from "./replies.ts";
import { discardBodies } from "./responses.ts";
import { Steps, type Surroundings } from "./steps.ts";

/** One call of a handler. */
export class Job<T> {
  readonly held: readonly Held<T>[];
  /** For an update or a leaving that is handled by itself. */
  readonly last: Last | undefined;
  /** As JSON, to store with the items' records. */
  metadata: string | undefined;
  readonly #work: Work<Held<T>>;
  readonly #around: Surroundings;
  readonly #deadlines: Deadlines;
  #begun: Begun | undefined;

  constructor(work: Work<Held<T>>, around: Surroundings, deadlines: Deadlines, last: Last | undefined) {
    this.held = work.held;
    this.last = last;
    this.#work = work;
    this.#around = around;
    this.#deadlines = deadlines;
  }

  /** Aborted at the deadline, when a lease is lost, or when the call is interrupted. */
  get signal(): AbortSignal {
    return this.#work.controller.signal;
  }

  get steps(): Steps<T> {
    return new Steps(this.#work, this.#around, this.#deadlines);
  }

  /** The job does not end before this does, and fails with it unless the handler has caught that. */
  waitFor<Value>(step: Promise<Value>): Promise<Value> {
    this.#begun ??= new Begun();
    return this.#begun.add(step);
  }

  async perform(handler: (job: Job<T>) => unknown): Promise<void> {
    let missed: Awaited<ReturnType<Begun["ended"]>>;
    try {
      const reply = await handler(this);
      discardBodies(reply);
      checkReply(reply);
    } finally {
      if (this.#begun) missed = await this.#begun.ended();
    }
    if (missed) throw missed.error;
  }

  record(more: unknown): void {
    this.metadata = mergedJson(this.metadata, outcomeJson(more, this.#around.ledger.setup.warn));
  }
}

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
  around: Surroundings,
  last?: Last,
): Promise<Ending<T>[]> {
  const { terms } = around;
  const deadlines = new Deadlines(terms);
  const job = new Job(work, around, deadlines, last);
  try {
    await deadlines.forHandler(
      () => job.perform(handler),
      (error) => work.controller.abort(error),
    );
    if (last) for (const held of work.held) held.steps &&= keepLastResults(held.steps, last);
    return work.held.map((held) => ({ held, how: "done", metadata: job.metadata }));
  } catch (error) {
    const lingering = (await deadlines.stillRunning())?.ended;
    const setback = setbackOf(error);
    // A stop may be why it failed, and must not be why it is given up.
    const isStopped =
      setback.how === "failed" && !setback.isFinal && (terms.signal?.aborted || terms.interrupt?.aborted);
    return work.held.map((held) => ({ held, ...setback, how: isStopped ? "interrupted" : setback.how, lingering }));
  }
}

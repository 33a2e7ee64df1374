import type { ConsumerState } from "../batch/consumer-state.ts";
import { parseDuration } from "../duration.ts";
import type { Listing } from "../identity/listing.ts";
import type { Setback } from "../outbox/moves.ts";
import type { Owed } from "../outbox/queue.ts";
import type { Held } from "./held.ts";
import { outcomeJson } from "./job.ts";
import type { OnOutcome } from "./outcomes.ts";
import { isCancellation, setbackOf } from "./replies.ts";
import { checkForRun, type Run, startRun } from "./run.ts";
import type { Session } from "./session.ts";
import { type Reach, type RunOptions, termsOf } from "./terms.ts";

/** Items that are held all at once, until each is committed, released or expired. */
export class Holding<T> {
  /** In order, whether or not they have been settled since. */
  readonly held: readonly Held<T>[];
  /** Under `preview`, the items that would have come next. */
  readonly next: readonly Owed<T>[];
  readonly reach: Reach | undefined;
  readonly #state: ConsumerState;
  readonly #session: Session<T>;

  /** `onOutcome` gets the listings that are not held. */
  static async take<T>(
    state: ConsumerState,
    listings: readonly Listing<T>[],
    options: RunOptions,
    onOutcome: OnOutcome<T>,
  ): Promise<Holding<T>> {
    const terms = termsOf(state, options);
    let isTaking = true;
    const answer = await checkForRun(state, listings, terms);
    const manner = { grouping: terms.everyVersion ? "listed" : "together", isDigest: !terms.everyVersion } as const;
    const run = await startRun(state, answer, terms, manner, (listing, outcome) => {
      if (isTaking && outcome !== "done") onOutcome(listing, outcome);
    });
    const held = await run.session.turn([], terms.limit ?? Number.POSITIVE_INFINITY);
    const next = terms.preview ? await run.session.preview(terms.preview) : [];
    await run.session.skipExpired();
    // Reported as it will be once they are committed.
    for (const { versions } of held)
      for (const owed of versions) run.onFate(owed, owed === (versions.at(-1) as Owed<T>) ? "done" : "already_seen");
    run.outcomes.report();
    run.session.warnOfExpired();
    isTaking = false;
    if (run.refusal) state.ledger.setup.warn("limit_exceeded", run.refusal.message);
    return new Holding(state, run, held, next);
  }

  private constructor(
    state: ConsumerState,
    { session, scope }: Run<T>,
    held: readonly Held<T>[],
    next: readonly Owed<T>[],
  ) {
    this.#state = state;
    this.#session = session;
    this.held = held;
    this.next = next;
    this.reach = scope.reach;
  }

  get isSettled(): boolean {
    return this.#session.leases.held.size === 0;
  }

  async commit(chosen: readonly Held<T>[] = this.held, outcome?: unknown): Promise<void> {
    const metadata = outcomeJson(outcome, this.#state.ledger.setup.warn);
    await this.#session.turn(this.#open(chosen).map((held) => ({ held, how: "done", metadata })));
    await this.#session.upkeep();
  }

  async release(chosen: readonly Held<T>[] = this.held, error?: unknown): Promise<void> {
    const setback: Setback = isCancellation(error) ? { how: "interrupted", error } : setbackOf(error);
    await this.#session.turn(this.#open(chosen).map((held) => ({ held, ...setback })));
  }

  async extend(lease?: string): Promise<void> {
    await this.#session.leases.extend(lease === undefined ? undefined : parseDuration(lease, "The lease"));
  }

  async whileHeld<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const { leases } = this.#session;
    this.#state.ledger.setup.checkOpen();
    if (leases.isRenewalDue) await leases.extend();
    return leases.during(this.held, ({ controller }) => work(controller.signal));
  }

  #open(chosen: readonly Held<T>[]): Held<T>[] {
    this.#state.ledger.setup.checkOpen();
    return [...new Set(chosen)].filter((held) => this.#session.leases.held.has(held));
  }
}

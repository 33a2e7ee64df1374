import type { Desk } from "../batch/desk.ts";
import { parseDuration } from "../duration.ts";
import type { Listing } from "../identity/listing.ts";
import { outcomeJson } from "./job.ts";
import type { OnOutcome } from "./outcomes.ts";
import { Plan } from "./plan.ts";
import type { Held, Session } from "./session.ts";
import type { RunOptions } from "./terms.ts";

/** Items that are held all at once, until each is committed, released or expired. */
export class Holding<T> {
  /** In order, whether or not they have been settled since. */
  readonly held: readonly Held<T>[];
  readonly #session: Session<T>;

  /** `onOutcome` gets the listings that are not held. */
  static async take<T>(
    desk: Desk,
    listings: readonly Listing<T>[],
    options: RunOptions,
    onOutcome: OnOutcome<T>,
  ): Promise<Holding<T>> {
    let isTaking = true;
    const plan = await Plan.make(desk, listings, options, (listing, outcome) => {
      if (isTaking && outcome !== "done") onOutcome(listing, outcome);
    });
    const held = await plan.session.turn([], plan.limit);
    // Reported as it will be once they are committed.
    for (const { owed } of held) plan.outcomes.note(owed, "done");
    plan.outcomes.report();
    isTaking = false;
    if (plan.refusal) desk.ledger.setup.warn("limit_exceeded", plan.refusal.message);
    return new Holding(plan.session, held);
  }

  constructor(session: Session<T>, held: readonly Held<T>[]) {
    this.#session = session;
    this.held = held;
  }

  /** Another process can end its leases by marking the items with this. */
  get id(): string {
    return this.#session.claimant.id;
  }

  get isSettled(): boolean {
    return this.#session.held.size === 0;
  }

  async commit(chosen: readonly Held<T>[] = this.held, outcome?: unknown): Promise<void> {
    const metadata = outcomeJson(outcome, this.#session.setup.warn);
    await this.#session.turn(this.#open(chosen).map((held) => ({ held, how: "done", metadata })));
    await this.#session.upkeep();
  }

  async release(chosen: readonly Held<T>[] = this.held, error?: unknown): Promise<void> {
    await this.#session.turn(this.#open(chosen).map((held) => ({ held, how: "failed", error })));
  }

  async extend(lease?: string): Promise<void> {
    await this.#session.extend(lease === undefined ? undefined : parseDuration(lease, "The lease"));
  }

  async whileHeld<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    this.#session.setup.checkOpen();
    if (this.#session.isRenewalDue) await this.#session.extend();
    return this.#session.during(this.held, ({ controller }) => work(controller.signal));
  }

  #open(chosen: readonly Held<T>[]): Held<T>[] {
    this.#session.setup.checkOpen();
    return [...new Set(chosen)].filter((held) => this.#session.held.has(held));
  }
}

import { appendTo } from "../append-to.ts";
import { parseDuration } from "../duration.ts";
import { SeenError } from "../errors.ts";
import type { Sighting } from "../identity/sighting.ts";
import { chunksOf } from "../store/entries.ts";
import type { Checker } from "../verdicts/checker.ts";
import type { Status } from "../verdicts/judge.ts";
import { leaseLost } from "./lease.ts";
import { type Plan, toldStories } from "./plan.ts";
import { keepRenewing, Running, renewalPeriod } from "./renewal.ts";
import type { Held, Outcome, Step } from "./step.ts";

/** The items of one `claim`, from taking them until each is committed or released. */
export class HeldBatch<T> {
  /** Neither committed nor released yet, in order. */
  readonly open = new Set<Held<T>>();
  readonly #checker: Checker;
  readonly #plan: Plan<T>;
  readonly #batchSize: number;
  readonly #byItem = new Map<T, Held<T>[]>();
  readonly #recorded = new Set<Sighting>();
  readonly #awaitingUpkeep: Sighting[] = [];
  readonly #running = new Set<Running>();
  #stopRenewing: (() => void) | undefined;
  /** When the oldest of the open leases was taken or last renewed. */
  #renewedAt: number;
  #renewal: Promise<void> | undefined;
  #lastCall: Promise<unknown> = Promise.resolve();

  constructor(checker: Checker, plan: Plan<T>) {
    this.#checker = checker;
    this.#plan = plan;
    this.#batchSize = checker.consumer.store.batchSize;
    this.#renewedAt = checker.consumer.setup.now();
  }

  /** Takes candidates up to the limit, and says what became of each that it tried. */
  async take(): Promise<Map<Sighting, Status | "busy">> {
    const { candidates, limit } = this.#plan;
    const fate = new Map<Sighting, Status | "busy">();
    for (const offer of chunksOf(candidates, this.#batchSize)) {
      if (this.open.size >= limit) break;
      const { taken, busy, seen } = await this.#step({ offer, take: limit - this.open.size });
      for (const held of taken) {
        const { sighting } = held.candidate;
        fate.set(sighting, held.status);
        this.open.add(held);
        appendTo(this.#byItem, sighting.item, held);
      }
      for (const { sighting } of busy) fate.set(sighting, "busy");
      for (const { sighting } of seen) fate.set(sighting, "already_seen");
    }
    return fate;
  }

  commit(items: readonly T[] | undefined): Promise<void> {
    return this.#inTurn(async () => {
      const picked = this.#pick(items);
      for (const commit of chunksOf(picked, this.#batchSize)) {
        await this.#step({ commit });
        for (const held of commit) {
          this.open.delete(held);
          this.#recorded.add(held.candidate.sighting);
        }
      }
      if (picked.length > 0) await this.#checker.upkeep(this.#awaitingUpkeep.splice(0));
      await this.#markToldStories();
    });
  }

  release(items: readonly T[] | undefined): Promise<void> {
    return this.#inTurn(async () => {
      for (const release of chunksOf(this.#pick(items), this.#batchSize)) {
        await this.#step({ release });
        for (const held of release) this.open.delete(held);
      }
    });
  }

  extend(lease?: string): Promise<void> {
    return this.#inTurn(async () => {
      const { holder } = this.#plan;
      const before = holder.duration;
      if (lease !== undefined) holder.duration = parseDuration(lease, "The lease");
      const startedAt = holder.consumer.setup.now();
      let lost = 0;
      try {
        for (const renew of chunksOf([...this.open], this.#batchSize)) {
          lost += (await this.#step({ renew })).lost.length;
        }
      } catch (error) {
        // The timer keeps its period, so the leases that it renews must keep their length.
        holder.duration = before;
        throw error;
      }
      if (holder.duration !== before) this.#resetTimer();
      if (lost > 0) throw leaseLost();
      this.#renewedAt = startedAt;
      for (const running of this.#running) running.unconfirmed = 0;
    });
  }

  async whileHeld<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const { consumer, duration } = this.#plan.holder;
    // The timer's first renewal is a period away, which is too late for leases that have aged since they were taken.
    if (consumer.setup.now() - this.#renewedAt >= renewalPeriod(duration)) await this.extend();
    const running = new Running();
    this.#running.add(running);
    if (this.#running.size === 1) this.#resetTimer();
    try {
      return await work(running.controller.signal);
    } finally {
      this.#running.delete(running);
      if (this.#running.size === 0) this.#resetTimer();
    }
  }

  /** The timer runs while there is work, at the period of the present lease. */
  #resetTimer(): void {
    this.#stopRenewing?.();
    if (this.#running.size === 0) return;
    const renew = (): void => {
      // One at a time: in an outage, queued renewals would each make the commit wait out another deadline.
      this.#renewal ??= this.extend()
        .catch((error) => {
          // After any other failure the leases may still stand, and the next renewal may get through.
          if (error.code === "lease_lost") for (const { controller } of this.#running) controller.abort(error);
        })
        .finally(() => {
          this.#renewal = undefined;
        });
    };
    this.#stopRenewing = keepRenewing(this.#plan.holder, () => this.#running, renew);
  }

  /** One call at a time: a renewal that overlapped a commit would find its lease gone. */
  #inTurn(call: () => Promise<void>): Promise<void> {
    const turn = this.#lastCall.then(call);
    this.#lastCall = turn.catch(() => {});
    return turn;
  }

  async #step(step: Step<T>): Promise<Outcome<T>> {
    const outcome = await this.#plan.holder.step(step);
    for (const sighting of outcome.added) this.#awaitingUpkeep.push(sighting);
    return outcome;
  }

  /** What is still open of these items, or of all. */
  #pick(items: readonly T[] | undefined): Held<T>[] {
    const picked = items?.flatMap((item) => {
      const held = this.#byItem.get(item);
      if (held) return held;
      throw new SeenError("invalid_item", "This item is not held by the claim. Pass items of its `new` and `updated`.");
    });
    return [...new Set(picked ?? this.open)].filter((held) => this.open.has(held));
  }

  async #markToldStories(): Promise<void> {
    const told = toldStories(this.#plan, this.#recorded)
      .map(({ sighting }) => sighting)
      .filter((sighting) => !this.#recorded.has(sighting));
    if (told.length === 0) return;
    await this.#checker.mark(told);
    for (const sighting of told) this.#recorded.add(sighting);
  }
}

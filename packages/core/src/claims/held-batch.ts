import { appendTo } from "../append-to.ts";
import { parseDuration } from "../duration.ts";
import { SeenError } from "../errors.ts";
import type { Sighting } from "../identity/sighting.ts";
import { chunksOf } from "../storage/entries.ts";
import type { Checker } from "../verdicts/checker.ts";
import type { Status } from "../verdicts/judge.ts";
import { leaseLost } from "./lease.ts";
import { type Plan, toldStories } from "./plan.ts";
import { keepRenewing, Running } from "./renewal.ts";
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
  #lastCall: Promise<unknown> = Promise.resolve();

  constructor(checker: Checker, plan: Plan<T>) {
    this.#checker = checker;
    this.#plan = plan;
    this.#batchSize = checker.consumer.store.batchSize;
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
      if (lease !== undefined) this.#plan.holder.duration = parseDuration(lease, "The lease");
      let lost = 0;
      for (const renew of chunksOf([...this.open], this.#batchSize)) lost += (await this.#step({ renew })).lost.length;
      if (lost > 0) throw leaseLost();
    });
  }

  async whileHeld<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const running = new Running();
    const renew = async (): Promise<void> => {
      try {
        await this.extend();
        running.unconfirmed = 0;
      } catch (error) {
        // After any other failure the lease may still stand, and the next renewal may get through.
        if (error instanceof SeenError && error.code === "lease_lost") running.controller.abort(error);
      }
    };
    const stopRenewing = keepRenewing(this.#plan.holder, () => [running], renew);
    try {
      return await work(running.controller.signal);
    } finally {
      stopRenewing();
    }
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

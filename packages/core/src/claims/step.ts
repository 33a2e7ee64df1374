import type { Consumer } from "../consumer.ts";
import type { Entry, Sighting } from "../identity/sighting.ts";
import type { Change, Snapshot } from "../store/backend.ts";
import type { Judge, Status } from "../verdicts/judge.ts";
import { formatLease, isHeld, type Lease, parseLease } from "./lease.ts";

/** A fresh item and the leases that would cover it. */
export interface Candidate<T> {
  readonly sighting: Sighting<T>;
  readonly names: readonly string[];
  /** The verdict of the batch's check. */
  readonly updated: boolean;
  /** Later items of the batch that are known through this one, and have a hash to adopt once it is recorded. */
  repeats?: Sighting[];
}

export interface Held<T> {
  readonly candidate: Candidate<T>;
  readonly status: "new" | "updated";
  readonly attempt: number;
  readonly lastSentAt: number;
}

/** Everything that one atomic update does for a holder, in this order. */
export interface Step<T> {
  readonly commit?: readonly Held<T>[];
  readonly release?: readonly Held<T>[];
  readonly renew?: readonly Held<T>[];
  /** Tried in order until `take` of them are held. */
  readonly offer?: readonly Candidate<T>[];
  readonly take?: number;
}

export interface Outcome<T> {
  readonly taken: Held<T>[];
  readonly busy: Candidate<T>[];
  readonly seen: Candidate<T>[];
  /** Not renewed: another run has taken them over. */
  readonly lost: Held<T>[];
  /** Recorded for the first time. */
  readonly added: Sighting[];
}

export const emptyOutcome = <T>(): Outcome<T> => ({ taken: [], busy: [], seen: [], lost: [], added: [] });

/** Who takes a step, and on what terms. */
export interface Owner {
  readonly consumer: Consumer;
  readonly id: string;
  readonly duration: number;
  /** At-most-once: the record is the claim, so nothing is left to commit, release or renew. */
  readonly recordFirst: boolean;
  /** How many held items each lease covers: two versions of an item share theirs. */
  readonly uses: ReadonlyMap<string, number>;
}

/** Decides one step on one snapshot. It changes nothing outside itself, as a store may ask again on another. */
export class StepDecision<T> {
  readonly outcome = emptyOutcome<T>();
  readonly #owner: Owner;
  readonly #now: number;
  readonly #judge: Judge;
  /** The queried leases, as this step has left them so far. */
  readonly #leases = new Map<string, Lease | undefined>();
  readonly #changedLeases = new Map<string, string | undefined>();
  /** How many of the items under each lease this step has committed or released. */
  readonly #finished = new Map<string, number>();
  readonly #add: Entry[] = [];

  constructor(owner: Owner, queried: readonly string[], snapshot: Snapshot) {
    this.#owner = owner;
    this.#now = snapshot.now ?? owner.consumer.setup.now();
    this.#judge = owner.consumer.judge(snapshot.fingerprints);
    // The leases of one step are mostly alike.
    let lease: Lease | undefined;
    for (const [at, text] of snapshot.leases.entries()) {
      if (!text) continue;
      if (text !== snapshot.leases[at - 1]) lease = parseLease(text);
      this.#leases.set(queried[at] as string, lease);
    }
  }

  decide({ commit, release, renew, offer, take }: Required<Step<T>>): Change | undefined {
    for (const held of commit) this.#commit(held);
    for (const held of release) this.#finish(held, "released");
    for (const held of renew) this.#renew(held);
    for (const candidate of offer) {
      if (this.outcome.taken.length >= take) break;
      this.#offer(candidate);
    }
    const add = this.#add;
    const leases = this.#changedLeases;
    return add.length > 0 || leases.size > 0 ? { add, leases } : undefined;
  }

  /** Records the item even if its lease was lost meanwhile: the action has happened. */
  #commit(held: Held<T>): void {
    const { sighting, repeats } = held.candidate;
    const { status, time } = this.#judge.verdict(sighting);
    if (time !== undefined) {
      this.#record(sighting, status, time);
      this.#judge.assume(sighting, time);
    }
    for (const entry of this.#judge.adopt(repeats)) this.#add.push(entry);
    this.#finish(held, "done");
  }

  #finish({ candidate }: Held<T>, how: "done" | "released"): void {
    for (const name of candidate.names) {
      const finished = (this.#finished.get(name) ?? 0) + 1;
      this.#finished.set(name, finished);
      const lease = this.#leases.get(name);
      // A late owner leaves its successor's lease alone.
      if (lease?.owner !== this.#owner.id || finished !== this.#owner.uses.get(name)) continue;
      this.#set(name, how === "done" ? undefined : { attempts: lease.attempts, expires: this.#now, owner: "" });
    }
  }

  #renew(held: Held<T>): void {
    const { names } = held.candidate;
    if (names.every((name) => this.#isOurs(name))) this.#hold(names, held.attempt);
    else this.outcome.lost.push(held);
  }

  #offer(candidate: Candidate<T>): void {
    const { sighting, names } = candidate;
    const judge = this.#judge;
    const { status: stored, time } = judge.verdict(sighting);
    // With a hash still to adopt nobody has recorded this version: what it updates is waiting in this batch.
    const status = stored === "already_seen" && candidate.updated ? "updated" : stored;
    if (status === "already_seen" || time === undefined) {
      this.outcome.seen.push(candidate);
      return;
    }
    if (names.some((name) => isHeld(this.#leases.get(name), this.#now) && !this.#isOurs(name))) {
      this.outcome.busy.push(candidate);
      return;
    }
    const counter = names[0] as string;
    const attempt = (this.#leases.get(counter)?.attempts ?? 0) + (this.#isOurs(counter) ? 0 : 1);
    this.outcome.taken.push({ candidate, status, attempt, lastSentAt: judge.lastSentAt(sighting) });
    judge.assume(sighting, time);
    const adopted = judge.adopt(candidate.repeats);
    if (this.#owner.recordFirst) {
      this.#record(sighting, status, time);
      for (const entry of adopted) this.#add.push(entry);
    } else this.#hold(names, attempt);
  }

  #record(sighting: Sighting, status: Status, time: number): void {
    this.#add.push(sighting.entry(time));
    if (status === "new") this.outcome.added.push(sighting);
  }

  #isOurs(name: string): boolean {
    return this.#leases.get(name)?.owner === this.#owner.id;
  }

  #hold(names: readonly string[], attempts: number): void {
    const lease = { attempts, expires: this.#now + this.#owner.duration, owner: this.#owner.id };
    for (const name of names) this.#set(name, lease);
  }

  #set(name: string, lease: Lease | undefined): void {
    this.#leases.set(name, lease);
    this.#changedLeases.set(name, lease && formatLease(lease));
  }
}

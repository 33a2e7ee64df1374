import type { Consumer } from "../consumer.ts";
import type { Entry, Sighting } from "../identity/sighting.ts";
import type { Change, Snapshot } from "../storage/backend.ts";
import { isRelative } from "../verdicts/same-item.ts";
import { formatLease, isHeld, type Lease, parseLease, RENEWALS_PER_LEASE } from "./lease.ts";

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

/** One owner's leases. All lease policy is here, inside the backend's atomic update. */
export class Holder<T> {
  duration: number;
  /** At-most-once: the record is the claim, so nothing is left to commit, release or renew. */
  readonly recordFirst: boolean;
  readonly #consumer: Consumer;
  readonly #owner = crypto.randomUUID().slice(-12);
  /** How many held items each lease covers: two versions of an item share theirs. */
  readonly #uses = new Map<string, number>();

  constructor(consumer: Consumer, duration: number, recordFirst: boolean) {
    this.#consumer = consumer;
    this.duration = duration;
    this.recordFirst = recordFirst;
  }

  get renewalPeriod(): number {
    return Math.min(this.duration / RENEWALS_PER_LEASE, 2 ** 31 - 1);
  }

  async step(step: Step<T>): Promise<Outcome<T>> {
    const { commit = [], release = [], renew = [] } = this.recordFirst ? {} : step;
    const { offer = [], take = 0 } = step;
    const judged = [...commit.map(({ candidate }) => candidate), ...offer];
    const names = new Set<string>();
    for (const candidate of judged) for (const name of candidate.names) names.add(name);
    for (const held of [...release, ...renew]) for (const name of held.candidate.names) names.add(name);

    let outcome: Outcome<T> = { taken: [], busy: [], seen: [], lost: [], added: [] };
    if (names.size === 0) return outcome;
    const queried = [...names];
    await this.#consumer.update(
      judged.flatMap(({ sighting, repeats }) => (repeats ? [sighting, ...repeats] : sighting)),
      queried,
      (snapshot) => {
        outcome = { taken: [], busy: [], seen: [], lost: [], added: [] };
        return this.#decide({ commit, release, renew, offer, take }, queried, snapshot, outcome);
      },
    );
    if (this.recordFirst) return outcome;
    for (const held of [...commit, ...release]) this.#count(this.#uses, held, -1);
    for (const held of outcome.taken) this.#count(this.#uses, held, 1);
    return outcome;
  }

  #count(counts: Map<string, number>, { candidate }: Held<T>, by: number): void {
    for (const name of candidate.names) {
      const count = (counts.get(name) ?? 0) + by;
      if (count === 0) counts.delete(name);
      else counts.set(name, count);
    }
  }

  #decide(step: Required<Step<T>>, names: string[], snapshot: Snapshot, outcome: Outcome<T>): Change | undefined {
    const owner = this.#owner;
    const now = snapshot.now ?? this.#consumer.setup.now();
    const expires = now + this.duration;
    const judge = this.#consumer.judge(snapshot.fingerprints);
    const current = new Map<string, Lease | undefined>();
    for (const [at, text] of snapshot.leases.entries()) if (text) current.set(names[at] as string, parseLease(text));
    const leases = new Map<string, string | undefined>();
    const add: Entry[] = [];
    const set = (name: string, lease: Lease | undefined): void => {
      current.set(name, lease);
      leases.set(name, lease && formatLease(lease));
    };
    const record = (sighting: Sighting, status: string, time: number): void => {
      add.push(sighting.entry(time));
      if (status === "new") outcome.added.push(sighting);
    };
    const finished = new Map<string, number>();
    const finish = (held: Held<T>, done: boolean): void => {
      this.#count(finished, held, 1);
      for (const name of held.candidate.names) {
        const lease = current.get(name);
        // A late owner leaves its successor's lease alone.
        if (lease?.owner !== owner || finished.get(name) !== this.#uses.get(name)) continue;
        set(name, done ? undefined : { attempts: lease.attempts, expires: now, owner: "" });
      }
    };

    for (const held of step.commit) {
      // Recorded even if the lease was lost meanwhile: the action has happened.
      const { sighting } = held.candidate;
      const { status, time } = judge.verdict(sighting);
      if (time !== undefined) {
        record(sighting, status, time);
        judge.assume(sighting, time);
      }
      for (const entry of judge.adopt(held.candidate.repeats)) add.push(entry);
      finish(held, true);
    }
    for (const held of step.release) finish(held, false);
    for (const held of step.renew) {
      const { names: covering } = held.candidate;
      if (covering.some((name) => current.get(name)?.owner !== owner)) outcome.lost.push(held);
      else for (const name of covering) set(name, { attempts: held.attempt, expires, owner });
    }
    for (const candidate of step.offer) {
      if (outcome.taken.length >= step.take) break;
      const { sighting, names: covering } = candidate;
      const { status: stored, time } = judge.verdict(sighting);
      // With a hash still to adopt nobody has recorded this version: what it updates is waiting in this batch.
      const status = stored === "already_seen" && candidate.updated ? "updated" : stored;
      const isOthers = (name: string): boolean => isHeld(current.get(name), now) && current.get(name)?.owner !== owner;
      if (status === "already_seen" || time === undefined) outcome.seen.push(candidate);
      else if (covering.some(isOthers)) outcome.busy.push(candidate);
      else {
        const counted = current.get(covering[0] as string);
        const attempt = (counted?.attempts ?? 0) + (counted?.owner === owner ? 0 : 1);
        outcome.taken.push({ candidate, status, attempt, lastSentAt: judge.lastSentAt(sighting) });
        judge.assume(sighting, time);
        const adopted = judge.adopt(candidate.repeats);
        if (this.recordFirst) {
          record(sighting, status, time);
          for (const entry of adopted) add.push(entry);
        } else for (const name of covering) set(name, { attempts: attempt, expires, owner });
      }
    }
    return add.length > 0 || leases.size > 0 ? { add, leases } : undefined;
  }

  /** Made of nothing but the item and its history, so every machine and every retry gives the same one. */
  idempotencyKey({ candidate: { sighting }, lastSentAt }: Held<T>): string {
    const { setup, policy } = this.#consumer;
    const { key, id } = sighting.identity;
    const parts = [
      setup.name,
      sighting.kind === "title" ? sighting.id : setup.scheme.canonical(key),
      sighting.id && id !== undefined ? setup.scheme.canonical(id) : sighting.shared ? sighting.title : "",
      sighting.kind === "id" || (sighting.kind === "url" && isRelative(key)) ? sighting.source : "",
      policy.updates === "ignore" ? "" : sighting.content,
      lastSentAt,
    ];
    return process.getBuiltinModule("node:crypto").hash("sha256", JSON.stringify(parts)).slice(0, 32);
  }
}

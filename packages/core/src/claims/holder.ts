import type { Consumer } from "../consumer.ts";
import type { Sighting } from "../identity/sighting.ts";
import { emptyOutcome, type Held, type Outcome, type Owner, type Step, StepDecision } from "./step.ts";

/** One owner's leases. Every change to them is a step, decided inside the backend's atomic update. */
export class Holder<T> implements Owner {
  readonly consumer: Consumer;
  readonly id = crypto.randomUUID().slice(-12);
  duration: number;
  readonly recordFirst: boolean;
  readonly uses = new Map<string, number>();

  constructor(consumer: Consumer, duration: number, recordFirst: boolean) {
    this.consumer = consumer;
    this.duration = duration;
    this.recordFirst = recordFirst;
  }

  async step(step: Step<T>): Promise<Outcome<T>> {
    const { commit = [], release = [], renew = [] } = this.recordFirst ? {} : step;
    const { offer = [], take = 0 } = step;
    const judged: Sighting[] = [];
    const names = new Set<string>();
    for (const candidate of [...commit.map((held) => held.candidate), ...offer]) {
      judged.push(candidate.sighting);
      for (const repeat of candidate.repeats ?? []) judged.push(repeat);
      for (const name of candidate.names) names.add(name);
    }
    for (const held of [...release, ...renew]) for (const name of held.candidate.names) names.add(name);

    let outcome = emptyOutcome<T>();
    if (names.size === 0) return outcome;
    const queried = [...names];
    await this.consumer.update(judged, queried, (snapshot) => {
      const decision = new StepDecision<T>(this, queried, snapshot);
      outcome = decision.outcome;
      return decision.decide({ commit, release, renew, offer, take });
    });
    if (this.recordFirst) return outcome;
    for (const held of [...commit, ...release]) this.#countUses(held, -1);
    for (const held of outcome.taken) this.#countUses(held, 1);
    return outcome;
  }

  #countUses({ candidate }: Held<T>, by: number): void {
    for (const name of candidate.names) {
      const count = (this.uses.get(name) ?? 0) + by;
      if (count === 0) this.uses.delete(name);
      else this.uses.set(name, count);
    }
  }
}

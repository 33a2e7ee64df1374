import type { Candidate } from "./step.ts";

interface Place<T> {
  readonly candidate: Candidate<T>;
  readonly position: number;
  /** Earlier items under the same lease that are not settled yet. */
  waitsFor: number;
  /** Passed over while it was waiting. */
  parked: boolean;
  readonly followers: Place<T>[];
}

const LONG_LIST = 1000;
const MAX_SCATTERS = 16;

/** Hands out candidates in order, holding back each until earlier versions of the same item are settled. */
export class WorkQueue<T> {
  #places: Place<T>[];
  readonly #placeOf = new Map<Candidate<T>, Place<T>>();
  #cursor = 0;
  #scatters = 0;
  #ready: Place<T>[] = [];

  constructor(candidates: readonly Candidate<T>[]) {
    const lastUnder = new Map<string, Place<T>>();
    this.#places = candidates.map((candidate, position) => {
      const place: Place<T> = { candidate, position, waitsFor: 0, parked: false, followers: [] };
      for (const name of candidate.names) {
        const before = lastUnder.get(name);
        lastUnder.set(name, place);
        if (before === undefined) continue;
        before.followers.push(place);
        this.#placeOf.set(before.candidate, before);
        place.waitsFor++;
      }
      return place;
    });
  }

  /** Whether some candidate must wait for another. */
  get hasChains(): boolean {
    return this.#placeOf.size > 0;
  }

  /** Takes out up to `count` candidates. Those not used must be put back. */
  take(count: number): Place<T>[] {
    while (this.#ready.length < count && this.#cursor < this.#places.length) {
      const place = this.#places[this.#cursor++] as Place<T>;
      if (place.waitsFor === 0) this.#ready.push(place);
      else place.parked = true;
    }
    return this.#ready.splice(0, count);
  }

  putBack(places: readonly Place<T>[]): void {
    if (places.length > 0) this.#ready = [...places, ...this.#ready].sort((a, b) => a.position - b.position);
  }

  /**
   * Goes on from a random place, and comes round to the rest later. Workers with one long list would otherwise all
   * fight over its head. A short list keeps its order.
   */
  scatter(): void {
    const left = this.#places.length - this.#cursor;
    // Each costs a pass over the list, so a few must do.
    if (left < LONG_LIST || this.#scatters++ >= MAX_SCATTERS) return;
    const from = this.#cursor + Math.floor(Math.random() * left);
    this.#places = [...this.#places.slice(from), ...this.#ready, ...this.#places.slice(this.#cursor, from)];
    this.#cursor = 0;
    this.#ready = [];
  }

  settle(candidate: Candidate<T>): void {
    const followers = this.#placeOf.get(candidate)?.followers ?? [];
    this.putBack(followers.filter((follower) => --follower.waitsFor === 0 && follower.parked));
  }
}

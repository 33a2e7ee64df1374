import type { Change, Query, Snapshot } from "@seen/core";

/** The server's clock is carried forward for this long before it is read again. */
const CLOCK_LIFETIME = 500;
const MAX_OWN_LEASES = 10_000;

/**
 * Saves a claim its read. A run that is alone with new items finds no fingerprint and no lease but its own, so that
 * is guessed; the write checks the guess as it would check a read.
 */
export class Forecast {
  readonly #own = new Map<string, string>();
  /** Set while the last update would have been guessed rightly. */
  #basis: { header: string | undefined; clockOffset: number; until: number } | undefined;
  #guess: { snapshot: Snapshot; until: number } | undefined;

  take({ leases = [] }: Query): Snapshot | undefined {
    const basis = this.#basis;
    // A guess that fails in any way is not learned from, so the next update reads.
    this.#basis = undefined;
    if (!basis || leases.length === 0 || performance.now() > basis.until) return undefined;
    const now = Math.floor(performance.now() + basis.clockOffset);
    const snapshot = { header: basis.header, fingerprints: "", leases: leases.map((name) => this.#own.get(name)), now };
    this.#guess = { snapshot, until: basis.until };
    return snapshot;
  }

  /** After a write that was applied. `madeAt` is when its snapshot was in hand. */
  learn({ leases = [] }: Query, snapshot: Snapshot, change: Change, madeAt: number): void {
    const isAsGuessed =
      snapshot.fingerprints === "" && leases.every((name, at) => snapshot.leases[at] === this.#own.get(name));
    if (this.#own.size > MAX_OWN_LEASES) this.#own.clear();
    for (const [name, lease] of change.leases ?? []) {
      if (lease === undefined) this.#own.delete(name);
      else this.#own.set(name, lease);
    }
    if (!isAsGuessed || snapshot.now === undefined) return;
    const until = snapshot === this.#guess?.snapshot ? this.#guess.until : madeAt + CLOCK_LIFETIME;
    this.#basis = { header: change.header ?? snapshot.header, clockOffset: snapshot.now - madeAt, until };
  }
}

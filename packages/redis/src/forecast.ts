import type { Change, Query, Snapshot } from "@seen/core/backend";

/** The server's clock is carried forward for this long after it was asked for, which also bounds how far it lags. */
const CLOCK_LIFETIME = 500;
const MAX_OWN_LEASES = 10_000;

/**
 * Saves a claim its read. A run that is alone with new items finds no fingerprint and no lease but its own, so that
 * is guessed; the write checks the guess as it would check a read.
 */
export class Forecast {
  readonly #own = new Map<string, string>();
  #clock = { offset: 0, until: 0 };
  /** Set while the last update would have been guessed rightly. */
  #basis: { header: string | undefined } | undefined;

  guess({ leases = [] }: Query): Snapshot | undefined {
    const basis = this.#basis;
    if (!basis || leases.length === 0) return undefined;
    const local = performance.now();
    if (local > this.#clock.until) return undefined;
    const now = Math.floor(local + this.#clock.offset);
    return { header: basis.header, fingerprints: "", leases: leases.map((name) => this.#own.get(name)), now };
  }

  /** A guess was wrong or could not be tested, so the next update reads. */
  doubt(): void {
    this.#basis = undefined;
  }

  /** Only from the server's reply, never from a guess: each guess rounds down, and the losses would add up. */
  setClock(now: number, askedAt: number): void {
    this.#clock = { offset: now - performance.now(), until: askedAt + CLOCK_LIFETIME };
  }

  /** After a write that was applied. */
  learn({ leases = [] }: Query, snapshot: Snapshot, change: Change): void {
    const isAsGuessed =
      snapshot.fingerprints === "" && leases.every((name, at) => snapshot.leases[at] === this.#own.get(name));
    if (this.#own.size > MAX_OWN_LEASES) this.#own.clear();
    for (const [name, lease] of change.leases ?? []) {
      if (lease === undefined) this.#own.delete(name);
      else this.#own.set(name, lease);
    }
    this.#basis = isAsGuessed && leases.length > 0 ? { header: change.header ?? snapshot.header } : undefined;
  }
}

import { crc32 } from "node:zlib";
import { type Fingerprint, FingerprintIndex } from "@seen/core/backend";

const SIEVE_BITS = 24;

/**
 * Fills an index with each fingerprint once. A sieve shows that most are new, and those go in together: asking the
 * index about each would be a third of a small store's first check.
 */
export class Distinct {
  readonly #index = new FingerprintIndex();
  readonly #sieve = new Uint8Array(2 ** (SIEVE_BITS - 3));
  #waiting = "";

  /** Whether it was missing. */
  add(fingerprint: Fingerprint): boolean {
    const hash = crc32(fingerprint) >>> (32 - SIEVE_BITS);
    const [byte, bit] = [this.#sieve[hash >> 3] as number, 1 << (hash & 7)];
    if (byte & bit) return this.index().addIfMissing(fingerprint);
    this.#sieve[hash >> 3] = byte | bit;
    this.#waiting += fingerprint;
    return true;
  }

  index(): FingerprintIndex {
    this.#index.add(this.#waiting);
    this.#waiting = "";
    return this.#index;
  }
}

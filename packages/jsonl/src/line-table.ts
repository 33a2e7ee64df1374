import { crc32 } from "node:zlib";
import type { Fingerprint } from "@seen/core/backend";
import type { Span } from "./read-files.ts";

const NO_RECORD = 0;
const SIEVE_SIZE = 1 << 10;

const hashOf = (fingerprint: Fingerprint): number => crc32(fingerprint) || 1;

/** For each line of the records file, a hash of its fingerprint and its length: enough to find a record unread. */
export class LineTable {
  #pairs = new Uint32Array(256);
  #used = 0;

  get size(): number {
    return this.#used / 2;
  }

  #reserve(more: number): void {
    if (this.#used + more <= this.#pairs.length) return;
    const pairs = new Uint32Array(Math.ceil((this.#used + more) * 1.5));
    pairs.set(this.#pairs);
    this.#pairs = pairs;
  }

  add(fingerprint: Fingerprint | undefined, length: number): void {
    this.#reserve(2);
    this.#pairs[this.#used++] = fingerprint === undefined ? NO_RECORD : hashOf(fingerprint);
    this.#pairs[this.#used++] = length;
  }

  /** The lines that may hold these records, in order. */
  find(fingerprints: Iterable<Fingerprint>): Span[] {
    const hashes = new Set(Array.from(fingerprints, hashOf));
    // Spares most lines the look-up in the set.
    const sieve = new Uint8Array(SIEVE_SIZE);
    for (const hash of hashes) sieve[hash & (SIEVE_SIZE - 1)] = 1;
    const pairs = this.#pairs;
    const spans: Span[] = [];
    for (let at = 0, start = 0; at < this.#used; at += 2) {
      const hash = pairs[at] as number;
      const length = pairs[at + 1] as number;
      if (sieve[hash & (SIEVE_SIZE - 1)] && hashes.has(hash)) spans.push({ start, length });
      start += length;
    }
    return spans;
  }

  /** Drops the lines that start at these offsets. */
  drop(starts: ReadonlySet<number>): void {
    const used = this.#used;
    this.#used = 0;
    for (let at = 0, start = 0; at < used; at += 2) {
      const length = this.#pairs[at + 1] as number;
      if (!starts.has(start)) {
        this.#pairs[this.#used++] = this.#pairs[at] as number;
        this.#pairs[this.#used++] = length;
      }
      start += length;
    }
  }

  /** From the `first`th line on. */
  toBuffer(first: number): Buffer {
    return Buffer.from(this.#pairs.buffer).subarray(first * 8, this.#used * 4);
  }

  addBuffer(bytes: Buffer): void {
    this.#reserve(bytes.length / 4);
    bytes.copy(Buffer.from(this.#pairs.buffer), this.#used * 4);
    this.#used += bytes.length / 4;
  }
}

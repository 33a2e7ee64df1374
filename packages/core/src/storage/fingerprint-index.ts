import { type Fingerprint, SLOT_LENGTH, FINGERPRINT_LENGTH as WIDTH } from "../identity/fingerprint.ts";

const NO_SLOT = 0x2e2e2e2e;
const SPREAD = 0x9e3779b1;

/** Four characters as the number that a DataView reads from their bytes. */
function wordOf(text: string, at: number): number {
  return (
    (text.charCodeAt(at) << 24) |
    (text.charCodeAt(at + 1) << 16) |
    (text.charCodeAt(at + 2) << 8) |
    text.charCodeAt(at + 3)
  );
}

/** A chained hash table of numbers from 1 up. */
class Chains {
  readonly next: Int32Array;
  readonly #heads: Int32Array;
  readonly #shift: number;

  constructor(capacity: number) {
    this.#shift = Math.clz32(capacity >> 1);
    this.#heads = new Int32Array(2 ** (32 - this.#shift));
    this.next = new Int32Array(capacity + 1);
  }

  first(hash: number): number {
    return this.#heads[Math.imul(hash, SPREAD) >>> this.#shift] as number;
  }

  add(hash: number, link: number): void {
    const bucket = Math.imul(hash, SPREAD) >>> this.#shift;
    this.next[link] = this.#heads[bucket] as number;
    this.#heads[bucket] = link;
  }
}

/**
 * Fingerprints by slot, in memory. They lie side by side in one buffer, because a Map of strings takes three
 * times the memory and far longer to fill from a file. Each of its two tables is filled when first asked.
 */
export class FingerprintIndex {
  #bytes = Buffer.alloc(0);
  #view = new DataView(this.#bytes.buffer);
  #size = 0;
  /** Link 2n + 1 is fingerprint n's key, and 2n + 2 its id. */
  #bySlot: { chains: Chains; filled: number } | undefined;
  /** Link n + 1 is fingerprint n. A slot can hold thousands, so `has` cannot go by slot. */
  #byWhole: { chains: Chains; filled: number } | undefined;

  get size(): number {
    return this.#size;
  }

  /** Adds joined fingerprints, without looking for repeats. */
  add(joined: string | Uint8Array): void {
    const used = this.#size * WIDTH;
    this.#size += joined.length / WIDTH;
    if (this.#size * WIDTH > this.#bytes.length) {
      const bytes = Buffer.allocUnsafeSlow((Math.ceil(this.#size * 1.5) + 64) * WIDTH);
      this.#bytes.copy(bytes, 0, 0, used);
      this.#bytes = bytes;
      this.#view = new DataView(bytes.buffer);
      this.#bySlot = undefined;
      this.#byWhole = undefined;
    }
    if (typeof joined === "string") this.#bytes.write(joined, used, "latin1");
    else this.#bytes.set(joined, used);
  }

  /** Every fingerprint under these slots, joined. */
  find(slots: readonly string[]): string {
    if (this.#size === 0) return "";
    const view = this.#view;
    this.#bySlot ??= { chains: new Chains((2 * this.#bytes.length) / WIDTH), filled: 0 };
    const { chains, filled } = this.#bySlot;
    for (let n = filled; n < this.#size; n++) {
      const key = view.getInt32(n * WIDTH);
      const id = view.getInt32(n * WIDTH + SLOT_LENGTH);
      if (key !== NO_SLOT) chains.add(key, 2 * n + 1);
      if (id !== NO_SLOT) chains.add(id, 2 * n + 2);
    }
    this.#bySlot.filled = this.#size;

    let found = "";
    for (const slot of slots) {
      const word = wordOf(slot, 0);
      for (let link = chains.first(word); link; link = chains.next[link] as number) {
        const start = ((link - 1) >> 1) * WIDTH;
        const offset = link & 1 ? 0 : SLOT_LENGTH;
        if (view.getInt32(start + offset) !== word) continue;
        const fingerprint = this.#bytes.toString("latin1", start, start + WIDTH);
        if (fingerprint.startsWith(slot, offset)) found += fingerprint;
      }
    }
    return found;
  }

  has(fingerprint: Fingerprint): boolean {
    if (this.#size === 0) return false;
    const view = this.#view;
    this.#byWhole ??= { chains: new Chains(this.#bytes.length / WIDTH), filled: 0 };
    const { chains, filled } = this.#byWhole;
    for (let n = filled; n < this.#size; n++) {
      let hash = 0;
      for (let at = 0; at < WIDTH; at += 4) hash = Math.imul(hash, 131) + view.getInt32(n * WIDTH + at);
      chains.add(hash, n + 1);
    }
    this.#byWhole.filled = this.#size;

    let hash = 0;
    for (let at = 0; at < WIDTH; at += 4) hash = Math.imul(hash, 131) + wordOf(fingerprint, at);
    for (let link = chains.first(hash); link; link = chains.next[link] as number) {
      let at = 0;
      while (at < WIDTH && view.getInt32((link - 1) * WIDTH + at) === wordOf(fingerprint, at)) at += 4;
      if (at === WIDTH) return true;
    }
    return false;
  }

  /** Whether it was missing. */
  addIfMissing(fingerprint: Fingerprint): boolean {
    if (this.has(fingerprint)) return false;
    this.add(fingerprint);
    return true;
  }

  /** The fingerprints from the `start`th on, in the order added. */
  slice(start = 0): Buffer {
    return this.#bytes.subarray(start * WIDTH, this.#size * WIDTH);
  }
}

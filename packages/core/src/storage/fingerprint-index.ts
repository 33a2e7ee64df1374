import { type Fingerprint, SLOT_LENGTH, FINGERPRINT_LENGTH as WIDTH } from "../identity/fingerprint.ts";

const NO_SLOT = 0x2e2e2e2e;
const SPREAD = 0x9e3779b1;
const PAGE_BITS = 12;
const PER_PAGE = 1 << PAGE_BITS;

/** Where fingerprint n starts in its page. */
const startOf = (n: number): number => (n & (PER_PAGE - 1)) * WIDTH;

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
  /** How many fingerprints it covers. */
  filled = 0;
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
 * Fingerprints by slot, in memory. They lie side by side in buffers, because a Map of strings takes three times the
 * memory and far longer to fill from a file; in pages, because growing one buffer would hold them all twice.
 * Each of its two tables is filled when first asked.
 */
export class FingerprintIndex {
  readonly #pages: Buffer[] = [];
  readonly #views: DataView[] = [];
  #size = 0;
  /** How many fingerprints the tables have room for. */
  #capacity = 0;
  /** Link 2n + 1 is fingerprint n's key, and 2n + 2 its id. */
  #bySlot: Chains | undefined;
  /** Link n + 1 is fingerprint n. A slot can hold thousands, so `has` cannot go by slot. */
  #byWhole: Chains | undefined;

  get size(): number {
    return this.#size;
  }

  /** Adds joined fingerprints, without looking for repeats. */
  add(joined: string | Uint8Array): void {
    for (let at = 0; at < joined.length; ) {
      const start = startOf(this.#size);
      if (start === 0) {
        const page = Buffer.allocUnsafeSlow(PER_PAGE * WIDTH);
        this.#pages.push(page);
        this.#views.push(new DataView(page.buffer));
      }
      const page = this.#pages.at(-1) as Buffer;
      const end = Math.min(at + page.length - start, joined.length);
      if (typeof joined === "string") page.write(joined.slice(at, end), start, "latin1");
      else page.set(joined.subarray(at, end), start);
      this.#size += (end - at) / WIDTH;
      at = end;
    }
    if (this.#size <= this.#capacity) return;
    this.#capacity = Math.ceil(this.#size * 1.5) + 64;
    this.#bySlot = undefined;
    this.#byWhole = undefined;
  }

  /** Every fingerprint under these slots, joined. */
  find(slots: readonly string[]): string {
    if (this.#size === 0) return "";
    this.#bySlot ??= new Chains(2 * this.#capacity);
    const chains = this.#bySlot;
    for (let n = chains.filled; n < this.#size; n++) {
      const key = this.#word(n, 0);
      const id = this.#word(n, SLOT_LENGTH);
      if (key !== NO_SLOT) chains.add(key, 2 * n + 1);
      if (id !== NO_SLOT) chains.add(id, 2 * n + 2);
    }
    chains.filled = this.#size;

    let found = "";
    for (const slot of slots) {
      const word = wordOf(slot, 0);
      for (let link = chains.first(word); link; link = chains.next[link] as number) {
        const n = (link - 1) >> 1;
        const offset = link & 1 ? 0 : SLOT_LENGTH;
        if (this.#word(n, offset) !== word) continue;
        const fingerprint = (this.#pages[n >> PAGE_BITS] as Buffer).toString("latin1", startOf(n), startOf(n) + WIDTH);
        if (fingerprint.startsWith(slot, offset)) found += fingerprint;
      }
    }
    return found;
  }

  has(fingerprint: Fingerprint): boolean {
    if (this.#size === 0) return false;
    this.#byWhole ??= new Chains(this.#capacity);
    const chains = this.#byWhole;
    for (let n = chains.filled; n < this.#size; n++) {
      let hash = 0;
      for (let at = 0; at < WIDTH; at += 4) hash = Math.imul(hash, 131) + this.#word(n, at);
      chains.add(hash, n + 1);
    }
    chains.filled = this.#size;

    let hash = 0;
    for (let at = 0; at < WIDTH; at += 4) hash = Math.imul(hash, 131) + wordOf(fingerprint, at);
    for (let link = chains.first(hash); link; link = chains.next[link] as number) {
      let at = 0;
      while (at < WIDTH && this.#word(link - 1, at) === wordOf(fingerprint, at)) at += 4;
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

  /** The fingerprints from the `start`th on, in the order added, in several parts. */
  slice(start = 0): Buffer[] {
    const parts: Buffer[] = [];
    for (let n = start; n < this.#size; n += (parts.at(-1) as Buffer).length / WIDTH) {
      parts.push((this.#pages[n >> PAGE_BITS] as Buffer).subarray(startOf(n), startOf(n) + (this.#size - n) * WIDTH));
    }
    return parts;
  }

  #word(n: number, offset: number): number {
    return (this.#views[n >> PAGE_BITS] as DataView).getInt32(startOf(n) + offset);
  }
}

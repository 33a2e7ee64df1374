import { type Fingerprint, SLOT_LENGTH, slotsOf, FINGERPRINT_LENGTH as WIDTH } from "../identity/fingerprint.ts";

const ABSENT = ".".charCodeAt(0);

/**
 * Fingerprints by slot, in memory. They lie side by side in one buffer, because a Map of strings takes three
 * times the memory and far longer to fill from a file.
 */
export class FingerprintIndex {
  #bytes = Buffer.alloc(0);
  #size = 0;
  /** Chains of links. Link 2n + 1 is fingerprint n's key and 2n + 2 its id; 0 ends a chain. */
  #heads = new Int32Array(1);
  #next = new Int32Array(1);

  get size(): number {
    return this.#size;
  }

  /** Adds joined fingerprints, without looking for repeats. */
  add(joined: string | Uint8Array): void {
    const from = this.#size;
    this.#size += joined.length / WIDTH;
    const outgrown = this.#size * WIDTH > this.#bytes.length;
    if (outgrown) {
      const capacity = Math.ceil(this.#size * 1.5) + 64;
      const bytes = Buffer.allocUnsafeSlow(capacity * WIDTH);
      this.#bytes.copy(bytes, 0, 0, from * WIDTH);
      this.#bytes = bytes;
      this.#heads = new Int32Array(2 ** Math.ceil(Math.log2(capacity)));
      this.#next = new Int32Array(2 * capacity + 1);
    }
    if (typeof joined === "string") this.#bytes.write(joined, from * WIDTH, "latin1");
    else this.#bytes.set(joined, from * WIDTH);
    this.#link(outgrown ? 0 : from);
  }

  #link(from: number): void {
    const bytes = this.#bytes;
    const heads = this.#heads;
    const next = this.#next;
    for (let link = 2 * from + 1; link <= 2 * this.#size; link++) {
      const at = offsetOf(link);
      if (bytes[at] === ABSENT) continue;
      let hash = 0;
      for (let digit = 0; digit < 5; digit++) hash = (Math.imul(hash, 67) + (bytes[at + digit] as number)) | 0;
      const bucket = hash & (heads.length - 1);
      next[link] = heads[bucket] as number;
      heads[bucket] = link;
    }
  }

  /** Every fingerprint under these slots, joined. */
  find(slots: readonly string[]): string {
    const bytes = this.#bytes;
    let found = "";
    for (const slot of slots) {
      for (let link = this.#chainOf(slot); link; link = this.#next[link] as number) {
        const at = offsetOf(link);
        let same = 0;
        while (same < SLOT_LENGTH && bytes[at + same] === slot.charCodeAt(same)) same++;
        const start = ((link - 1) >> 1) * WIDTH;
        if (same === SLOT_LENGTH) found += bytes.toString("latin1", start, start + WIDTH);
      }
    }
    return found;
  }

  has(fingerprint: Fingerprint): boolean {
    const bytes = this.#bytes;
    for (let link = this.#chainOf(slotsOf(fingerprint).at(-1) as string); link; link = this.#next[link] as number) {
      // From the end, where the versions of one item differ.
      const start = ((link - 1) >> 1) * WIDTH;
      let at = WIDTH - 1;
      while (at >= 0 && bytes[start + at] === fingerprint.charCodeAt(at)) at--;
      if (at < 0) return true;
    }
    return false;
  }

  #chainOf(slot: string): number {
    let hash = 0;
    for (let digit = 0; digit < 5; digit++) hash = (Math.imul(hash, 67) + slot.charCodeAt(digit)) | 0;
    return this.#heads[hash & (this.#heads.length - 1)] as number;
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

const offsetOf = (link: number): number => ((link - 1) >> 1) * WIDTH + (link & 1 ? 0 : SLOT_LENGTH);

import { pack, splitFingerprints, unpack } from "../identity/fingerprint.ts";
import type { Sighting } from "../identity/sighting.ts";
import { FingerprintIndex } from "../store/fingerprint-index.ts";
import type { Checked } from "./checked.ts";
import { differ, flagShared } from "./shared-urls.ts";

/** What the earlier parts of one long batch have surfaced. */
export class Carry {
  /** New and updated items so far, for `maxNew`. */
  fresh = 0;
  readonly #surfaced = new FingerprintIndex();
  /** Packed only when another part follows, so a batch of one part pays nothing. */
  #last: readonly Checked[] = [];

  remember(part: readonly Checked[]): void {
    this.#last = part;
  }

  /** The fingerprints from earlier parts that concern these items. A URL can turn out shared only now. */
  fingerprintsFor(items: readonly Sighting[]): string {
    const packed = this.#last.map(({ sighting, time }) => (time === undefined ? "" : pack(sighting.version(time))));
    const earlier = this.#surfaced;
    earlier.add(packed.join(""));
    this.#last = [];
    if (earlier.size === 0) return "";

    const asked = new Set<string>();
    let carried = "";
    for (const item of items) {
      if (item.kind === "url" && !item.shared && !asked.has(item.key)) {
        const listings = splitFingerprints(earlier.find([item.key])).map((fingerprint) => unpack(fingerprint));
        if (listings.some((other) => other.key === item.key && other.source === item.source && differ(item, other))) {
          flagShared(item);
        }
      }
      const slots = item.slots().filter((slot) => !asked.has(slot) && asked.add(slot));
      carried += earlier.find(slots);
    }
    return carried;
  }
}

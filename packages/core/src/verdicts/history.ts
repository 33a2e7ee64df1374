import { appendTo } from "../append-to.ts";
import { FINGERPRINT_LENGTH, unpack, type Version } from "../identity/fingerprint.ts";
import type { Sighting } from "../identity/sighting.ts";
import { isSameItem } from "./same-item.ts";

type Part = "content" | "title";

/** Ties in time fall to the content, so that the order in which a backend returns versions never matters. */
const byTime = (a: Version, b: Version): number => a.time - b.time || (a.content < b.content ? -1 : 1);
const NONE: readonly Version[] = [];
const SHORT = 16;

/** The versions under one slot, oldest first. A long list is narrowed by a part, to keep batches linear. */
class Slot {
  readonly #versions: Version[] = [];
  #sorted = true;
  #parts: Map<Part, { indexed: number; lists: Map<string, Version[]> }> | undefined = undefined;

  add(version: Version): void {
    const last = this.#versions[this.#versions.length - 1];
    if (last !== undefined && last.time >= version.time) this.#sorted = false;
    this.#versions.push(version);
  }

  /** At least those versions whose `part` is `value`. */
  candidates(part?: Part, value = ""): readonly Version[] {
    const versions = this.#versions;
    if (!this.#sorted && !this.#parts) {
      versions.sort(byTime);
      this.#sorted = true;
    }
    if (part === undefined || versions.length <= SHORT) return versions;
    this.#parts ??= new Map();
    const index = this.#parts.get(part) ?? { indexed: 0, lists: new Map<string, Version[]>() };
    this.#parts.set(part, index);
    for (; index.indexed < versions.length; index.indexed++) {
      const version = versions[index.indexed] as Version;
      appendTo(index.lists, version[part], version);
    }
    return index.lists.get(value) ?? NONE;
  }
}

class Shelf {
  readonly slots = new Map<string, Slot>();

  add(version: Version): void {
    if (version.key) this.#file(version.key, version);
    if (version.id && version.id !== version.key) this.#file(version.id, version);
  }

  #file(name: string, version: Version): void {
    let slot = this.slots.get(name);
    if (slot === undefined) {
      slot = new Slot();
      this.slots.set(name, slot);
    }
    slot.add(version);
  }

  last(
    item: Sighting,
    slots: readonly string[],
    test?: (version: Version) => boolean,
    part?: Part,
  ): Version | undefined {
    let found: Version | undefined;
    const narrowed = part ?? (item.shared && !item.id && !item.aliases ? "title" : undefined);
    for (const name of slots) {
      const versions = this.slots.get(name)?.candidates(narrowed, narrowed && item[narrowed]) ?? NONE;
      for (let at = versions.length - 1; at >= 0; at--) {
        const version = versions[at] as Version;
        if ((part && version[part] !== item[part]) || (test && !test(version)) || !isSameItem(item, version)) continue;
        if (found === undefined || byTime(version, found) > 0) found = version;
        break;
      }
    }
    return found;
  }
}

/** What a store holds under the slots of one batch, plus what the batch itself has surfaced so far. */
export class History {
  readonly versions = new Shelf();
  readonly tombstones = new Shelf();

  constructor(fingerprints: string) {
    let previous = "";
    for (let at = 0; at < fingerprints.length; at += FINGERPRINT_LENGTH) {
      const fingerprint = fingerprints.slice(at, at + FINGERPRINT_LENGTH);
      // An item's key and id usually bring the same fingerprint twice.
      if (fingerprint !== previous) this.add(unpack(fingerprints, at));
      previous = fingerprint;
    }
  }

  add(version: Version): void {
    (version.forgotten ? this.tombstones : this.versions).add(version);
  }
}

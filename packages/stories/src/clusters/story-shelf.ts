import { isAdvisory } from "../guards/identifiers.ts";
import { anchorsOf, runsOf } from "../text/body-sketch.ts";
import { wordsOf } from "../text/headline.ts";
import { type Entry, sourceOf } from "./cluster-line.ts";

/** Bounds a look-up however many stories there are. What it cuts off can only cause a repeat. */
const MAX_VISITS = 10_000;
const MAX_CANDIDATES = 8;

/**
 * Stories filed by their title's words, advisory ids and runs of body text. A match must share some of these,
 * so candidates are found without vectors, and only candidates are ever embedded.
 */
export class StoryShelf {
  readonly #entries: Entry[] = [];
  readonly #slots = new Map<string, number>();
  readonly #postings = new Map<string, number[]>();
  readonly #laterItems = new Map<string, Entry[]>();
  readonly #sources = new Set<string>();
  readonly #replaced = new Set<number>();
  /** Scratch space for a look-up, all zero between two. */
  #weights = new Float32Array(0);

  /** Keeps a key's latest entry, whatever the order of arrival. */
  add(entry: Entry): void {
    const slot = this.#slots.get(entry.key);
    const known = slot === undefined ? undefined : this.#entries[slot];
    if (slot !== undefined && known) {
      if (entry.time < known.time) return;
      if (entry.time === known.time && (known.joined || !entry.joined)) {
        if (entry.vector && entry.headline === known.headline) this.#entries[slot] = { ...known, vector: entry.vector };
        return;
      }
      this.#replaced.add(slot);
    }
    const next = this.#entries.push(entry) - 1;
    this.#slots.set(entry.key, next);
    if (entry.joined?.first !== undefined) append(this.#laterItems, entry.joined.first, entry);
    else {
      this.#sources.add(sourceOf(entry));
      for (const term of termsOf(entry, anchorsOf)) append(this.#postings, term, next);
    }
  }

  laterItems(first: string): readonly Entry[] {
    return this.#laterItems.get(first) ?? [];
  }

  /** The first items of other sources' stories since `since` that share the rarest terms with this one. */
  candidates(item: Entry, since: number): Entry[] {
    const source = sourceOf(item);
    if (this.#sources.size === (this.#sources.has(source) ? 1 : 0)) return [];
    const best: { entry: Entry; weight: number }[] = [];
    for (const slot of this.#weigh(item)) {
      const weight = this.#weights[slot] ?? 0;
      this.#weights[slot] = 0;
      if (weight <= (best[MAX_CANDIDATES - 1]?.weight ?? 0)) continue;
      const entry = this.#entries[slot];
      if (!entry || entry.time < since || entry.key === item.key || sourceOf(entry) === source) continue;
      if (this.#replaced.has(slot)) continue;
      best.splice(best.findLastIndex((other) => other.weight >= weight) + 1, 0, { entry, weight });
      best.length = Math.min(best.length, MAX_CANDIDATES);
    }
    return best.map(({ entry }) => entry);
  }

  /** Adds up each story's shared terms, rarest term and newest story first, and returns the slots touched. */
  #weigh(item: Entry): number[] {
    const size = this.#entries.length;
    if (this.#weights.length < size) this.#weights = new Float32Array(size * 2);
    const weights = this.#weights;
    const lists = [...termsOf(item, runsOf)].map((term) => this.#postings.get(term)).filter((list) => !!list);
    const touched: number[] = [];
    let visits = MAX_VISITS;
    for (const list of lists.sort((a, b) => a.length - b.length)) {
      const rarity = Math.log(1 + size / list.length);
      for (let at = list.length - 1; at >= 0 && visits > 0; at--, visits--) {
        const slot = list[at] ?? 0;
        const weight = weights[slot] ?? 0;
        if (weight === 0) touched.push(slot);
        weights[slot] = weight + rarity;
      }
    }
    return touched;
  }
}

function termsOf(entry: Entry, bodyTerms: (sketch: string) => string[]): Set<string> {
  const terms = new Set(entry.sketch ? bodyTerms(entry.sketch) : []);
  for (const word of wordsOf(entry.headline)) terms.add(word.term);
  for (const id of entry.ids.own) if (isAdvisory(id)) terms.add(id);
  return terms;
}

function append<T>(lists: Map<string, T[]>, key: string, value: T): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

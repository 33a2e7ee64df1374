import { isAdvisory } from "../guards/identifiers.ts";
import type { Profile } from "../profile.ts";
import { wordsOf } from "../text/headline.ts";
import { type Entry, nameOf, sourceOf } from "./cluster-line.ts";

/** These bound a look-up however many stories there are. What they cut off can only cause a repeat. */
const MAX_VISITS = 10_000;
const MAX_NEIGHBOURS = 12;
const TITLE_WEIGHT = 2;
/** Unrelated stories imagined on the shelf, so that among the first few no word seems common. */
const PRIOR_STORIES = 100;

/** The first items of stories, filed by their words. A match must share some, so it is found without vectors. */
export class StoryShelf {
  readonly sources = new Set<string>();
  readonly #firsts: Entry[] = [];
  readonly #latest = new Map<string, Entry>();
  readonly #replaced = new Set<Entry>();
  readonly #postings = new Map<string, number[]>();
  readonly #laterItems = new Map<string, Entry[]>();

  get size(): number {
    return this.#firsts.length;
  }

  /** Keeps an item's latest entry, whatever the order of arrival. */
  add(entry: Entry): void {
    const known = this.#latest.get(nameOf(entry));
    if (known) {
      if (entry.time < known.time || (entry.time === known.time && (known.joined || !entry.joined))) return;
      this.#replaced.add(known);
    }
    this.#latest.set(nameOf(entry), entry);
    if (entry.joined?.first !== undefined) append(this.#laterItems, entry.joined.first, entry);
    else {
      const slot = this.#firsts.push(entry) - 1;
      this.sources.add(sourceOf(entry));
      for (const term of termsOf(entry).keys()) append(this.#postings, term, slot);
    }
  }

  laterItems({ key, source_id }: Entry): Entry[] {
    return (this.#laterItems.get(key) ?? []).filter(({ joined }) => (joined?.first_source ?? source_id) === source_id);
  }

  storiesWith(term: string): number {
    return this.#postings.get(term)?.length ?? 0;
  }

  /** The stories whose shared terms weigh most. Visits the rarest term and the newest story first. */
  closest(weights: ReadonlyMap<string, number>, eligible: (story: Entry) => boolean): Entry[] {
    const sums = new Map<number, number>();
    let visits = MAX_VISITS;
    for (const [term, weight] of [...weights].sort(([a], [b]) => this.storiesWith(a) - this.storiesWith(b))) {
      const slots = visits > 0 ? (this.#postings.get(term)?.slice(-visits) ?? []) : [];
      visits -= slots.length;
      for (const slot of slots) sums.set(slot, (sums.get(slot) ?? 0) + weight ** 2);
    }
    const best: { story: Entry; sum: number }[] = [];
    for (const [slot, sum] of sums) {
      if (sum <= (best[MAX_NEIGHBOURS - 1]?.sum ?? 0)) continue;
      const story = this.#firsts[slot];
      if (!story || this.#replaced.has(story) || !eligible(story)) continue;
      best.splice(best.findLastIndex((other) => other.sum >= sum) + 1, 0, { story, sum });
      best.length = Math.min(best.length, MAX_NEIGHBOURS);
    }
    return best.map(({ story }) => story);
  }
}

export interface Neighbour {
  readonly story: Entry;
  /** The TF-IDF cosine with the item. */
  readonly words: number;
}

/** Closest first. Only stories before the item make a word common, so later items never change its verdict. */
export function neighboursOf(
  item: Profile,
  shelves: readonly StoryShelf[],
  eligible: (story: Entry) => boolean,
): Neighbour[] {
  const terms = termsOf(item);
  const stories = shelves.reduce((sum, shelf) => sum + shelf.size, PRIOR_STORIES);
  const rarity = (term: string) =>
    Math.log(stories / shelves.reduce((sum, shelf) => sum + shelf.storiesWith(term), terms.has(term) ? 1 : 0));
  const weigh = (counts: Map<string, number>) => {
    const weights = Array.from(counts, ([term, count]) => [term, count * rarity(term)] as const);
    const length = Math.hypot(...weights.map(([, weight]) => weight));
    return new Map(weights.map(([term, weight]) => [term, weight / length]));
  };
  const own = weigh(terms);
  const cosineWith = (story: Entry) =>
    [...weigh(termsOf(story))].reduce((sum, [term, weight]) => sum + weight * (own.get(term) ?? 0), 0);
  return shelves
    .flatMap((shelf) => shelf.closest(own, eligible))
    .map((story) => ({ story, words: cosineWith(story) }))
    .sort((a, b) => b.words - a.words);
}

function termsOf({ headline, lead, ids }: Profile): Map<string, number> {
  const terms = new Map(wordsOf(lead).map(({ term }) => [term, 1]));
  for (const { term } of wordsOf(headline)) terms.set(term, TITLE_WEIGHT);
  for (const id of ids.own.filter(isAdvisory)) terms.set(id, TITLE_WEIGHT);
  return terms;
}

function append<T>(lists: Map<string, T[]>, key: string, value: T): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

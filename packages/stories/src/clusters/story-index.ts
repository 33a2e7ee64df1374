import type { StoryIndex, StoryIndexFactory, StoryIndexOptions, StoryItem, StoryMatch, StoryVerdict } from "@seen/core";
import { BoundedMap } from "../bounded-map.ts";
import { identifierConflict } from "../guards/identifiers.ts";
import { checkedThreshold, type Judgement, judge, type Pending, thresholdAtAge } from "../judge.ts";
import { cosine, type ModelOptions, TitleVectors } from "../model/title-vectors.ts";
import { profileOf } from "../profile.ts";
import { decodeVector, type Entry, encodeVector, formatLine, parseLine } from "./cluster-line.ts";
import { StoryShelf } from "./story-shelf.ts";

/** Candidates that a guard has refused can only give a hint, so few are worth embedding. */
const MAX_REFUSED = 2;

/** For `createTracker({ stories: storyIndex(), sameStory: true })`. Consumers share its cache of vectors. */
export function storyIndex(options: ModelOptions = {}): StoryIndexFactory {
  const vectors = new TitleVectors(options);
  return (settings) => new RecentStories(vectors, settings);
}

interface Outcome {
  readonly entry: Entry;
  readonly verdict: StoryVerdict;
  readonly candidates: readonly Entry[];
}

class RecentStories implements StoryIndex {
  readonly #stored = new StoryShelf();
  readonly #vectors: TitleVectors;
  readonly #threshold: number;
  readonly #within: number;
  /**
   * What `match` last held back. Such an item may be recorded before, or without, its story's first item. It was
   * never shown, so it must not become a first item itself and hide the one that was to be shown.
   */
  readonly #heldBack = new BoundedMap<string, StoryMatch>(50_000);

  constructor(vectors: TitleVectors, { threshold, within }: StoryIndexOptions) {
    this.#vectors = vectors;
    this.#threshold = checkedThreshold(threshold);
    this.#within = within;
  }

  load(lines: readonly string[]): void {
    const model = this.#vectors.storable ? this.#vectors.model : undefined;
    for (const line of lines) {
      const entry = parseLine(line, model);
      if (entry) this.#stored.add(entry);
    }
  }

  async match(items: readonly StoryItem[], now: number): Promise<StoryVerdict[]> {
    const outcomes = await this.#judgeBatch(items, now, false);
    for (const { entry, verdict } of outcomes) {
      if (verdict.same) this.#heldBack.set(entry.key, verdict.same);
      else this.#heldBack.delete(entry.key);
    }
    return outcomes.map(({ verdict }) => verdict);
  }

  async linesFor(items: readonly StoryItem[], now: number): Promise<string[]> {
    const outcomes = await this.#judgeBatch(items, now, true);
    const entries = new Map(outcomes.map(({ entry }) => [entry.key, this.#withVector(entry) ?? entry]));
    // Stories that were stored without a vector, and have needed one since, get a second line.
    for (const story of outcomes.flatMap(({ candidates }) => candidates)) {
      const filled = entries.has(story.key) ? undefined : this.#withVector(story);
      if (filled) entries.set(story.key, filled);
    }
    return [...entries.values()].map((entry) => formatLine(entry, this.#vectors.model));
  }

  async #judgeBatch(items: readonly StoryItem[], now: number, recording: boolean): Promise<Outcome[]> {
    const batch = new StoryShelf();
    const shelves = [this.#stored, batch];
    const seen_at = new Date(now).toISOString();
    const outcomes: Outcome[] = [];
    for (const item of items) {
      const { key, title, source_id } = item;
      let entry: Entry = { key, title, source_id, seen_at, time: now, ...profileOf(item) };
      // A first item without ids must not gather two advisories that rule each other out.
      const admits = (story: Entry) =>
        shelves.every((shelf) =>
          shelf.laterItems(story.key).every((later) => later.key === key || !identifierConflict(later.ids, entry.ids)),
        );
      const candidates = shelves.flatMap((shelf) => shelf.candidates(entry, now - this.#within)).filter(admits);
      const verdict = await this.#verdict(entry, candidates);
      const same = (recording ? this.#heldBack.get(key) : undefined) ?? verdict.same;
      if (same) entry = { ...entry, joined: { first: same.earlier.key, score: same.score, reason: same.reason } };
      batch.add(entry);
      outcomes.push({ entry, verdict, candidates });
    }
    return outcomes;
  }

  async #verdict(item: Entry, candidates: readonly Entry[]): Promise<StoryVerdict> {
    const judged: [Entry, Judgement][] = [];
    const pending: [Entry, Pending][] = [];
    let refused = 0;
    for (const story of candidates) {
      const judgement = judge(story, item, thresholdAtAge(this.#threshold, item.time - story.time));
      if (!("finish" in judgement)) judged.push([story, judgement]);
      else if (judgement.open || refused++ < MAX_REFUSED) pending.push([story, judgement]);
    }
    if (pending.length > 0 && !bestOf(judged, "same")) judged.push(...(await this.#finish(item, pending)));
    const same = bestOf(judged, "same");
    const related = bestOf(judged, "related");
    return same ? { same } : related ? { related } : {};
  }

  async #finish(item: Entry, pending: readonly [Entry, Pending][]): Promise<[Entry, Judgement][]> {
    const own = (await this.#vectors.of([item.headline])).get(item.headline);
    const stored = pending.map(([story]) => {
      const vector = decodeVector(story.vector ?? "");
      return vector.length === own?.length ? vector : undefined;
    });
    const fresh = await this.#vectors.of(pending.filter((_, at) => !stored[at]).map(([story]) => story.headline));
    return pending.map(([story, { finish }], at) => [
      story,
      finish(cosine(own, stored[at] ?? fresh.get(story.headline))),
    ]);
  }

  /** The entry with the vector that it lacked, if that has been computed. */
  #withVector(entry: Entry): Entry | undefined {
    const vector = this.#vectors.storable && !entry.vector && this.#vectors.cached(entry.headline);
    return vector ? { ...entry, vector: encodeVector(vector) } : undefined;
  }
}

function bestOf(judged: readonly [Entry, Judgement][], verdict: Judgement["verdict"]): StoryMatch | undefined {
  const [best] = judged
    .filter(([, judgement]) => judgement.verdict === verdict)
    .sort(([a, x], [b, y]) => y.score - x.score || a.time - b.time);
  if (!best) return undefined;
  const [{ key, title, source_id, seen_at }, { score, reason }] = best;
  return { earlier: { key, title, source_id, seen_at }, score, reason };
}

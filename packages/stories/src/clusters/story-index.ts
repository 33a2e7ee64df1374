import type { StoryIndex, StoryIndexFactory, StoryIndexOptions, StoryItem, StoryMatch, StoryVerdict } from "@seen/core";
import { LRUCache } from "lru-cache";
import { identifierConflict } from "../guards/identifiers.ts";
import {
  checkedThreshold,
  type Judgement,
  judge,
  type Pending,
  type Scoring,
  UNDATED_DAYS,
  WEIGHTS,
} from "../judge.ts";
import { cosine, type ModelOptions, TextVectors } from "../model/text-vectors.ts";
import { profileOf } from "../profile.ts";
import { decodeVector, type Entry, encodeVector, formatLine, nameOf, parseLine, sourceOf } from "./cluster-line.ts";
import { neighboursOf, StoryShelf } from "./story-shelf.ts";

const DAY = 86_400_000;

/** For `createTracker({ stories: storyIndex(), sameStory: true })`. Consumers share its cache of vectors. */
export function storyIndex(options: ModelOptions = {}): StoryIndexFactory {
  const vectors = new TextVectors(options);
  return (settings) => new RecentStories(vectors, settings);
}

interface Candidate extends Pending {
  readonly story: Entry;
}

interface Outcome {
  readonly entry: Entry;
  readonly verdict: StoryVerdict;
  readonly candidates: readonly Candidate[];
}

export class RecentStories implements StoryIndex {
  readonly #stored = new StoryShelf();
  /** In base64 by their text, and only of the model in use. */
  readonly #storedVectors = new Map<string, string>();
  readonly #vectors: TextVectors;
  readonly #scoring: Scoring;
  readonly #within: number;
  /**
   * What `match` last held back. Such an item may be recorded before, or without, its story's first item. It was
   * never shown, so it must not become a first item itself and hide the one that was to be shown.
   */
  readonly #heldBack = new LRUCache<string, StoryMatch>({ max: 50_000 });

  constructor(vectors: TextVectors, { threshold, within }: StoryIndexOptions, weights = WEIGHTS) {
    this.#vectors = vectors;
    this.#scoring = { ...weights, threshold: checkedThreshold(threshold) };
    this.#within = within;
  }

  load(lines: readonly string[]): void {
    for (const { entry, model, vectors } of lines.flatMap((line) => parseLine(line) ?? [])) {
      this.#stored.add(entry);
      if (!this.#vectors.storable || model !== this.#vectors.model) continue;
      for (const [text, vector] of vectors) if (vector) this.#storedVectors.set(text, vector);
    }
  }

  async match(items: readonly StoryItem[], now: number): Promise<StoryVerdict[]> {
    const outcomes = await this.#judgeBatch(items, now, false);
    for (const { entry, verdict } of outcomes) {
      if (verdict.same) this.#heldBack.set(nameOf(entry), verdict.same);
      else this.#heldBack.delete(nameOf(entry));
    }
    return outcomes.map(({ verdict }) => verdict);
  }

  async linesFor(items: readonly StoryItem[], now: number): Promise<string[]> {
    const outcomes = await this.#judgeBatch(items, now, true);
    const entries = new Map(outcomes.map(({ entry }) => [nameOf(entry), entry]));
    // Stories that were stored without a vector, and have needed one since, get a second line.
    for (const { story, texts } of outcomes.flatMap(({ candidates }) => candidates)) {
      const gained = !this.#storedVectors.has(texts[0]) && this.#vectorToStore(texts[0]);
      if (gained && !entries.has(nameOf(story))) entries.set(nameOf(story), story);
    }
    return [...entries.values()].map((entry) =>
      formatLine(entry, this.#vectors.model, (text) => this.#vectorToStore(text)),
    );
  }

  async #judgeBatch(items: readonly StoryItem[], now: number, recording: boolean): Promise<Outcome[]> {
    const batch = new StoryShelf();
    const seen_at = new Date(now).toISOString();
    const outcomes: Outcome[] = [];
    for (const item of items) {
      const { key, title, source_id } = item;
      const date = Number.isFinite(item.date) ? item.date : undefined;
      let entry: Entry = { key, title, source_id, seen_at, time: now, date, ...profileOf(item) };
      const candidates = this.#candidates(entry, [this.#stored, batch]);
      const verdict = await this.#verdict(candidates);
      const same = (recording ? (item.sameAs ?? this.#heldBack.get(nameOf(entry))) : undefined) ?? verdict.same;
      if (same) {
        const { earlier, score, reason } = same;
        entry = { ...entry, joined: { first: earlier.key, first_source: earlier.source_id, score, reason } };
      }
      batch.add(entry);
      outcomes.push({ entry, verdict, candidates });
    }
    return outcomes;
  }

  /** The stories of other sources that are worth the model's time. */
  #candidates(item: Entry, shelves: readonly StoryShelf[]): Candidate[] {
    const source = sourceOf(item);
    if (shelves.every(({ sources }) => sources.size === (sources.has(source) ? 1 : 0))) return [];
    const isRecent = (story: Entry) => Math.max(item.time - story.time, distance(story, item)) <= this.#within;
    // A first item without ids must not gather two advisories that rule each other out.
    const admits = (story: Entry) =>
      shelves.every((shelf) =>
        shelf
          .laterItems(story)
          .every((later) => nameOf(later) === nameOf(item) || !identifierConflict(later.ids, item.ids)),
      );

    // Its own key may be the item itself, come back by way of another source.
    const neighbours = neighboursOf(item, shelves, (story) => isRecent(story) && story.key !== item.key);
    return neighbours.flatMap(({ story, words }, rank) => {
      if (sourceOf(story) === source || !admits(story)) return [];
      const crowd = neighbours.filter((other) => other.story !== story)[1]?.words ?? 0;
      const dated = story.date !== undefined && item.date !== undefined;
      const days = Math.max(distance(story, item) / DAY, dated ? 0 : UNDATED_DAYS);
      const judgement = judge(story, item, { words, crowd, days }, this.#scoring);
      // One that cannot match can still give a hint, but only the closest is embedded for that.
      return "finish" in judgement && (judgement.open || rank === 0) ? [{ ...judgement, story }] : [];
    });
  }

  async #verdict(candidates: readonly Candidate[]): Promise<StoryVerdict> {
    const judged: [Entry, Judgement][] = [];
    for (const { story, texts, finish } of candidates) {
      const own = await this.#vectors.of(texts[1]);
      const stored = decodeVector(this.#storedVectors.get(texts[0]) ?? "");
      judged.push([
        story,
        finish(cosine(own, stored.length === own.length ? stored : await this.#vectors.of(texts[0]))),
      ]);
    }
    const same = bestOf(judged, "same");
    const related = bestOf(judged, "related");
    return same ? { same } : related ? { related } : {};
  }

  #vectorToStore(text: string): string | undefined {
    const vector = this.#vectors.storable && this.#vectors.cached(text);
    return vector ? encodeVector(vector) : this.#storedVectors.get(text);
  }
}

/** The time between two items. One without a date goes by when it was seen. */
function distance(a: Entry, b: Entry): number {
  return Math.abs((a.date ?? a.time) - (b.date ?? b.time));
}

function bestOf(judged: readonly [Entry, Judgement][], verdict: Judgement["verdict"]): StoryMatch | undefined {
  const [best] = judged
    .filter(([, judgement]) => judgement.verdict === verdict)
    .sort(([a, x], [b, y]) => y.score - x.score || a.time - b.time);
  if (!best) return undefined;
  const [{ key, title, source_id, seen_at }, { score, reason }] = best;
  return { earlier: { key, title, source_id, seen_at }, score, reason };
}

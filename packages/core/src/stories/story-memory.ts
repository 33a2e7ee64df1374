import type { Consumer } from "../consumer.ts";
import { parseDuration } from "../duration.ts";
import { SeenError } from "../errors.ts";
import { identityOfRecord, timeOf } from "../identity/record.ts";
import { Sighting } from "../identity/sighting.ts";
import { chunksOf, parseNote, readBook } from "../store/entries.ts";
import type { ClusterLine, StoryIndex, StoryItem, StoryMention, StoryVerdict } from "./story-index.ts";

export interface Story {
  readonly first: StoryMention;
  readonly others: (StoryMention & { readonly score?: number | undefined; readonly reason?: string | undefined })[];
}

function storyItem({ identity }: Sighting): StoryItem {
  const { key, url, id, title, content, source } = identity;
  return { key, url, id, title, body: content, source_id: source };
}

function windowOf({ setup }: Consumer): number {
  const { sameStory } = setup.settings;
  return parseDuration((typeof sameStory === "object" && sameStory.within) || "7d");
}

/** Keeps a story index in step with the clusters in a consumer's store. */
export class StoryMemory {
  readonly #consumer: Consumer;
  #index: StoryIndex | Promise<StoryIndex> | undefined;
  #cursor: string | undefined;
  /** The time of the oldest line known to be stored. */
  #oldest = Number.POSITIVE_INFINITY;

  constructor(consumer: Consumer) {
    this.#consumer = consumer;
  }

  async #current(): Promise<StoryIndex> {
    const { store, setup } = this.#consumer;
    if (!setup.stories) {
      const fix = 'Install @seen/stories and pass createTracker({ stories: storyIndex() }), or turn "sameStory" off';
      throw new SeenError("missing_dependency", `Consumer "${setup.name}" has sameStory set. ${fix}.`);
    }
    const { sameStory } = setup.settings;
    const threshold = typeof sameStory === "object" ? sameStory.threshold : undefined;
    this.#index ??= setup.stories({ threshold, within: windowOf(this.#consumer) });
    const index = await this.#index;
    for await (const { lines, cursor } of store.notes("clusters", this.#cursor)) {
      index.load(lines);
      this.#cursor = cursor;
      if (lines[0]) this.#oldest = Math.min(this.#oldest, timeOf(parseNote<ClusterLine>(lines[0])?.seen_at));
    }
    return index;
  }

  async match(items: readonly Sighting[]): Promise<StoryVerdict[]> {
    if (items.length === 0) return [];
    const match = async (): Promise<StoryVerdict[]> =>
      (await this.#current()).match(items.map(storyItem), this.#consumer.setup.now());
    const verdicts = await match();
    const gone = await this.#notStored(verdicts, items);
    if (gone.size === 0) return verdicts;
    // Some process has forgotten a story since this index loaded it.
    this.#reset();
    return (await match()).map((verdict) => (verdict.same && gone.has(verdict.same.earlier.key) ? {} : verdict));
  }

  /** The first items of matched stories that are neither in the batch nor recorded. They may hide nothing. */
  async #notStored(verdicts: readonly StoryVerdict[], batch: readonly Sighting[]): Promise<Set<string>> {
    const consumer = this.#consumer;
    const keys = new Set(verdicts.flatMap(({ same }) => same?.earlier.key ?? []));
    for (const { identity } of batch) keys.delete(identity.key);
    if (keys.size === 0) return keys;
    const firsts = Array.from(keys, (key) => new Sighting(key, identityOfRecord({ key }), consumer.setup.scheme));
    const judge = consumer.judge((await consumer.lookup(firsts)).fingerprints);
    return new Set(firsts.filter((first) => judge.verdict(first).status === "new").map(({ item }) => item));
  }

  #reset(): void {
    this.#oldest = Number.POSITIVE_INFINITY;
    this.#cursor = undefined;
    this.#index = undefined;
  }

  async record(items: readonly Sighting[]): Promise<void> {
    if (items.length === 0) return;
    const consumer = this.#consumer;
    const now = consumer.setup.now();
    const lines = await (await this.#current()).linesFor(items.map(storyItem), now);
    await consumer.addNotes("clusters", lines);
    if (this.#oldest >= now - 1.5 * clusterLifetime(consumer)) return;
    await pruneClusters(consumer);
    this.#reset();
  }
}

/** Clusters outlive the matching window, so that `why` can still explain a recent match. */
const clusterLifetime = (consumer: Consumer): number => 4 * windowOf(consumer);

async function dropClusters(consumer: Consumer, isDropped: (line: ClusterLine | undefined) => boolean): Promise<void> {
  const lines = (await readBook(consumer.store, "clusters")).filter((line) => isDropped(parseNote(line)));
  for (const drop of chunksOf(lines, consumer.store.batchSize)) {
    await consumer.write({}, () => ({ notes: { book: "clusters", drop } }));
  }
}

export function pruneClusters(consumer: Consumer): Promise<void> {
  const cutoff = consumer.setup.now() - clusterLifetime(consumer);
  return dropClusters(consumer, (line) => timeOf(line?.seen_at) < cutoff);
}

export function forgetClusters(consumer: Consumer, keys: ReadonlySet<string>): Promise<void> {
  return dropClusters(consumer, (line) => line !== undefined && keys.has(line.key));
}

/** The stories that more than one item has told, oldest first. */
export async function storiesOf(consumer: Consumer): Promise<Story[]> {
  const lines = new Map<string, ClusterLine>();
  for (const text of await readBook(consumer.store, "clusters")) {
    const line = parseNote<ClusterLine>(text);
    if (line && (line.first || !lines.has(line.key))) lines.set(line.key, line);
  }
  const mention = ({ key, title, source_id, seen_at }: StoryMention): StoryMention => ({
    key,
    title,
    source_id,
    seen_at,
  });
  const stories = new Map<string, Story>();
  for (const line of lines.values()) {
    if (line.first === undefined) continue;
    const first = mention(lines.get(line.first) ?? { key: line.first, seen_at: line.seen_at });
    const story = stories.get(line.first) ?? { first, others: [] };
    story.others.push({ ...mention(line), score: line.score, reason: line.reason });
    stories.set(line.first, story);
  }
  return [...stories.values()].sort((a, b) => timeOf(a.first.seen_at) - timeOf(b.first.seen_at));
}

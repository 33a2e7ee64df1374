import type { Consumer } from "../consumer.ts";
import { messageOf, SeenError } from "../errors.ts";
import { pack, splitFingerprints, unpack } from "../identity/fingerprint.ts";
import { describeCollision } from "../identity/identify.ts";
import type { Entry, Sighting } from "../identity/sighting.ts";
import { pruneIfOverLimit } from "../retention/prune.ts";
import { chunksOf } from "../storage/entries.ts";
import { FingerprintIndex } from "../storage/fingerprint-index.ts";
import type { StoryMatch } from "../stories/story-index.ts";
import { StoryMemory } from "../stories/story-memory.ts";
import { type Status, supersededIn, type Verdict } from "./judge.ts";
import { differ, flagShared, flagSharedUrls } from "./shared-urls.ts";

export interface Checked<T = unknown> {
  readonly sighting: Sighting<T>;
  status: Status | "same_story";
  /** Defined when marking the item would write a record. */
  readonly time: number | undefined;
  /** For `same_story` the match; for `new`, a likely one. */
  story: StoryMatch | undefined;
}

export type MarkCounts = Record<Status, number>;

/** What the earlier parts of one long batch have surfaced. */
export class Carry {
  readonly #surfaced = new FingerprintIndex();
  #last: readonly Checked[] = [];
  fresh = 0;

  /** Packed only when another part follows, so a batch of one part pays nothing. */
  get surfaced(): FingerprintIndex {
    const packed = this.#last.map(({ sighting, time }) => (time === undefined ? "" : pack(sighting.version(time))));
    this.#surfaced.add(packed.join(""));
    this.#last = [];
    return this.#surfaced;
  }

  remember(part: readonly Checked[]): void {
    this.#last = part;
  }
}

const MAX_REMEMBERED_URLS = 10_000;

/** Checks and marks batches for one consumer. */
export class Checker {
  readonly consumer: Consumer;
  readonly #stories: StoryMemory | undefined;
  /** URLs that recent checks found shared: the caller marks only the fresh items, which may no longer show it. */
  readonly #sharedUrls = new Set<string>();
  /** The very items. A claim goes by these, as its verdicts on other items must not depend on earlier batches. */
  readonly #sharedItems = new WeakSet<object>();

  constructor(consumer: Consumer) {
    this.consumer = consumer;
    this.#stories = consumer.setup.settings.sameStory ? new StoryMemory(consumer) : undefined;
  }

  async isNew(item: Sighting): Promise<boolean> {
    if (this.#stories) return isFresh((await this.#judge([item]))[0] as Checked);
    const { fingerprints } = await this.consumer.lookup([item]);
    return fingerprints === "" || this.consumer.judge(fingerprints).verdict(item).status !== "already_seen";
  }

  async check<T>(items: readonly Sighting<T>[], carry?: Carry): Promise<Checked<T>[]> {
    this.#survey(items);
    const checked = await this.#judge(items, carry?.surfaced);
    carry?.remember(checked);
    if (this.#sharedUrls.size > MAX_REMEMBERED_URLS) this.#sharedUrls.clear();
    for (const { shared, key, source, item } of items) {
      if (!shared) continue;
      this.#sharedUrls.add(key + source);
      if (typeof item === "object" && item !== null) this.#sharedItems.add(item);
    }

    const { name, settings } = this.consumer.setup;
    if (settings.maxNew === undefined) return checked;
    const fresh = checked.filter(isFresh).length + (carry?.fresh ?? 0);
    if (carry) carry.fresh = fresh;
    if (fresh <= settings.maxNew) return checked;
    throw new SeenError(
      "too_many_new",
      `${fresh} items are new or updated for "${name}", more than the ${settings.maxNew} allowed, so none was acted on. ` +
        "Check the source and the state; then raise --max-new (maxNew), or skip them with `seen mark`.",
    );
  }

  /** For a caller that claims only the items that a check found fresh. */
  recallShared(items: readonly Sighting[]): void {
    if (this.#sharedUrls.size === 0) return;
    for (const sighting of items) if (this.#sharedItems.has(sighting.item as object)) flagShared(sighting);
  }

  async #judge<T>(items: readonly Sighting<T>[], earlier?: FingerprintIndex): Promise<Checked<T>[]> {
    const { consumer } = this;
    const carried = earlier?.size ? carriedFor(items, earlier) : "";
    const judge = consumer.judge((await consumer.lookup(items)).fingerprints + carried);
    const checked = judge
      .batch(items, supersededIn(items, consumer.policy))
      .map(
        ({ status, time }, at): Checked<T> => ({ sighting: items[at] as Sighting<T>, status, time, story: undefined }),
      );
    if (!this.#stories) return checked;
    // An item that was forgotten, or whose cooldown has ended, is meant to come back.
    const unknown = checked.filter(({ status, sighting }) => status === "new" && !judge.hasPast(sighting));
    const verdicts = await this.#stories.match(unknown.map(({ sighting }) => sighting));
    for (const [at, entry] of unknown.entries()) {
      entry.story = verdicts[at]?.same ?? verdicts[at]?.related;
      if (verdicts[at]?.same) entry.status = "same_story";
    }
    return checked;
  }

  async mark(items: readonly Sighting[]): Promise<MarkCounts> {
    const { consumer } = this;
    this.#survey(items);
    if (this.#sharedUrls.size > 0) {
      for (const item of items)
        if (item.kind === "url" && this.#sharedUrls.has(item.key + item.source)) flagShared(item);
    }
    const superseded = supersededIn(items, consumer.policy);
    const counts: MarkCounts = { new: 0, updated: 0, already_seen: 0 };
    const added: Sighting[] = [];
    let wrote = false;
    await consumer.prepare();
    const markPiece = async (piece: readonly Sighting[]): Promise<void> => {
      let verdicts: Verdict[] = [];
      await consumer.update(piece, [], ({ fingerprints }) => {
        verdicts = consumer.judge(fingerprints).batch(piece, superseded);
        const add: Entry[] = [];
        for (const [at, { time }] of verdicts.entries()) {
          if (time !== undefined) add.push((piece[at] as Sighting).entry(time));
        }
        wrote ||= add.length > 0;
        return add.length > 0 ? { add } : undefined;
      });
      for (const [at, { status }] of verdicts.entries()) {
        counts[status]++;
        if (status === "new") added.push(piece[at] as Sighting);
      }
    };
    const { batchSize, pieceSize = batchSize } = consumer.store;
    for (const chunk of chunksOf(items, batchSize)) {
      // The first write stamps the header, which would send the others round again and out of order.
      const overlap = chunk.length > pieceSize && consumer.isStamped && areIndependent(chunk);
      for (const outcome of await Promise.allSettled(
        Array.from(chunksOf(chunk, overlap ? pieceSize : batchSize), markPiece),
      )) {
        if (outcome.status === "rejected") throw outcome.reason;
      }
    }
    if (wrote) await this.upkeep(added);
    return counts;
  }

  /** After a write. The records are safe by now, so a failure here must not read as a failure to record. */
  async upkeep(added: readonly Sighting[]): Promise<void> {
    try {
      await this.#stories?.record(added);
      await pruneIfOverLimit(this.consumer);
    } catch (error) {
      this.consumer.setup.warn("upkeep_failed", `The items are recorded, but upkeep failed: ${messageOf(error)}`);
    }
  }

  #survey(items: readonly Sighting[]): void {
    flagSharedUrls(items);
    const collision = describeCollision(items);
    if (collision) this.consumer.setup.warn("key_collision", collision);
  }
}

export const isFresh = ({ status }: Pick<Checked, "status">): boolean => status === "new" || status === "updated";

/** The fingerprints from earlier parts that concern these items. A URL can turn out shared only now. */
function carriedFor(items: readonly Sighting[], earlier: FingerprintIndex): string {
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

/** No item's verdict can depend on another's. */
function areIndependent(items: readonly Sighting[]): boolean {
  const slots = new Set<string>();
  return items.every(({ key, id }) => !slots.has(key) && !slots.has(id) && slots.add(key || id).add(id || key));
}

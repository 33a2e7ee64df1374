import type { Consumer } from "../consumer.ts";
import { messageOf, SeenError } from "../errors.ts";
import { describeCollision } from "../identity/identify.ts";
import type { Sighting } from "../identity/sighting.ts";
import { pruneIfOverLimit } from "../retention/prune.ts";
import { StoryMemory } from "../stories/story-memory.ts";
import type { Carry } from "./carry.ts";
import { type Checked, isFresh } from "./checked.ts";
import { supersededIn } from "./judge.ts";
import { type MarkCounts, markItems } from "./mark.ts";
import { flagSharedUrls, SharedUrlMemory } from "./shared-urls.ts";

/** One consumer's checks and marks, with what they remember between batches: shared URLs and recent stories. */
export class Checker {
  readonly consumer: Consumer;
  readonly #stories: StoryMemory | undefined;
  readonly sharedUrls = new SharedUrlMemory();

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
    const checked = await this.#judge(items, carry);
    carry?.remember(checked);
    this.sharedUrls.remember(items);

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

  async #judge<T>(items: readonly Sighting<T>[], carry?: Carry): Promise<Checked<T>[]> {
    const { consumer } = this;
    const carried = carry?.fingerprintsFor(items) ?? "";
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
    this.#survey(items);
    this.sharedUrls.flagByUrl(items);
    const { counts, added, wrote } = await markItems(this.consumer, items);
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

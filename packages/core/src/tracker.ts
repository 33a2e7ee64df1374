import { type Claim, claim } from "./claims/claim.ts";
import type { ClaimOptions } from "./claims/plan.ts";
import { type ProcessResult, processItems } from "./claims/process.ts";
import type { Handler, ProcessOptions } from "./claims/pump.ts";
import { Consumer, type ConsumerSetup, openStore } from "./consumer.ts";
import { SeenError } from "./errors.ts";
import { type Identified, type IdentifyOptions, identify } from "./identity/identify.ts";
import type { Item } from "./identity/identity.ts";
import type { SeenRecord } from "./identity/record.ts";
import { Scheme, urlRulesOf } from "./identity/scheme.ts";
import { Sighting } from "./identity/sighting.ts";
import { type ListOptions, list } from "./inspection/list.ts";
import { diagnose, type Stats, stats } from "./inspection/stats.ts";
import { type Explanation, standingOf, why } from "./inspection/why.ts";
import { type ForgetResult, forget } from "./retention/forget.ts";
import { type PruneOptions, type PruneResult, prune } from "./retention/prune.ts";
import { checkConsumerName, mergeSettings, type Settings, settingsSchema, validate } from "./settings.ts";
import type { Backend, Finding } from "./store/backend.ts";
import type { StoryIndexFactory } from "./stories/story-index.ts";
import { type Story, storiesOf } from "./stories/story-memory.ts";
import { type ExportOptions, exportLines } from "./transfer/export.ts";
import { type ImportChunk, type ImportResult, importLines } from "./transfer/import.ts";
import { type MigrateOptions, type MigrateResult, migrate } from "./transfer/migrate.ts";
import { type Buckets, bucketsOf } from "./verdicts/buckets.ts";
import { Carry } from "./verdicts/carry.ts";
import type { Checked } from "./verdicts/checked.ts";
import { Checker } from "./verdicts/checker.ts";
import type { MarkCounts } from "./verdicts/mark.ts";
import { type Warning, warnOnStderr } from "./warnings.ts";

export interface ConsumerOptions extends Settings {
  readonly backend?: Backend | undefined;
}

/** Settings given here apply to every consumer that does not set its own. */
export interface TrackerOptions extends Settings {
  readonly backend: Backend;
  readonly consumers?: Readonly<Record<string, ConsumerOptions>> | undefined;
  /** Default: standard error. */
  readonly onWarning?: ((warning: Warning) => void) | undefined;
  /** `storyIndex()` from @seen/stories, for consumers with `sameStory`. */
  readonly stories?: StoryIndexFactory | undefined;
  /** Runs before a consumer without state starts fresh, and can refuse by throwing. */
  readonly beforeFirstRun?: ((consumer: string) => Promise<void>) | undefined;
  readonly now?: (() => number) | undefined;
}

/** Every method that takes items also takes what `identify` made of them. */
type Items<T> = Iterable<T | Sighting<T>>;

export function createTracker(options: TrackerOptions): Tracker {
  return new Tracker(options);
}

export class Tracker {
  readonly #options: TrackerOptions;
  readonly #defaults: Settings;
  readonly #configured = new Map<string, { settings: Settings; backend: Backend }>();
  readonly #checkers = new Map<string, Checker | Promise<Checker>>();
  readonly #backends = new Set<Backend>();
  #closed = false;

  constructor(options: TrackerOptions) {
    const { backend, consumers = {}, onWarning, stories, beforeFirstRun, now, ...settings } = options;
    this.#options = options;
    this.#defaults = validate(settingsSchema, settings, "tracker options");
    this.#use(backend);
    for (const [name, { backend: own = backend, ...given }] of Object.entries(consumers)) {
      checkConsumerName(name);
      const merged = mergeSettings(this.#defaults, validate(settingsSchema, given, `settings for "${name}"`));
      this.#configured.set(name, { settings: merged, backend: this.#use(own) });
    }
  }

  /** True for a new or an updated item. */
  async isNew(consumer: string, item: Item): Promise<boolean> {
    const opening = this.#open(consumer);
    const checker = opening instanceof Checker ? opening : await opening;
    return checker.isNew(sight(checker, [item])[0] as Sighting);
  }

  /** Sorts items by verdict. Records nothing. */
  async bulkFilter<T extends Item>(consumer: string, items: Items<T>): Promise<Buckets<T>> {
    const checker = await this.#open(consumer);
    return bucketsOf(await checker.check(sight(checker, items)), checker.consumer.setup.settings.sameStory);
  }

  /** Records items, and counts the verdicts that they had. */
  async markSurfaced(consumer: string, items: Item | Iterable<Item>): Promise<MarkCounts> {
    const checker = await this.#open(consumer);
    return checker.mark(sight(checker, oneOrMany(items), { trustSeen: true }));
  }

  /** Claims each fresh item, calls the handler, and records the item as soon as the handler succeeds. */
  async process<T extends Item>(
    consumer: string,
    items: Items<T>,
    handler: Handler<T>,
    options: ProcessOptions = {},
  ): Promise<ProcessResult<T>> {
    const checker = await this.#open(consumer);
    return processItems(checker, sight(checker, items), handler, options);
  }

  /** Holds all the fresh items at once, for work such as a digest. */
  async claim<T extends Item>(consumer: string, items: Items<T>, options: ClaimOptions = {}): Promise<Claim<T>> {
    const checker = await this.#open(consumer);
    return claim(checker, sight(checker, items), options);
  }

  /** Shrinks old records to fingerprints. No verdict changes. */
  async prune(consumer: string, options: PruneOptions = {}): Promise<PruneResult> {
    return prune((await this.#open(consumer)).consumer, options);
  }

  /** Makes items new again. A string matches a key, a URL or an id. */
  async forget<T extends Item>(
    consumer: string,
    items: T | Iterable<T>,
    options: { dryRun?: boolean } = {},
  ): Promise<ForgetResult<T>> {
    const checker = await this.#open(consumer);
    return forget(checker.consumer, sightKeys(checker, oneOrMany(items)), options.dryRun);
  }

  /** What is stored about an item. A string matches a key, a URL or an id. */
  async why(consumer: string, item: Item): Promise<Explanation> {
    const checker = await this.#open(consumer);
    return why(checker.consumer, sightKeys(checker, [item])[0] as Sighting);
  }

  /** `why(…).status`, without reading any record. */
  async statusOf(consumer: string, item: Item): Promise<Explanation["status"]> {
    const checker = await this.#open(consumer);
    return (await standingOf(checker.consumer, sightKeys(checker, [item])[0] as Sighting)).status;
  }

  async list(consumer: string, options: ListOptions = {}): Promise<SeenRecord[]> {
    return list((await this.#open(consumer)).consumer, options);
  }

  async stats(consumer: string): Promise<Stats> {
    return stats((await this.#open(consumer)).consumer);
  }

  /** The stories that more than one source has told. */
  async stories(consumer: string): Promise<Story[]> {
    const checker = await this.#open(consumer);
    await checker.consumer.lookup([]);
    return storiesOf(checker.consumer);
  }

  /** Risks to this consumer's history, each with its fix. */
  async diagnose(consumer: string): Promise<Finding[]> {
    return diagnose((await this.#open(consumer)).consumer);
  }

  /** The consumers that are configured or have state in the default backend. */
  async consumers(): Promise<string[]> {
    this.#checkOpen();
    return [...new Set([...this.#configured.keys(), ...(await this.#options.backend.consumers())])].sort();
  }

  settingsOf(consumer: string): Settings {
    return this.#configured.get(consumer)?.settings ?? this.#defaults;
  }

  async *export(consumer: string, options: ExportOptions = {}): AsyncGenerator<string[]> {
    yield* exportLines((await this.#open(consumer)).consumer, options);
  }

  async import(consumer: string, chunks: AsyncIterable<ImportChunk> | Iterable<ImportChunk>): Promise<ImportResult> {
    return importLines(await this.#open(consumer), chunks);
  }

  /** Moves a consumer to another backend, where this tracker then uses it. */
  async migrate(consumer: string, to: Backend, options: MigrateOptions = {}): Promise<MigrateResult> {
    const result = await migrate((await this.#open(consumer)).consumer, this.#use(to), options);
    if (options.dryRun) return result;
    this.#configured.set(consumer, { settings: this.settingsOf(consumer), backend: to });
    this.#checkers.delete(consumer);
    return result;
  }

  /** Reads items without throwing for the invalid ones, so that the others can go on. */
  async identify<T>(consumer: string, items: readonly T[], options: IdentifyOptions = {}): Promise<Identified<T>> {
    const { scheme, settings } = (await this.#open(consumer)).consumer.setup;
    return identify(items, scheme, { ...options, fields: options.fields ?? settings.fields });
  }

  /** Checks one batch that comes in parts. The function gives each part's verdicts in order. */
  checker(consumer: string): <T extends Item>(items: Items<T>) => Promise<Checked<T>[]> {
    const carry = new Carry();
    return async (items) => {
      const checker = await this.#open(consumer);
      return checker.check(sight(checker, items), carry);
    };
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(Array.from(this.#backends, (backend) => backend.close()));
  }

  #use(backend: Backend): Backend {
    if (typeof backend?.open !== "function") {
      throw new SeenError("invalid_settings", 'A backend is needed, such as jsonl({ dir: ".state" }) or memory().');
    }
    this.#backends.add(backend);
    return backend;
  }

  #checkOpen(): void {
    if (this.#closed) throw new SeenError("tracker_closed", "The tracker is closed. Create another.");
  }

  #open(name: string): Checker | Promise<Checker> {
    this.#checkOpen();
    const known = this.#checkers.get(name);
    if (known) return known;
    checkConsumerName(name);
    const { onWarning = warnOnStderr, now = Date.now, stories, beforeFirstRun } = this.#options;
    const settings = this.settingsOf(name);
    const setup: ConsumerSetup = {
      name,
      settings,
      scheme: new Scheme(urlRulesOf(settings)),
      backend: this.#configured.get(name)?.backend ?? this.#options.backend,
      stories,
      now,
      warn: (code, message) => onWarning({ code, consumer: name, message }),
      beforeFirstRun: async () => beforeFirstRun?.(name),
    };
    const opening = openStore(setup, setup.backend).then((store) => new Checker(new Consumer(setup, store)));
    this.#checkers.set(name, opening);
    opening.then(
      (checker) => this.#checkers.set(name, checker),
      () => this.#checkers.delete(name),
    );
    return opening;
  }
}

function oneOrMany<T>(items: T | Iterable<T>): Iterable<T> {
  return typeof items === "object" && items !== null && Symbol.iterator in items
    ? (items as Iterable<T>)
    : [items as T];
}

/** Throws for the first invalid item, before anything is read or written. */
function sight<T>({ consumer }: Checker, given: Items<T>, options?: IdentifyOptions): Sighting<T>[] {
  if (typeof given !== "object" || given === null || !(Symbol.iterator in given)) {
    throw new SeenError("invalid_item", "Expected a list of items.");
  }
  const items = Array.isArray(given) ? given : [...given];
  if (items.every((item) => item instanceof Sighting)) return items;
  const { scheme, settings } = consumer.setup;
  const { valid, invalid } = identify(items as T[], scheme, { ...options, fields: settings.fields });
  if (invalid[0]) throw new SeenError("invalid_item", `The item at index ${invalid[0].index} ${invalid[0].reason}.`);
  return valid;
}

/** As `sight`, but a string stands for a key, a URL, an id or a title alike. */
function sightKeys<T>(checker: Checker, items: Iterable<T>): Sighting<T>[] {
  return sight(checker, items, { trustSeen: true }).map((sighting) => {
    const { item, identity } = sighting;
    if (typeof item !== "string") return sighting;
    return new Sighting(item, { ...identity, kind: "bare", url: item, id: item }, checker.consumer.setup.scheme);
  });
}

import { parseDuration } from "./duration.ts";
import { SeenError } from "./errors.ts";
import { Scheme } from "./identity/scheme.ts";
import { fingerprintOf, type Heritage, type Sighting } from "./identity/sighting.ts";
import type { Settings } from "./settings.ts";
import type { Backend, Change, Query, Snapshot, Store } from "./storage/backend.ts";
import { chunksOf, missingFrom, queryFor, storedIn } from "./storage/entries.ts";
import { EMPTY_HEADER, formatHeader, type Header, movedError, parseHeader } from "./storage/header.ts";
import { buildOverlay, type Overlay, staleRecords } from "./storage/reindex.ts";
import type { StoryIndexFactory } from "./stories/story-index.ts";
import { Judge, type Policy } from "./verdicts/judge.ts";
import type { WarningCode } from "./warnings.ts";

export interface ConsumerSetup {
  readonly name: string;
  readonly settings: Settings;
  readonly scheme: Scheme;
  readonly backend: Backend;
  readonly stories: StoryIndexFactory | undefined;
  readonly now: () => number;
  readonly warn: (code: WarningCode, message: string) => void;
  readonly beforeFirstRun: () => Promise<void>;
}

export function openStore({ name, scheme, warn }: ConsumerSetup, backend: Backend): Promise<Store> {
  return backend.open(name, { fingerprintOf: (record) => fingerprintOf(record, scheme), scheme: scheme.name, warn });
}

type Decide = (snapshot: Snapshot) => Change | undefined;

/** One consumer's store, behind the checks that every read and write must pass: header, first run and URL rules. */
export class Consumer {
  readonly setup: ConsumerSetup;
  readonly store: Store;
  readonly policy: Policy;
  header: Header = EMPTY_HEADER;
  #headerText: string | undefined;
  #heritage: Heritage = { schemes: [], recipes: [] };
  #heritageName = "[[],[]]";
  #hasState = false;
  #firstRun: Promise<void> | undefined;
  /** The records are indexed under other URL rules than ours. */
  #stale = false;
  #overlay: Promise<Overlay> | undefined;
  #ready: Promise<void> | undefined;
  #reindexed = false;
  #stamped = false;

  constructor(setup: ConsumerSetup, store: Store) {
    const { updates = "any", resurfaceAfter } = setup.settings;
    this.setup = setup;
    this.store = store;
    this.policy = { updates, cooldown: resurfaceAfter ? parseDuration(resurfaceAfter) : Number.POSITIVE_INFINITY };
  }

  /** Our URL rules are in the header. They are put last only once, so that two trackers do not fight over the place. */
  get isStamped(): boolean {
    const listed = this.header.urls.length > this.#heritage.schemes.length;
    return listed && !(this.#stale && this.#reindexed && !this.#stamped);
  }

  judge(fingerprints: string): Judge {
    return new Judge(fingerprints, this.policy, this.setup.now());
  }

  /** Reads what is stored about these items. */
  async lookup(items: readonly Sighting[], leases?: readonly string[]): Promise<Snapshot> {
    for (;;) {
      const heritage = this.#heritage;
      const hadState = this.#hasState;
      const slots = this.#slotsOf(items);
      const snapshot = await this.store.read(leases ? { slots, leases } : { slots });
      this.#accept(snapshot.header, hadState);
      if (snapshot.header === undefined) await this.#startFresh();
      if (heritage !== this.#heritage) continue;
      if (!this.#stale || this.#reindexed || slots.length === 0) return snapshot;
      this.#overlay ??= buildOverlay(this.store, this.setup.scheme);
      const overlay = await this.#overlay.catch((error) => {
        this.#overlay = undefined;
        throw error;
      });
      return { ...snapshot, fingerprints: overlay(snapshot.fingerprints, slots) };
    }
  }

  /** Decides on these items and writes the change, atomically. */
  async update(items: readonly Sighting[], leases: readonly string[], decide: Decide): Promise<void> {
    await this.prepare();
    for (let settled = false; !settled; ) {
      const heritage = this.#heritage;
      await this.write({ slots: this.#slotsOf(items), leases }, (snapshot) => {
        settled = heritage === this.#heritage;
        return settled ? decide(snapshot) : undefined;
      });
    }
  }

  /** Once before writing: meets a first run, and re-indexes records if the URL rules have changed. */
  prepare(): Promise<void> {
    this.#ready ??= this.lookup([])
      .then(() => this.#reindex())
      .catch((error) => {
        this.#ready = undefined;
        throw error;
      });
    return this.#ready;
  }

  /** For an import, which may begin the state on purpose. */
  async expectFirstRun(): Promise<void> {
    if ((await this.store.read({})).header === undefined) await this.setup.beforeFirstRun();
    this.#firstRun = Promise.resolve();
  }

  /** Every change goes through here, so none reaches a store that has moved or lacks our URL rules. */
  async write(query: Query, decide: Decide): Promise<void> {
    const hadState = this.#hasState;
    let wrote = false;
    await this.store.update(query, (snapshot) => {
      this.#accept(snapshot.header, hadState);
      const change = decide(snapshot);
      wrote = change !== undefined;
      const { rules } = this.setup.scheme;
      if (!change || change.header || this.isStamped) return change;
      return { ...change, header: formatHeader({ ...this.header, urls: [...this.header.urls, rules] }) };
    });
    this.#hasState ||= wrote;
    this.#stamped ||= wrote && this.#reindexed;
  }

  async #reindex(): Promise<void> {
    const { scheme } = this.setup;
    for await (const page of this.#stale ? staleRecords(this.store, scheme) : []) {
      for (const chunk of chunksOf(page, this.store.batchSize)) {
        await this.write(queryFor(chunk.flatMap(({ stale, entry }) => [stale, entry.fingerprint])), (snapshot) => {
          const stored = storedIn(snapshot);
          const live = chunk.filter(({ stale }) => stored.has(stale));
          return {
            // Listed, but not yet last: an interrupted re-index is taken up again.
            header: formatHeader({ ...this.header, urls: [scheme.rules, ...this.header.urls] }),
            remove: live.map(({ stale }) => stale),
            add: missingFrom(
              snapshot,
              live.map(({ entry }) => entry),
            ),
          };
        });
        this.#stamped = true;
      }
    }
    const changed = this.#stamped;
    this.#reindexed = true;
    this.#stamped = false;
    this.#overlay = undefined;
    if (changed) await this.write({}, () => ({}));
  }

  #slotsOf(items: readonly Sighting[]): string[] {
    const slots: string[] = [];
    for (const item of items) {
      item.inherit(this.#heritage);
      for (const slot of item.slots()) slots.push(slot);
    }
    // A slot with many versions must be fetched once, not once per item.
    return items.length > 1 ? [...new Set(slots)] : slots;
  }

  #accept(text: string | undefined, hadState: boolean): void {
    const { name, scheme } = this.setup;
    if (text === undefined && hadState) {
      const message = `The state of "${name}" has disappeared from ${this.store.location} while in use. Restore it.`;
      throw new SeenError("store_damaged", message);
    }
    if (text === undefined || text === this.#headerText) return;
    const header = parseHeader(text, this.store.location);
    if (header.move) throw movedError(name, header.move);
    this.header = header;
    this.#headerText = text;
    this.#hasState = true;
    const others = header.urls.filter((rules) => JSON.stringify(rules) !== scheme.name);
    this.#stale = others.length > 0 && others.at(-1) === header.urls.at(-1);
    const heritageName = JSON.stringify([others, header.hashed]);
    if (heritageName === this.#heritageName) return;
    this.#heritageName = heritageName;
    this.#heritage = { schemes: others.map((rules) => new Scheme(rules)), recipes: header.hashed };
  }

  async #startFresh(): Promise<void> {
    const { name, settings, warn, beforeFirstRun } = this.setup;
    const missing = `Consumer "${name}" has no state at ${this.store.location}`;
    this.#firstRun ??= beforeFirstRun().then(() => {
      if (settings.requireState) {
        const fix = "Restore it, or create it with `seen mark --no-require-state`";
        throw new SeenError("state_missing", `${missing}, and requireState is set. ${fix}.`);
      }
      warn("state_initialized", `${missing}. Starting fresh: every item is new.`);
    });
    await this.#firstRun.catch((error) => {
      this.#firstRun = undefined;
      throw error;
    });
  }
}

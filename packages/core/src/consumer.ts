import { parseDuration } from "./duration.ts";
import { SeenError } from "./errors.ts";
import type { Scheme } from "./identity/scheme.ts";
import { fingerprintOf, type Sighting } from "./identity/sighting.ts";
import type { Settings } from "./settings.ts";
import type { Backend, Book, Change, Query, Snapshot, Store } from "./store/backend.ts";
import { chunksOf, missingFrom, queryFor, storedIn } from "./store/entries.ts";
import { formatHeader, type Header, movedError, parseHeader } from "./store/header.ts";
import { EMPTY_VIEW, viewOf } from "./store/header-view.ts";
import { buildOverlay, type Overlay, staleRecords } from "./store/reindex.ts";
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

/** Work that concurrent callers share. Its result is kept; after a failure the next caller tries again. */
class Once<T> {
  #result: Promise<T> | undefined;

  constructor(result?: Promise<T>) {
    this.#result = result;
  }

  run(work: () => Promise<T>): Promise<T> {
    this.#result ??= work().catch((error) => {
      this.#result = undefined;
      throw error;
    });
    return this.#result;
  }
}

/** One consumer's store, behind the checks that every read and write must pass: header, first run and URL rules. */
export class Consumer {
  readonly setup: ConsumerSetup;
  readonly store: Store;
  readonly policy: Policy;
  #view = EMPTY_VIEW;
  #headerText: string | undefined;
  /** We have read or written state here, so its absence is damage and no first run. */
  #hasState = false;
  /** How far our URL rules have taken over: first the records' index, then with a write the header. */
  #takeover: "pending" | "reindexing" | "reindexed" | "stamped" = "pending";
  #firstRun = new Once<void>();
  readonly #prepared = new Once<void>();
  /** Stands in for re-indexing until the first write. */
  #overlay = new Once<Overlay>();

  constructor(setup: ConsumerSetup, store: Store) {
    const { updates = "any", resurfaceAfter } = setup.settings;
    this.setup = setup;
    this.store = store;
    this.policy = { updates, cooldown: resurfaceAfter ? parseDuration(resurfaceAfter) : Number.POSITIVE_INFINITY };
  }

  get header(): Header {
    return this.#view.header;
  }

  /** Our URL rules are in the header. They are put last only once, so that two trackers do not fight over the place. */
  get isStamped(): boolean {
    const { listsOurRules, stale } = this.#view;
    return listsOurRules && !(stale && this.#takeover === "reindexed");
  }

  judge(fingerprints: string): Judge {
    return new Judge(fingerprints, this.policy, this.setup.now());
  }

  /** Reads what is stored about these items. */
  async lookup(items: readonly Sighting[], leases?: readonly string[]): Promise<Snapshot> {
    for (;;) {
      const { heritage } = this.#view;
      const hadState = this.#hasState;
      const slots = this.#slotsOf(items);
      const snapshot = await this.store.read(leases ? { slots, leases } : { slots });
      this.#accept(snapshot.header, hadState);
      if (snapshot.header === undefined) await this.#firstRun.run(() => startFresh(this));
      if (heritage !== this.#view.heritage) continue;
      const reindexed = this.#takeover === "reindexed" || this.#takeover === "stamped";
      if (!this.#view.stale || reindexed || slots.length === 0) return snapshot;
      const overlay = await this.#overlay.run(() => buildOverlay(this.store, this.setup.scheme));
      return { ...snapshot, fingerprints: overlay(snapshot.fingerprints, slots) };
    }
  }

  /** Decides on these items and writes the change, atomically. */
  async update(items: readonly Sighting[], leases: readonly string[], decide: Decide): Promise<void> {
    await this.prepare();
    for (let settled = false; !settled; ) {
      const { heritage } = this.#view;
      await this.write({ slots: this.#slotsOf(items), leases }, (snapshot) => {
        settled = heritage === this.#view.heritage;
        return settled ? decide(snapshot) : undefined;
      });
    }
  }

  /** Once before writing: meets a first run, and re-indexes records if the URL rules have changed. */
  prepare(): Promise<void> {
    return this.#prepared.run(async () => {
      await this.lookup([]);
      if (this.#view.stale) await this.#reindex();
      // Also after an earlier attempt that moved some records and then failed.
      const changed = this.#takeover === "reindexing";
      this.#takeover = "reindexed";
      this.#overlay = new Once();
      if (changed) await this.write({}, () => ({}));
    });
  }

  /** For an import, which may begin the state on purpose. */
  async expectFirstRun(): Promise<void> {
    if ((await this.store.read({})).header === undefined) await this.setup.beforeFirstRun();
    this.#firstRun = new Once(Promise.resolve());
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
    if (!wrote) return;
    this.#hasState = true;
    if (this.#takeover === "reindexed") this.#takeover = "stamped";
  }

  async addNotes(book: Book, lines: readonly string[]): Promise<void> {
    for (const add of chunksOf(lines, this.store.batchSize)) await this.write({}, () => ({ notes: { book, add } }));
  }

  async #reindex(): Promise<void> {
    const { scheme } = this.setup;
    for await (const page of staleRecords(this.store, scheme)) {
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
        this.#takeover = "reindexing";
      }
    }
  }

  #slotsOf(items: readonly Sighting[]): string[] {
    const slots: string[] = [];
    for (const item of items) {
      item.inherit(this.#view.heritage);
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
    this.#view = viewOf(header, scheme, this.#view);
    this.#headerText = text;
    this.#hasState = true;
  }
}

async function startFresh({ setup, store }: Consumer): Promise<void> {
  const { name, settings, warn, beforeFirstRun } = setup;
  await beforeFirstRun();
  const missing = `Consumer "${name}" has no state at ${store.location}`;
  if (settings.requireState) {
    const fix = "Restore it, or create it with `seen mark --no-require-state`";
    throw new SeenError("state_missing", `${missing}, and requireState is set. ${fix}.`);
  }
  warn(
    "state_initialized",
    `${missing}. Every item counts as new; if that is unexpected, check the name and the folder.`,
  );
}

import { chunksOf } from "../collections.ts";
import { SeenError } from "../errors.ts";
import type { Heritage } from "../identity/hashes.ts";
import type { Reader } from "../identity/identify.ts";
import { fingerprintOf } from "../identity/record.ts";
import { Scheme } from "../identity/scheme.ts";
import type { WarningCode } from "../warnings.ts";
import type { Backend, Book, Change, Query, Snapshot, Store } from "./backend.ts";
import { missingFrom, queryFor, storedIn } from "./entries.ts";
import { EMPTY_HEADER, formatHeader, type Header, movedError, parseHeader } from "./header.ts";
import { buildOverlay, type Overlay, staleRecords } from "./reindex.ts";

/** One consumer, as its tracker has set it up. */
export interface Setup extends Reader {
  readonly now: () => number;
  readonly warn: (code: WarningCode, message: string) => void;
  readonly beforeFirstRun: () => Promise<void>;
  /** Throws once the tracker is closed. */
  readonly checkOpen: () => void;
}

type Decide = (snapshot: Snapshot) => Change | undefined;

export async function openStore({ name, lens, warn }: Setup, backend: Backend): Promise<Store> {
  const context = { fingerprintOf: (record: string) => fingerprintOf(record, lens), scheme: lens.scheme.name, warn };
  const store = await backend.open(name, context);
  if (typeof store.rows === "function") return store;
  const fix = "Add its tables as docs/writing-a-backend.md describes";
  throw new SeenError("invalid_settings", `The backend "${backend.name}" cannot hold pending items. ${fix}.`);
}

/** Work that concurrent callers share. Its result is kept; after a failure the next caller tries again. */
function shared<T>(work: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => {
    result ??= work().catch((error) => {
      result = undefined;
      throw error;
    });
    return result;
  };
}

/** A store behind the checks that every read and write must pass: header, first run and URL rules. */
export class GuardedStore {
  readonly backend: Backend;
  /** For reading whole lists, once a guarded read has passed. */
  readonly raw: Store;
  header = EMPTY_HEADER;
  /** The same object for as long as it means the same, so that a change shows by identity. */
  heritage: Heritage = { schemes: [], recipes: [] };
  readonly #setup: Setup;
  #headerText: string | undefined;
  /** We have read or written state here, so its absence is damage and no first run. */
  #hasState = false;
  /** How far our URL rules have taken over: first the records' index, then with a write the header. */
  #takeover: "pending" | "reindexing" | "reindexed" | "stamped" = "pending";
  #meetFirstRun = shared(() => this.#startFresh());
  /** Stands in for re-indexing until the first write. */
  #overlay: (() => Promise<Overlay>) | undefined = shared(() => buildOverlay(this.raw, this.#setup.lens));

  constructor(setup: Setup, backend: Backend, store: Store) {
    this.#setup = setup;
    this.backend = backend;
    this.raw = store;
  }

  /** Once before writing: meets a first run, and re-indexes records if the URL rules have changed. */
  readonly prepare = shared(async () => {
    await this.read({});
    if (this.#isStale) await this.#reindex();
    // Also after an earlier attempt that moved some records and then failed.
    const changed = this.#takeover === "reindexing";
    this.#takeover = "reindexed";
    this.#overlay = undefined;
    if (changed) await this.write({}, () => ({}));
  });

  /** Indexed under an earlier version of the URL rules, so that each check must read every record until a write. */
  get needsUpgrade(): boolean {
    const { version } = this.#setup.lens.scheme.rules;
    return this.#overlay !== undefined && (this.header.urls.at(-1)?.version ?? version) < version;
  }

  async read(query: Query): Promise<Snapshot> {
    this.#setup.checkOpen();
    const hadState = this.#hasState;
    const snapshot = await this.raw.read(query);
    this.#accept(snapshot.header, hadState);
    if (snapshot.header === undefined) await this.#meetFirstRun();
    if (!this.#overlay || !this.#isStale || !query.slots?.length) return snapshot;
    return { ...snapshot, fingerprints: (await this.#overlay())(snapshot.fingerprints, query.slots) };
  }

  /** Every change goes through here, so none reaches a store that has moved or lacks our URL rules. */
  async write(query: Query, decide: Decide): Promise<void> {
    this.#setup.checkOpen();
    const hadState = this.#hasState;
    let wrote = false;
    await this.raw.update(query, (snapshot) => {
      this.#accept(snapshot.header, hadState);
      const change = decide(snapshot);
      wrote = change !== undefined;
      // Our rules are put last only once, so that two trackers do not fight over the place.
      const isListed = this.heritage.schemes.length < this.header.urls.length;
      if (!change || change.header || (isListed && !(this.#isStale && this.#takeover === "reindexed"))) return change;
      const urls = [...this.header.urls, this.#setup.lens.scheme.rules];
      return { ...change, header: formatHeader({ ...this.header, urls }) };
    });
    if (!wrote) return;
    this.#hasState = true;
    if (this.#takeover === "reindexed") this.#takeover = "stamped";
  }

  /** Adds facts to the header. */
  async amend(facts: (header: Header) => Partial<Header>): Promise<void> {
    await this.prepare();
    await this.write({}, (snapshot) => {
      const amended = { ...this.header, ...facts(this.header) };
      const header = formatHeader({ ...amended, urls: [...amended.urls, this.#setup.lens.scheme.rules] });
      return header === snapshot.header ? undefined : { header };
    });
  }

  async addNotes(book: Book, lines: readonly string[]): Promise<void> {
    for (const add of chunksOf(lines, this.raw.batchSize)) await this.write({}, () => ({ notes: { book, add } }));
  }

  /** For an import, which may begin the state on purpose. */
  async expectFirstRun(): Promise<void> {
    if ((await this.raw.read({})).header === undefined) await this.#setup.beforeFirstRun();
    this.#meetFirstRun = async () => {};
  }

  /** The records are indexed under other URL rules than ours. */
  get #isStale(): boolean {
    const last = this.heritage.schemes.at(-1);
    return last !== undefined && last.name === JSON.stringify(this.header.urls.at(-1));
  }

  async #reindex(): Promise<void> {
    const { lens } = this.#setup;
    for await (const page of staleRecords(this.raw, lens)) {
      for (const chunk of chunksOf(page, this.raw.batchSize)) {
        await this.write(queryFor(chunk.flatMap(({ stale, entry }) => [stale, entry.fingerprint])), (snapshot) => {
          const stored = storedIn(snapshot);
          const live = chunk.filter(({ stale }) => stored.has(stale));
          const entries = live.map(({ entry }) => entry);
          return {
            // Listed, but not yet last: an interrupted re-index is taken up again.
            header: formatHeader({ ...this.header, urls: [lens.scheme.rules, ...this.header.urls] }),
            remove: live.map(({ stale }) => stale),
            add: missingFrom(snapshot, entries),
          };
        });
        this.#takeover = "reindexing";
      }
    }
  }

  #accept(text: string | undefined, hadState: boolean): void {
    const { name, lens } = this.#setup;
    if (text === undefined && hadState) {
      const message = `The state of "${name}" has disappeared from ${this.raw.location} while in use. Restore it.`;
      throw new SeenError("store_damaged", message);
    }
    if (text === undefined || text === this.#headerText) return;
    const header = parseHeader(text, this.raw.location);
    if (header.move) throw movedError(name, header.move);
    const others = header.urls.filter((rules) => JSON.stringify(rules) !== lens.scheme.name);
    const { schemes, recipes } = this.heritage;
    if (JSON.stringify([others, header.hashed]) !== JSON.stringify([schemes.map(({ rules }) => rules), recipes])) {
      this.heritage = { schemes: others.map((rules) => new Scheme(rules)), recipes: header.hashed };
    }
    this.header = header;
    this.#headerText = text;
    this.#hasState = true;
  }

  async #startFresh(): Promise<void> {
    const { name, settings, warn, beforeFirstRun } = this.#setup;
    await beforeFirstRun();
    const missing = `Consumer "${name}" has no state at ${this.raw.location}`;
    if (settings.requireState) {
      const fix = "Restore it, or create it by `markSurfaced` with `requireState: false`";
      throw new SeenError("state_missing", `${missing}, and \`requireState\` is set. ${fix}.`);
    }
    const advice = "Every item counts as new; if that is unexpected, check the name and the folder";
    warn("state_initialized", `${missing}. ${advice}.`);
  }
}

import { chunksOf } from "../collections.ts";
import { parseDuration } from "../duration.ts";
import { SeenError } from "../errors.ts";
import type { EarlierRules } from "../identity/hashes.ts";
import type { Reader } from "../identity/identify.ts";
import { FORMAT_VERSION, fingerprintOf } from "../identity/record.ts";
import { Scheme } from "../identity/scheme.ts";
import type { WarningCode } from "../warnings.ts";
import type { Backend, Book, Change, Decide, Query, Snapshot, Store } from "./backend.ts";
import type { Terms } from "./draft.ts";
import { type Conversion, isEarlierRow } from "./earlier-formats.ts";
import { missingFrom, queryFor, storedIn } from "./entries.ts";
import { EMPTY_HEADER, formatHeader, type Header, movedError, parseHeader } from "./header.ts";
import { buildOverlay, type Overlay, staleRecords } from "./reindex.ts";
import { applyConversions, conversionsOf, previewOf, withPreview } from "./upgrade.ts";

/** One consumer, as its tracker has set it up. */
export interface Setup extends Reader {
  readonly now: () => number;
  readonly warn: (code: WarningCode, message: string) => void;
  readonly beforeFirstRun: () => Promise<void>;
  /** Throws once the tracker is closed. */
  readonly checkOpen: () => void;
}

export function openStore({ name, normalizer, warn }: Setup, backend: Backend): Promise<Store> {
  const context = {
    fingerprintOf: (record: string) => fingerprintOf(record, normalizer),
    scheme: normalizer.scheme.name,
    warn,
  };
  return backend.open(name, context);
}

export function earlierRulesOf({ urls, hashed }: Header, { normalizer }: Setup): EarlierRules {
  const others = urls.filter((rules) => JSON.stringify(rules) !== normalizer.scheme.name);
  return { schemes: others.map((rules) => new Scheme(rules)), recipes: hashed };
}

export function termsUnder({ settings, now }: Setup, { imported = 0 }: Header, earlierRules: EarlierRules): Terms {
  const { updates = "any", resurfaceAfter } = settings;
  const cooldown = resurfaceAfter ? parseDuration(resurfaceAfter) : Number.POSITIVE_INFINITY;
  return { earlierRules, policy: { updates, cooldown, undatedAt: imported }, now: now() };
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

/** A store behind the checks that every read and write must pass: header, first run, format and URL rules. */
export class GuardedStore {
  readonly backend: Backend;
  /** For reading whole lists, once a guarded read has passed. */
  readonly raw: Store;
  header = EMPTY_HEADER;
  /** The same object for as long as it means the same, so that a change shows by identity. */
  earlierRules: EarlierRules = { schemes: [], recipes: [] };
  readonly #setup: Setup;
  #headerText: string | undefined;
  /** We have read or written state here, so its absence is damage and no first run. */
  #hasState = false;
  /** How far our URL rules have taken over: first the records' index, then with a write the header. */
  #takeover: "pending" | "reindexing" | "reindexed" | "stamped" = "pending";
  #meetFirstRun = shared(() => this.#startFresh());
  /** Stands in for re-indexing until the first write. */
  #overlay: (() => Promise<Overlay>) | undefined = shared(() => buildOverlay(this.raw, this.#setup.normalizer));
  /** Stands in for an outbox of an earlier format until the next write. A merge can bring such rows back at any time. */
  #preview: Promise<Store | undefined> | undefined;
  #preparing: Promise<void> | undefined;

  constructor(setup: Setup, backend: Backend, store: Store) {
    this.#setup = setup;
    this.backend = backend;
    this.raw = store;
  }

  get isPrepared(): boolean {
    return this.#overlay === undefined && this.#preview === undefined && this.#preparing === undefined;
  }

  /** Before writing: meets a first run, upgrades an earlier format, and re-indexes if the URL rules have changed. */
  async prepare(): Promise<void> {
    if (this.isPrepared) return;
    this.#preparing ??= this.#prepare().finally(() => {
      this.#preparing = undefined;
    });
    await this.#preparing;
  }

  /** What verdicts on this store go by, now. */
  terms(): Terms {
    return termsUnder(this.#setup, this.header, this.earlierRules);
  }

  /** Indexed under an earlier version of the URL rules, so that each check must read every record until a write. */
  get needsUpgrade(): boolean {
    const { version } = this.#setup.normalizer.scheme.rules;
    return this.#overlay !== undefined && (this.header.urls.at(-1)?.version ?? version) < version;
  }

  async read(query: Query): Promise<Snapshot> {
    this.#setup.checkOpen();
    const hadState = this.#hasState;
    let snapshot = await this.raw.read(query);
    this.#accept(snapshot.header, hadState);
    if (snapshot.header === undefined) await this.#meetFirstRun();
    const first = query.page?.table === "pending" ? snapshot.page?.rows[0] : undefined;
    const isEarlier = this.header.format < FORMAT_VERSION && (query.slots ?? query.pending ?? query.page) !== undefined;
    if ((first && isEarlierRow(first) && !query.page?.after) || (isEarlier && !this.#preview)) this.#startPreview();
    const preview = this.#preview && (await this.#preview);
    if (preview) snapshot = await withPreview(snapshot, preview, query);
    if (!this.#overlay || !this.#isStale || !query.slots?.length) return snapshot;
    return { ...snapshot, fingerprints: (await this.#overlay())(snapshot.fingerprints, query.slots) };
  }

  /** Every change goes through here, so none reaches a store that has moved or lacks our URL rules. */
  async write(query: Query, decide: Decide, expected?: () => Omit<Snapshot, "header">): Promise<void> {
    this.#setup.checkOpen();
    const hadState = this.#hasState;
    let written: Change | undefined;
    const guarded: Decide = (snapshot) => {
      this.#accept(snapshot.header, hadState);
      written = decide(snapshot);
      // Our rules are put last only once, so that two trackers do not fight over the place.
      const isListed = this.earlierRules.schemes.length < this.header.urls.length;
      const keepsRules = isListed && !(this.#isStale && this.#takeover === "reindexed");
      if (!written || written.header || (keepsRules && this.header.format === FORMAT_VERSION)) return written;
      const { rules } = this.#setup.normalizer.scheme;
      // An upgrade comes before re-indexing, and must not say that the records are under our rules.
      const isIndexed = !keepsRules && this.#overlay === undefined;
      const urls = isIndexed ? [...this.header.urls, rules] : [rules, ...this.header.urls];
      written = { ...written, header: formatHeader({ ...this.header, urls }) };
      return written;
    };
    await this.raw.update(query, guarded, expected && (() => ({ ...expected(), header: this.#headerText })));
    if (!written) return;
    if (written.header) this.#accept(written.header, true);
    this.#hasState = true;
    if (this.#takeover === "reindexed") this.#takeover = "stamped";
  }

  /** Adds facts to the header. */
  async amend(facts: (header: Header) => Partial<Header>): Promise<void> {
    await this.prepare();
    await this.write({}, (snapshot) => {
      const amended = { ...this.header, ...facts(this.header) };
      const header = formatHeader({ ...amended, urls: [...amended.urls, this.#setup.normalizer.scheme.rules] });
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
    const last = this.earlierRules.schemes.at(-1);
    return last !== undefined && last.name === JSON.stringify(this.header.urls.at(-1));
  }

  #conversions(): Promise<Conversion[]> {
    return conversionsOf(this.raw, this.#setup, this.terms(), this.header.format);
  }

  #startPreview(): void {
    const build = async (): Promise<Store | undefined> => {
      const conversions = await this.#conversions();
      return conversions.some(({ rows, replaces }) => replaces ?? rows[0])
        ? previewOf(this.raw, conversions)
        : undefined;
    };
    this.#preview = build().catch((error) => {
      this.#preview = undefined;
      throw error;
    });
  }

  async #prepare(): Promise<void> {
    if (this.#headerText === undefined) await this.read({});
    if (this.#preview || this.header.format < FORMAT_VERSION) {
      await applyConversions(await this.#conversions(), this.write.bind(this), this.raw.batchSize);
      this.#preview = undefined;
    }
    if (this.#overlay === undefined) return;
    if (this.#isStale) await this.#reindex();
    // Also after an earlier attempt that moved some records and then failed.
    const changed = this.#takeover === "reindexing";
    this.#takeover = "reindexed";
    this.#overlay = undefined;
    if (changed) await this.write({}, () => ({}));
  }

  async #reindex(): Promise<void> {
    const { normalizer } = this.#setup;
    for await (const page of staleRecords(this.raw, normalizer)) {
      for (const chunk of chunksOf(page, this.raw.batchSize)) {
        await this.write(queryFor(chunk.flatMap(({ stale, entry }) => [stale, entry.fingerprint])), (snapshot) => {
          const stored = storedIn(snapshot);
          const live = chunk.filter(({ stale }) => stored.has(stale));
          const entries = live.map(({ entry }) => entry);
          return {
            // Listed, but not yet last: an interrupted re-index is taken up again.
            header: formatHeader({ ...this.header, urls: [normalizer.scheme.rules, ...this.header.urls] }),
            remove: live.map(({ stale }) => stale),
            add: missingFrom(snapshot, entries),
          };
        });
        this.#takeover = "reindexing";
      }
    }
  }

  #accept(text: string | undefined, hadState: boolean): void {
    const { name } = this.#setup;
    if (text === undefined && hadState) {
      const message = `The state of "${name}" has disappeared from ${this.raw.location} while in use. Restore it.`;
      throw new SeenError("store_damaged", message);
    }
    if (text === undefined || text === this.#headerText) return;
    const header = parseHeader(text, this.raw.location);
    if (header.move) throw movedError(name, header.move);
    const earlierRules = earlierRulesOf(header, this.#setup);
    const textOf = ({ schemes, recipes }: EarlierRules): string =>
      JSON.stringify([schemes.map(({ name }) => name), recipes]);
    if (textOf(earlierRules) !== textOf(this.earlierRules)) this.earlierRules = earlierRules;
    if (header.format !== this.header.format) this.#preview = undefined;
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
    const advice = "This counts as its first run; if that is unexpected, check the name and the folder";
    warn("state_initialized", `${missing}. ${advice}.`);
  }
}

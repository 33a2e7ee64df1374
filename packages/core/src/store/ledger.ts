import { appendTo, chunksOf } from "../collections.ts";
import { parseDuration } from "../duration.ts";
import { slotsOf, splitFingerprints } from "../identity/fingerprint.ts";
import type { Heritage } from "../identity/hashes.ts";
import type { Listing } from "../identity/listing.ts";
import type { Query, Snapshot } from "./backend.ts";
import { Draft, type Terms } from "./draft.ts";
import type { GuardedStore, Setup } from "./guarded-store.ts";
import { together } from "./together.ts";

/** What a decision needs to have read. */
export interface Ask extends Omit<Query, "slots"> {
  readonly listings?: readonly Listing[];
  /** A check has judged these already, so of a URL's and an id's slot the one that fewer items share will do. */
  readonly again?: boolean;
  /** Of the rows that it will write. */
  readonly bytes?: number;
}

interface Update {
  readonly ask: Ask;
  readonly decide: (draft: Draft) => unknown;
}

/** An update of rows is kept as small as one of this many bytes for each entry. */
const BYTES_PER_ENTRY = 400;

/** Rows are copied several times on their way, so memory needs a bound even where the store has none. */
const MAX_ROW_BYTES = 2 ** 21;

const weightOf = ({ listings, leases, bytes = 0 }: Ask): number =>
  (listings?.length ?? leases?.length ?? 1) + bytes / BYTES_PER_ENTRY;

function slotsFor({ listings = [], again }: Ask, heritage: Heritage): string[] {
  const slots: string[] = [];
  for (const { hashes, notes } of listings) {
    const crowded =
      !again || !hashes.key || hashes.id === hashes.key ? "" : notes.shared && hashes.id ? hashes.key : hashes.id;
    for (const slot of hashes.slotsIn(heritage)) if (slot !== crowded || hashes.kind === "title") slots.push(slot);
  }
  return slots;
}

/** A slot with many versions must be fetched once, not once for each item. */
function queryOf(asks: readonly Ask[], heritage: Heritage): Query {
  const all = (namesIn: (ask: Ask) => readonly string[] | undefined): readonly string[] | undefined => {
    const names = new Set<string>();
    for (const ask of asks) for (const name of namesIn(ask) ?? []) names.add(name);
    return names.size > 0 ? [...names] : undefined;
  };
  return {
    slots: all((ask) => slotsFor(ask, heritage)),
    leases: all(({ leases }) => leases),
    pending: all(({ pending }) => pending),
    facts: all(({ facts }) => facts),
  };
}

/** One consumer's state, as drafts to decide on. Calls that wait at the same moment share one read or one update. */
export class Ledger {
  readonly setup: Setup;
  /** A migration replaces it, so that open claims go on in the new place. */
  store: GuardedStore;
  readonly #cooldown: number;
  readonly #capacity = (): number => this.store.raw.batchSize;
  readonly #update = together(
    (updates: readonly Update[]) => this.#updateAll(updates),
    ({ ask }) => weightOf(ask),
    this.#capacity,
  );

  /** Reads only: what is decided on this draft is not written. */
  readonly look = together((asks: readonly Ask[]) => this.#readAll(asks), weightOf, this.#capacity);

  constructor(setup: Setup, store: GuardedStore) {
    const { resurfaceAfter } = setup.settings;
    this.setup = setup;
    this.store = store;
    this.#cooldown = resurfaceAfter ? parseDuration(resurfaceAfter) : Number.POSITIVE_INFINITY;
  }

  /** Decides on what is asked for and writes the change, atomically. A dry run only decides. */
  async update<Result>(ask: Ask, decide: (draft: Draft) => Result, dryRun = false): Promise<Result> {
    return dryRun ? decide(await this.look(ask)) : (this.#update({ ask, decide }) as Promise<Result>);
  }

  /** As many at a time as one update should carry. */
  chunks<T>(values: readonly T[], bytesOf?: (value: T) => number): Generator<readonly T[]> {
    const { batchSize } = this.store.raw;
    return chunksOf(values, batchSize, bytesOf, Math.min(batchSize * BYTES_PER_ENTRY, MAX_ROW_BYTES));
  }

  #terms(): Terms {
    const { heritage, header } = this.store;
    const { settings, now } = this.setup;
    const policy = { updates: settings.updates ?? "any", cooldown: this.#cooldown, undatedAt: header.imported ?? 0 };
    return { heritage, policy, now: now() };
  }

  async #readAll(asks: readonly Ask[]): Promise<Draft[]> {
    const { heritage } = this.store;
    const query = queryOf(asks, heritage);
    const snapshot = await this.store.read(query);
    // The header has named more places where these items may be.
    if (heritage !== this.store.heritage) return this.#readAll(asks);
    const terms = this.#terms();
    if (asks.length === 1) return [new Draft(query, snapshot, terms)];
    // Each its own history, as a check goes on to assume things in it.
    const bySlot = new Map<string, string[]>();
    for (const found of splitFingerprints(snapshot.fingerprints))
      for (const slot of slotsOf(found)) appendTo(bySlot, slot, found);
    return asks.map((ask) => {
      const fingerprints = [...new Set(slotsFor(ask, heritage))].flatMap((slot) => bySlot.get(slot) ?? []).join("");
      return new Draft(query, { ...snapshot, fingerprints }, terms);
    });
  }

  async #updateAll(updates: readonly Update[]): Promise<unknown[]> {
    const { store } = this;
    await store.prepare();
    const { heritage } = store;
    const query = queryOf(
      updates.map(({ ask }) => ask),
      heritage,
    );
    let results: unknown[] | undefined;
    await store.write(query, (snapshot: Snapshot) => {
      results = undefined;
      if (heritage !== store.heritage) return undefined;
      const draft = new Draft(query, snapshot, this.#terms());
      results = updates.map(({ decide }) => decide(draft));
      return draft.change();
    });
    return results ?? this.#updateAll(updates);
  }
}

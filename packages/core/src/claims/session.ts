import { type Desk, upkeep } from "../batch/desk.ts";
import { mergedJson } from "../identity/json.ts";
import type { Listing } from "../identity/listing.ts";
import { entryOf } from "../identity/record.ts";
import { type Claimant, giveBack, type Refusal, rowsFor, type Setback, type Taken, take } from "../moves/claim.ts";
import { free, renew } from "../moves/lease.ts";
import type { Owed } from "../moves/queue.ts";
import { Recorder, withCompany } from "../moves/record.ts";
import type { Draft } from "../store/draft.ts";
import type { Setup } from "../store/guarded-store.ts";
import type { Agenda } from "./agenda.ts";
import { leaseLost, Renewal, renewalPeriod, Work } from "./renewal.ts";

/** An item that a session has claimed. */
export interface Held<T> extends Taken {
  readonly listing: Listing<T>;
  readonly owed: Owed<T>;
}

/** How the work on an item ended. `metadata` is JSON, to store with its record. */
export type Ending<T> = { readonly held: Held<T> } & (
  | Setback
  | { readonly how: "done"; readonly metadata?: string | undefined }
);

export type Fate = Ending<unknown>["how"] | Refusal;

export interface SessionOptions<T> extends Omit<Claimant, "id"> {
  readonly agenda: Agenda<T>;
  /** Under a limit or a strict order, which items come first matters. */
  readonly mayScatter: boolean;
  /** Nothing is taken after an item that another run holds. */
  readonly strict: boolean;
  /** Called once what became of an item is stored. A last failure is followed by `given_up`. */
  readonly onFate: (owed: Owed<T>, fate: Fate, error?: unknown) => void;
}

const MAX_LOOK_AHEAD = 512;

const bytesOf = ({ row }: Owed): number => row.kept.item?.length ?? 0;

/** One owner's leases, from taking items until each is recorded or given back. `claim` and `process` both use it. */
export class Session<T> {
  /** In the order taken. */
  readonly held = new Set<Held<T>>();
  readonly renewal = new Renewal(() => this.#renewAll());
  claimant: Claimant;
  readonly #desk: Desk;
  readonly #options: SessionOptions<T>;
  /** How many held items each lease covers: two versions of an item share theirs. */
  readonly #uses = new Map<string, number>();
  /** How far to look past what is wanted, as other workers may have taken the next items. */
  #lookAhead = 0;
  #renewedAt: number;
  /** Recorded for the first time since the last upkeep; undefined if nothing was written. */
  #added: Listing[] | undefined;

  constructor(desk: Desk, options: SessionOptions<T>) {
    const { length, recordFirst, maxAttempts, dryRun } = options;
    this.#desk = desk;
    this.#options = options;
    this.claimant = { id: crypto.randomUUID().slice(-12), length, recordFirst, maxAttempts, dryRun };
    this.#renewedAt = desk.ledger.setup.now();
  }

  get setup(): Setup {
    return this.#desk.ledger.setup;
  }

  /**
   * Stores these endings and then claims up to `wanted` items, in one update where they fit. With `eager` it returns
   * as soon as it has any. After a failure, the endings that were not stored are still held.
   */
  async turn(endings: readonly Ending<T>[], wanted = 0, eager = false): Promise<Held<T>[]> {
    const { ledger } = this.#desk;
    const { agenda } = this.#options;
    const chunks = [...ledger.chunks(endings, ({ held }) => bytesOf(held.owed))];
    while (chunks.length > 1) await this.#step(chunks.shift() as Ending<T>[], [], 0);
    const taken: Held<T>[] = [];
    for (let ending = chunks[0] ?? []; ; ending = []) {
      const room = eager && taken.length > 0 ? 0 : wanted - taken.length;
      const next = await agenda.next(room && Math.min(room + this.#lookAhead, ledger.store.raw.batchSize));
      const [offer = []] = ledger.chunks(next, bytesOf);
      agenda.putBack(next.slice(offer.length));
      if (ending.length + offer.length === 0) return taken;
      for (const held of await this.#step(ending, offer, room)) taken.push(held);
    }
  }

  /** Runs `act` with the leases of these items kept alive. */
  async during<Result>(held: readonly Held<T>[], act: (work: Work<Held<T>>) => Result): Promise<Awaited<Result>> {
    const work = new Work(held);
    this.renewal.start(work, this.claimant.length);
    try {
      return await act(work);
    } finally {
      this.renewal.end(work);
    }
  }

  /** Whether the timer's first renewal would come too late for leases that have aged since they were taken. */
  get isRenewalDue(): boolean {
    return this.#desk.ledger.setup.now() - this.#renewedAt >= renewalPeriod(this.claimant.length);
  }

  async extend(length = this.claimant.length): Promise<void> {
    const before = this.claimant;
    this.claimant = { ...before, length };
    const stands = await this.renewal.renew().catch((error) => {
      // The timer keeps its period, so the leases that it renews must keep their length.
      this.claimant = before;
      throw error;
    });
    if (length !== before.length) this.renewal.reset(length);
    if (!stands) throw leaseLost();
  }

  async upkeep(): Promise<void> {
    const added = this.#added;
    this.#added = undefined;
    if (added) await upkeep(this.#desk, added);
  }

  async #renewAll(): Promise<ReadonlySet<Held<T>>> {
    const { ledger } = this.#desk;
    ledger.setup.checkOpen();
    const startedAt = ledger.setup.now();
    const lost = new Set<Held<T>>();
    for (const chunk of this.claimant.recordFirst ? [] : ledger.chunks([...this.held])) {
      const failed = await ledger.update({ leases: chunk.flatMap(({ owed }) => owed.leases) }, (draft) =>
        chunk.filter(({ owed, attempt }) => !renew(draft, owed.leases, this.claimant, attempt)),
      );
      // One that has ended meanwhile has no lease left to lose.
      for (const held of failed) if (this.held.has(held)) lost.add(held);
    }
    if (lost.size === 0) this.#renewedAt = startedAt;
    return lost;
  }

  async #step(endings: readonly Ending<T>[], offer: readonly Owed<T>[], wanted: number): Promise<Held<T>[]> {
    const { agenda, onFate, mayScatter, strict } = this.#options;
    const freed = endings.map(({ held }) => this.#letGo(held));
    const { outcomes, recorder } = await this.#update(endings, freed, offer, wanted).catch((error) => {
      for (const { held } of endings) this.#hold(held);
      throw error;
    });
    for (const ending of endings) {
      const { owed, attempt } = ending.held;
      onFate(owed, ending.how, "error" in ending ? ending.error : undefined);
      if (ending.how === "failed" && attempt >= this.claimant.maxAttempts) onFate(owed, "given_up");
    }
    if (recorder?.wrote) this.#added ??= [];
    if (this.#desk.stories) for (const listing of recorder?.added ?? []) this.#added?.push(listing);

    agenda.putBack(offer.slice(outcomes.length));
    const taken: Held<T>[] = [];
    for (const [at, outcome] of outcomes.entries()) {
      const owed = offer[at] as Owed<T>;
      if (typeof outcome === "string") {
        agenda.settle(owed);
        onFate(owed, outcome);
      } else taken.push(this.#hold({ ...outcome, listing: owed.listing, owed }));
    }
    if (strict && outcomes.includes("busy")) agenda.close();
    if (mayScatter && outcomes.includes("busy")) agenda.scatter();
    const passed = outcomes.length - taken.length;
    if (offer.length > 0) this.#lookAhead = Math.min(Math.max(2 * passed, this.#lookAhead >> 1), MAX_LOOK_AHEAD);
    return taken;
  }

  async #update(endings: readonly Ending<T>[], freed: readonly string[][], offer: readonly Owed<T>[], wanted: number) {
    const { ledger } = this.#desk;
    const { claimant } = this;
    // Under at-most-once the record came first, so most endings have nothing to add.
    const needsStoring = (ending: Ending<T>): boolean =>
      !claimant.recordFirst ||
      (ending.how === "done" && !!(ending.metadata ?? ending.held.listing.notes.followers?.length));
    const all = [...endings.filter(needsStoring).map(({ held }) => held.owed), ...offer];
    if (all.length === 0) return { outcomes: [] as (Taken | Refusal)[], recorder: undefined };
    const ask = {
      listings: withCompany(all.map(({ listing }) => listing)),
      again: true,
      leases: all.flatMap(({ leases }) => leases),
      pending: all.flatMap((owed) => withCompany([owed.listing]).flatMap(rowsFor(owed))),
      bytes: all.reduce((sum, owed) => sum + bytesOf(owed), 0),
    };
    const decide = (draft: Draft) => {
      const judge = draft.judge();
      const recorder = new Recorder(draft, judge, ledger.setup);
      for (const [at, ending] of endings.entries()) {
        if (needsStoring(ending)) this.#end(draft, recorder, ending, freed[at] as string[]);
      }
      const outcomes: (Taken | Refusal)[] = [];
      for (let left = wanted; left > 0 && outcomes.length < offer.length; ) {
        outcomes.push(take(draft, judge, recorder, offer[outcomes.length] as Owed<T>, claimant));
        if (typeof outcomes.at(-1) !== "string") left--;
        else if (outcomes.at(-1) === "busy" && this.#options.strict) break;
      }
      return { outcomes, recorder };
    };
    return ledger.update(ask, decide, this.#options.dryRun);
  }

  /** What is done is recorded even if its lease was lost meanwhile: the action has happened. */
  #end(draft: Draft, recorder: Recorder, ending: Ending<T>, leases: readonly string[]): void {
    const { owed, listing, attempt, recorded } = ending.held;
    if (ending.how !== "done") {
      giveBack(draft, owed, attempt, ending, this.claimant);
      const attempts = ending.how === "unstarted" ? attempt - 1 : attempt;
      free(draft, leases, this.claimant.id, owed.name === undefined ? attempts : 0);
      return;
    }
    const delivered = listing.with({}, mergedJson(listing.identity.metadata, ending.metadata));
    const amended = recorded && entryOf(delivered, recorded.version);
    if (amended && amended.fingerprint !== recorded.entry.fingerprint) {
      draft.remove(recorded.entry.fingerprint);
      draft.add(amended);
    }
    recorder.record(delivered, rowsFor(owed), owed.row);
    free(draft, leases, this.claimant.id);
  }

  #hold(held: Held<T>): Held<T> {
    this.held.add(held);
    for (const name of held.owed.leases) this.#uses.set(name, (this.#uses.get(name) ?? 0) + 1);
    return held;
  }

  /** Gives the leases that no held item uses any longer. */
  #letGo(held: Held<T>): string[] {
    this.held.delete(held);
    const unused: string[] = [];
    for (const name of held.owed.leases) {
      const others = (this.#uses.get(name) ?? 1) - 1;
      if (others > 0) this.#uses.set(name, others);
      else if (this.#uses.delete(name)) unused.push(name);
    }
    return unused;
  }
}

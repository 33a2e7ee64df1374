import { type ConsumerState, upkeep } from "../batch/consumer-state.ts";
import type { Listing } from "../identity/listing.ts";
import { askFor, expire, giveUp, type Refusal } from "../outbox/moves.ts";
import type { Owed } from "../outbox/queue.ts";
import { hasExpired } from "../outbox/rest.ts";
import { isHeld } from "../rows/head.ts";
import type { Ask } from "../store/ask.ts";
import type { Draft } from "../store/draft.ts";
import { type Claimed, type Ending, end, type Held, heldOf, needsStoring, reportsOf, take } from "./held.ts";
import type { Leases } from "./leases.ts";
import { isEdit } from "./lines.ts";
import type { Schedule } from "./schedule.ts";
import type { RunOptions } from "./terms.ts";

export type Fate = Exclude<Ending<unknown>["how"], "postponed"> | Refusal | "deferred";

export interface SessionOptions<T> {
  readonly terms: RunOptions;
  readonly schedule: Schedule<T>;
  /** An edit is shown in place of the version before it. */
  readonly isDigest: boolean;
  /** Called once what became of a version is stored. A last failure is followed by `given_up`. */
  readonly onFate: (owed: Owed<T>, fate: Fate, error?: unknown) => void;
}

/** What became of an offer. */
interface Claims<T> {
  readonly taken: Claimed<T>[][];
  readonly refused: (readonly [Owed<T>, Refusal])[];
  readonly unused: (readonly Owed<T>[])[];
  /** An item did not fit. */
  isFull: boolean;
}

const MAX_LOOK_AHEAD = 512;

/** Takes a run's items in turn, and stores how each has ended. `claim`, `process` and `filter` all use it. */
export class Session<T> {
  readonly leases: Leases<T>;
  readonly #state: ConsumerState;
  readonly #options: SessionOptions<T>;
  /** How far to look past what is wanted, as other workers may have taken the next items. */
  #lookAhead = 0;
  #isFull = false;
  #expired = 0;
  /** Recorded for the first time since the last upkeep; undefined if nothing was recorded. */
  #added: Listing[] | undefined;

  constructor(state: ConsumerState, leases: Leases<T>, options: SessionOptions<T>) {
    this.#state = state;
    this.leases = leases;
    this.#options = options;
  }

  /**
   * Stores these endings and then claims up to `wanted` items, in one update where they fit. With `eager` it returns
   * as soon as it has any. After a failure, the endings that were not stored are still held.
   */
  async turn(endings: readonly Ending<T>[], wanted = 0, eager = false): Promise<Held<T>[]> {
    const { ledger } = this.#state;
    const { schedule } = this.#options;
    const chunks = [...ledger.chunks(endings)];
    while (chunks.length > 1) await this.#step(chunks.shift() as Ending<T>[], [], 0);
    const taken: Held<T>[] = [];
    for (let ending = chunks[0] ?? []; ; ending = []) {
      const room = this.#isFull || (eager && taken.length > 0) ? 0 : wanted - taken.length;
      const count = room && Math.min(room + this.#lookAhead, ledger.store.raw.batchSize);
      const offer = await schedule.next(count, taken.length > 0);
      if (ending.length + offer.length === 0) return taken;
      for (const held of await this.#step(ending, offer, room)) taken.push(held);
    }
  }

  /** Up to `count` of the items that would come next, going by their rows as they were read. It ends the taking. */
  async preview(count: number): Promise<Owed<T>[]> {
    const { schedule, onFate } = this.#options;
    const now = this.#state.ledger.setup.now();
    const items: Owed<T>[] = [];
    while (items.length < count) {
      const [versions] = await schedule.next(1);
      if (!versions) break;
      const head = versions[0]?.row?.head;
      const refusal = head?.reason === "given_up" ? head.reason : head && isHeld(head, now) && "busy";
      if (refusal) for (const owed of versions) onFate(owed, refusal);
      else items.push(...this.#shownOf(versions));
    }
    return items.slice(0, count);
  }

  /** Those that a limit or a busy receiver has kept the run from, which would otherwise pile up. It ends the taking. */
  async skipExpired(): Promise<void> {
    const { ledger } = this.#state;
    const { schedule, terms, onFate } = this.#options;
    const { holder } = this.leases;
    const isOld = ({ row, verdict }: Owed): boolean =>
      !verdict && row !== undefined && hasExpired(row.head, ledger.setup.now(), holder);
    while (Number.isFinite(holder.expireAfter)) {
      const offer = await schedule.next(ledger.store.raw.batchSize);
      if (offer.length === 0) return;
      const old = offer.flat().filter(isOld);
      if (old.length === 0) continue;
      const decide = (draft: Draft): Owed<T>[] => old.filter((owed) => expire(draft, owed, holder));
      for (const owed of await ledger.update(askFor(old), decide, terms.dryRun)) {
        this.#expired++;
        schedule.clear(owed);
        onFate(owed, "skipped");
      }
    }
  }

  hold(claims: readonly Claimed<T>[]): Held<T> {
    const held = heldOf(claims);
    this.leases.held.add(held);
    if (this.leases.holder.recordFirst) this.#noteRecorded(held.status === "new" ? [held.listing] : []);
    return held;
  }

  /** Once the run has taken all that it will. */
  warnOfExpired(): void {
    const message = `Skipped ${this.#expired} pending for longer than \`expireAfter\`.`;
    if (this.#expired > 0) this.#state.ledger.setup.warn("items_skipped", message);
  }

  /** A postponed item is safely pending, unless its caller has to bring it again or it is recorded already. */
  fateOf({ how }: Ending<T>): Fate {
    const { isGuard, recordFirst } = this.leases.holder;
    if (how !== "postponed") return how;
    return isGuard || recordFirst ? "failed" : "deferred";
  }

  async upkeep(): Promise<void> {
    const added = this.#added;
    this.#added = undefined;
    if (added && !this.#options.terms.dryRun) await upkeep(this.#state, added);
  }

  async #step(endings: readonly Ending<T>[], offer: readonly Owed<T>[][], wanted: number): Promise<Held<T>[]> {
    const { schedule, terms, onFate } = this.#options;
    const { holder, held } = this.leases;
    const stored = endings.filter((ending) => needsStoring(ending, holder));
    const overtaken = stored.flatMap(({ how, held }) =>
      schedule.overtakenBy(held.versions[0] as Owed<T>).filter((earlier) => how === "done" || isAhead(held, earlier)),
    );
    const decide = (draft: Draft) => ({
      rows: stored.map((ending) => end(draft, ending, holder)),
      givenUp: overtaken.filter((owed) => giveUp(draft, owed)),
      claims: this.#claim(draft, offer, wanted),
    });
    for (const ending of endings) held.delete(ending.held);
    const updating =
      stored.length + offer.length > 0 &&
      this.#state.ledger.update(askOf(stored, [...overtaken, ...offer.flat()]), decide, terms.dryRun);
    const decided = await (updating || Promise.resolve(undefined)).catch((error) => {
      for (const ending of endings) held.add(ending.held);
      throw error;
    });

    for (const [at, { held }] of stored.entries())
      for (const [version, owed] of held.versions.entries()) owed.row = decided?.rows[at]?.[version] ?? owed.row;
    for (const ending of endings) this.#report(ending);
    for (const owed of decided?.givenUp ?? []) onFate(owed, "given_up");
    return decided ? this.#accept(decided.claims, offer.length) : [];
  }

  #claim(draft: Draft, offer: readonly Owed<T>[][], wanted: number): Claims<T> {
    const { schedule, terms, isDigest } = this.#options;
    const claims: Claims<T> = { taken: [], refused: [], unused: [], isFull: false };
    let isBlocked = false;
    const behindBusy = new Set<Owed<T>>();
    for (const versions of offer) {
      if (behindBusy.has(versions[0] as Owed<T>)) continue;
      let shown: Claimed<T>[] | undefined;
      for (const [at, owed] of versions.entries()) {
        const joins = isDigest && shown !== undefined && isEdit((shown.at(-1) as Claimed<T>).owed, owed);
        if (!joins && terms.fits) claims.isFull ||= !terms.fits(this.#itemsWith(claims, versions.slice(at)));
        if (!joins && (isBlocked || claims.isFull || claims.taken.length >= wanted)) {
          claims.unused.push(versions.slice(at));
          break;
        }
        const result = take(draft, owed, this.leases.holder, schedule.isRepeat(owed));
        if (typeof result === "string") claims.refused.push([owed, result]);
        else if (joins) shown?.push(result);
        else {
          shown = [result];
          claims.taken.push(shown);
        }
        if (result !== "busy") continue;
        for (const later of schedule.after(owed)) behindBusy.add(later);
        isBlocked = terms.stopOnFailure === true;
        break;
      }
    }
    return claims;
  }

  /** Of an item's successive versions, those that no edit stands for. */
  #shownOf(versions: readonly Owed<T>[]): Owed<T>[] {
    return versions.filter((owed, at) => {
      const later = versions[at + 1];
      return !(this.#options.isDigest && later && isEdit(owed, later));
    });
  }

  /** What would be held, with the first item that these versions make. */
  #itemsWith({ taken }: Claims<T>, versions: readonly Owed<T>[]): Owed<T>[] {
    const held = Array.from(this.leases.held, (one) => one.versions.at(-1));
    return [...held, ...taken.map((claims) => claims.at(-1)?.owed), this.#shownOf(versions)[0]] as Owed<T>[];
  }

  #accept({ taken, refused, unused, isFull }: Claims<T>, offered: number): Held<T>[] {
    const { schedule, terms, onFate } = this.#options;
    this.#isFull ||= isFull;
    schedule.putBack(unused);
    for (const [owed, refusal] of refused) {
      if (refusal === "busy") schedule.block(owed);
      else schedule.clear(owed);
      if (refusal === "skipped") this.#expired++;
      onFate(owed, refusal);
      if (refusal === "busy") for (const later of schedule.after(owed)) onFate(later, refusal);
    }
    const isContended = refused.some(([, refusal]) => refusal === "busy");
    if (isContended && terms.stopOnFailure) schedule.close();
    // Under a limit or an order, which items come first matters.
    else if (isContended && terms.limit === undefined && !terms.oldestFirst) schedule.scatter();
    if (offered > 0) this.#lookAhead = Math.min(Math.max(2 * refused.length, this.#lookAhead >> 1), MAX_LOOK_AHEAD);
    return taken.map((claims) => this.hold(claims));
  }

  #report(ending: Ending<T>): void {
    const { onFate } = this.#options;
    const { held, how } = ending;
    const shown = held.versions.at(-1) as Owed<T>;
    for (const owed of held.versions) if (owed !== shown && how === "done") onFate(owed, "already_seen");
    onFate(shown, this.fateOf(ending), "error" in ending ? ending.error : undefined);
    if (how !== "done") {
      if (shown.row?.head.reason === "given_up") onFate(shown, "given_up");
      if (ending.lingering) this.leases.keepUntil(held, ending.lingering);
      return;
    }
    const isFirst = held.status === "new" && !this.leases.holder.recordFirst;
    this.#noteRecorded(this.#state.stories ? [...(isFirst ? [held.listing] : []), ...reportsOf(held)] : []);
  }

  #noteRecorded(listings: readonly Listing[]): void {
    this.#added ??= [];
    if (this.#state.stories) this.#added.push(...listings);
  }
}

/** It has reached a destination that has just refused the earlier version, which would undo it if it came later. */
function isAhead({ steps = [] }: Held<unknown>, { row, triedSteps = [] }: Owed): boolean {
  const done = new Map(row?.head.steps);
  return steps.some(([name]) => triedSteps.includes(name) && !done.has(name));
}

function askOf(endings: readonly Ending<unknown>[], others: readonly Owed[]): Ask {
  const ask = askFor([...endings.flatMap(({ held }) => held.versions), ...others]);
  const reports = endings.flatMap(({ held, how }) => (how === "done" ? reportsOf(held) : []));
  return reports.length === 0 ? ask : { pending: ask.pending, listings: [...(ask.listings ?? []), ...reports] };
}

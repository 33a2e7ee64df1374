import type { Owed } from "../outbox/queue.ts";
import type { Head } from "../rows/head.ts";
import { isEdit, type Lines } from "./lines.ts";
import { headOf } from "./order.ts";

const LONG_LIST = 1000;
const MAX_SCATTERS = 16;
/** After this many failures, a version no longer blocks its correction. */
const FAILURES_TO_OVERTAKE = 3;

/**
 * How versions are handed out: each once the one before it is delivered; in that order, but to be held at once; or an
 * item's together, and then perhaps in batches.
 */
export type Grouping = "single" | "listed" | "together" | "batches";

/** `cleared` lets its successor go. `overtaken` does too, and is given up if that succeeds. */
type Turn = "waiting" | "offered" | "cleared" | "overtaken" | "stuck";

export interface Rests {
  isResting(head: Head): boolean;
  /** Gets each version that is passed over, as it or an earlier one rests. */
  onResting(owed: Owed): void;
}

/** Hands out what a run owes, in order. A version waits until the one before it is out of the way. */
export class Schedule<T> {
  readonly #pages: AsyncIterator<readonly Owed<T>[]>;
  readonly #lines: Lines;
  readonly #grouping: Grouping;
  readonly #rests: Rests;
  /** The next is last. */
  #ready: Owed<T>[] = [];
  #isClosed = false;
  #scatters = 0;
  /** Only of versions that have an earlier or a later one. */
  readonly #turns = new WeakMap<Owed, Turn>();
  /** Those that this run has tried and offers again, each with the batch that it is to be in. */
  readonly #repeats = new WeakMap<Owed, object>();
  /** Their place in the order came while they still had to wait. */
  readonly #passed = new WeakSet<Owed>();
  #batch: unknown;

  constructor(pages: AsyncIterator<readonly Owed<T>[]>, lines: Lines, grouping: Grouping, rests: Rests) {
    this.#rests = rests;
    this.#pages = pages;
    this.#lines = lines;
    this.#grouping = grouping;
  }

  /**
   * Up to `count` items, each as the versions to claim together; none only if there are none now. With `joining`, they
   * are to share a batch with the last ones. Those not used must be put back.
   */
  async next(count: number, joining = false): Promise<Owed<T>[][]> {
    const due: Owed<T>[][] = [];
    while (due.length < count && !this.#isClosed) {
      const owed = this.#ready.pop();
      if (!owed && (due.length > 0 || !(await this.#turnPage()))) break;
      if (!owed || !this.#isDue(owed)) continue;
      if (this.#grouping === "batches" && (joining || due.length > 0) && this.#batchOf(owed) !== this.#batch) {
        this.#ready.push(owed);
        break;
      }
      if (this.#grouping === "batches") this.#batch = this.#batchOf(owed);
      due.push(this.#offer(owed));
    }
    return due;
  }

  async hasNext(): Promise<boolean> {
    const next = await this.next(1);
    this.putBack(next);
    return next.length > 0;
  }

  putBack(unused: readonly (readonly Owed<T>[])[]): void {
    for (const versions of unused.toReversed()) {
      for (const owed of versions) this.#note(owed, "waiting");
      this.#ready.push(versions[0] as Owed<T>);
    }
  }

  /** Offers items that this run has tried once more, next and in a batch of their own. */
  repeat(items: readonly (readonly Owed<T>[])[]): void {
    const batch = {};
    for (const owed of items.flat()) this.#repeats.set(owed, batch);
    this.putBack(items);
  }

  isRepeat(owed: Owed): boolean {
    return this.#repeats.has(owed);
  }

  /** It is delivered or given up, so its successor may go. */
  clear(owed: Owed<T>): void {
    this.#note(owed, "cleared");
    for (const later of this.#lines.later.get(owed) ?? [])
      if (this.#turns.get(later) === "waiting") this.#ready.push(later as Owed<T>);
  }

  /** Its `attempts`th attempt has failed. Gives whether its successor is offered all the same, and next. */
  fail(owed: Owed<T>, attempts: number): boolean {
    const later = attempts >= FAILURES_TO_OVERTAKE ? this.#laterOf(owed) : undefined;
    const isOvertaken = later !== undefined && (this.#turns.get(later) ?? "waiting") === "waiting";
    this.#note(owed, isOvertaken ? "overtaken" : "stuck");
    if (isOvertaken) this.#ready.push(later);
    return isOvertaken;
  }

  /** Another run holds it, so this one offers none of its successors. */
  block(owed: Owed<T>): void {
    for (const later of this.after(owed)) this.#note(later, "stuck");
  }

  /** The versions that wait for this one. */
  *after(owed: Owed<T>): Generator<Owed<T>> {
    for (let later = this.#laterOf(owed); later; later = this.#laterOf(later)) yield later;
  }

  /** The earlier versions that this one has gone ahead of. */
  overtakenBy(owed: Owed<T>): Owed<T>[] {
    const overtaken: Owed<T>[] = [];
    for (let one = this.#lines.earlier.get(owed); one; one = this.#lines.earlier.get(one)) {
      if (this.#turns.get(one) !== "overtaken") break;
      overtaken.push(one as Owed<T>);
    }
    return overtaken;
  }

  /** Hands out nothing more. */
  close(): void {
    this.#isClosed = true;
  }

  /**
   * Goes on from a random place, and comes round to the rest later. Workers with one long list would otherwise all
   * fight over its head. A short list keeps its order.
   */
  scatter(): void {
    // Each costs a pass over the list, so a few must do.
    if (this.#ready.length < LONG_LIST || this.#scatters++ >= MAX_SCATTERS) return;
    const cut = Math.floor(Math.random() * this.#ready.length);
    this.#ready = [...this.#ready.slice(cut), ...this.#ready.slice(0, cut)];
  }

  #isDue(owed: Owed<T>): boolean {
    if ((this.#turns.get(owed) ?? "waiting") !== "waiting") return false;
    const earlier = this.#lines.earlier.get(owed);
    const turn = earlier && this.#turns.get(earlier);
    const isHeldWith = turn === "offered" && this.#grouping === "listed";
    if (earlier && turn !== "cleared" && turn !== "overtaken" && !isHeldWith) {
      this.#turns.set(owed, "waiting");
      this.#passed.add(owed);
      return false;
    }
    const head = owed.row?.head;
    if (head?.next_try && !earlier && this.#restsOn(owed, head)) {
      for (const resting of [owed, ...this.after(owed)]) this.#rests.onResting(resting);
      this.#note(owed, "stuck");
      return false;
    }
    // A version that keeps killing the run never fails in one, so its successor goes in its place.
    const hasKilled = head?.reason === "interrupted" && head.lease !== undefined && this.#grouping === "single";
    return !(hasKilled && this.#laterOf(owed) && this.fail(owed, (head.died ?? 0) + 1));
  }

  /** A correction that is untried wakes a version that has failed, as it can only go straight after that. */
  #restsOn(owed: Owed<T>, head: Head): boolean {
    const later = this.#laterOf(owed);
    const isCorrected = !head.busy && later !== undefined && !headOf(later)?.tried_at;
    return !isCorrected && !this.isRepeat(owed) && this.#rests.isResting(head);
  }

  #offer(first: Owed<T>): Owed<T>[] {
    const versions = [first];
    for (const later of this.#grouping === "single" ? [] : this.after(first)) {
      const last = versions.at(-1) as Owed<T>;
      if (this.#grouping === "listed" && !this.#passed.has(later)) break;
      if (this.#grouping === "batches" && !isEdit(last, later) && this.#batchOf(later) !== this.#batch) break;
      versions.push(later);
    }
    for (const owed of versions) this.#note(owed, "offered");
    return versions;
  }

  /** Items that have failed never share a batch with untried ones. */
  #batchOf(owed: Owed<T>): unknown {
    return this.#repeats.get(owed) ?? (headOf(owed)?.attempts ?? 0) > 0;
  }

  #laterOf(owed: Owed<T>): Owed<T> | undefined {
    return this.#lines.later.get(owed)?.[0] as Owed<T> | undefined;
  }

  #note(owed: Owed, turn: Turn): void {
    if (this.#lines.earlier.has(owed) || this.#lines.later.has(owed)) this.#turns.set(owed, turn);
  }

  async #turnPage(): Promise<boolean> {
    const page = await this.#pages.next();
    if (!page.done) this.#ready = [...page.value.toReversed(), ...this.#ready];
    return !page.done;
  }
}

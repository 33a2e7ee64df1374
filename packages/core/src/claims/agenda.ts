import { appendTo } from "../collections.ts";
import type { Owed } from "../moves/queue.ts";

const LONG_LIST = 1000;
const MAX_SCATTERS = 16;

const lineOf = ({ leases }: Owed): string => leases.at(-1) as string;

/** Hands out what is owed, in order. With `oneByOne`, an item's version waits until the one before it is settled. */
export class Agenda<T> {
  readonly #pages: AsyncIterator<readonly Owed<T>[]>;
  /** The next is last. */
  #ready: Owed<T>[] = [];
  #isClosed = false;
  /** By their widest lease: the version whose turn it is, and the ones behind it. */
  readonly #lines: Map<string, Owed<T>[]> | undefined;
  /** Passed over while it was not their turn. */
  readonly #waiting = new Set<Owed<T>>();
  #scatters = 0;

  constructor(pages: AsyncIterator<readonly Owed<T>[]>, oneByOne: boolean) {
    this.#pages = pages;
    this.#lines = oneByOne ? new Map() : undefined;
  }

  /** Up to `count`, and none only if there are none now. Those not used must be put back. */
  async next(count: number): Promise<Owed<T>[]> {
    const due: Owed<T>[] = [];
    while (due.length < count && !this.#isClosed) {
      const owed = this.#ready.pop();
      if (owed && (this.#lines?.get(lineOf(owed))?.[0] ?? owed) === owed) due.push(owed);
      else if (owed) this.#waiting.add(owed);
      else if (due.length > 0 || !(await this.#turnPage())) break;
    }
    return due;
  }

  async hasNext(): Promise<boolean> {
    const next = await this.next(1);
    this.putBack(next);
    return next.length > 0;
  }

  /** Hands out nothing more. */
  close(): void {
    this.#isClosed = true;
  }

  putBack(unused: readonly Owed<T>[]): void {
    for (const owed of unused.toReversed()) this.#ready.push(owed);
  }

  settle(owed: Owed<T>): void {
    const line = this.#lines?.get(lineOf(owed));
    line?.shift();
    if (!line?.[0]) this.#lines?.delete(lineOf(owed));
    else if (this.#waiting.delete(line[0])) this.#ready.push(line[0]);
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

  async #turnPage(): Promise<boolean> {
    const page = await this.#pages.next();
    if (page.done) return false;
    for (const owed of page.value) if (this.#lines) appendTo(this.#lines, lineOf(owed), owed);
    this.#ready = [...page.value.toReversed(), ...this.#ready];
    return true;
  }
}

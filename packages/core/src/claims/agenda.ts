import { appendTo } from "../collections.ts";
import type { Owed } from "../moves/queue.ts";

const LONG_LIST = 1000;
const MAX_SCATTERS = 16;

/** Hands out what is owed, in order. With `oneByOne`, an item's version waits until the one before it is settled. */
export class Agenda<T> {
  readonly #pages: AsyncIterator<readonly Owed<T>[]>;
  /** The next is last. */
  #ready: Owed<T>[] = [];
  #isExhausted = false;
  /** By their widest lease: the version whose turn it is, and the ones behind it. Only the first is ever ready. */
  readonly #lines: Map<string, Owed<T>[]> | undefined;
  #scatters = 0;

  constructor(pages: AsyncIterator<readonly Owed<T>[]>, oneByOne: boolean) {
    this.#pages = pages;
    this.#lines = oneByOne ? new Map() : undefined;
  }

  /** Up to `count`, and none only if there are none now. Those not used must be put back. */
  async next(count: number): Promise<Owed<T>[]> {
    while (count > 0 && this.#ready.length === 0 && !this.#isExhausted) {
      const page = await this.#pages.next();
      if (page.done) this.#isExhausted = true;
      else this.#ready = [...page.value.filter((owed) => this.#joinsFirst(owed)).reverse(), ...this.#ready];
    }
    return this.#ready.splice(Math.max(this.#ready.length - count, 0)).reverse();
  }

  putBack(unused: readonly Owed<T>[]): void {
    for (const owed of unused.toReversed()) this.#ready.push(owed);
  }

  settle({ leases }: Owed<T>): void {
    const name = leases.at(-1) as string;
    const line = this.#lines?.get(name);
    line?.shift();
    if (line?.[0]) this.#ready.push(line[0]);
    else this.#lines?.delete(name);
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

  #joinsFirst(owed: Owed<T>): boolean {
    const name = owed.leases.at(-1) as string;
    if (this.#lines) appendTo(this.#lines, name, owed);
    return (this.#lines?.get(name)?.length ?? 1) === 1;
  }
}

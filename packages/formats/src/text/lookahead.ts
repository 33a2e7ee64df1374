/** A stream whose beginning can be looked at before it is consumed. */
export class Lookahead<T> {
  readonly held: T[] = [];
  readonly #source: AsyncGenerator<T>;

  constructor(source: AsyncGenerator<T>) {
    this.#source = source;
  }

  /** Holds pieces until `enough` accepts the newest one, or the stream ends. */
  async holdUntil(enough: (piece: T) => boolean): Promise<void> {
    for (let next = await this.#source.next(); !next.done; next = await this.#source.next()) {
      this.held.push(next.value);
      if (enough(next.value)) return;
    }
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<T> {
    yield* this.held.splice(0);
    yield* this.#source;
  }

  async close(): Promise<void> {
    await this.#source.return(undefined);
  }
}

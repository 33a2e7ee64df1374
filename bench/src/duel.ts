import { startRedis } from "../../test/support/redis-server.ts";
import { type Contender, type Field, fieldOn, PEERS, type Terms } from "./contenders.ts";
import { asParsed, type Post, poll, posts, type Shape } from "./items.ts";
import { race } from "./measure.ts";

/** Microseconds an item, by contender. */
export type Times = Record<string, number>;

export const bestPeer = (times: Times): number =>
  Math.min(...PEERS.map((name) => times[name] ?? Number.POSITIVE_INFINITY));

/** The contenders on one backend, over stores of one size. */
export class Duel {
  readonly #field: Field;
  readonly #stored: number;
  readonly #shape: Shape;
  #next: number;

  static async run<T>(backend: "SQLite" | "Redis", terms: Terms, work: (duel: Duel) => Promise<T>): Promise<T> {
    const server = backend === "Redis" ? await startRedis() : undefined;
    const field = await fieldOn(backend, server?.url ?? "", terms);
    try {
      return await work(new Duel(field, terms.stored, terms.shape));
    } finally {
      for (const contender of Object.values(field)) await contender.close();
      await server?.stop();
    }
  }

  private constructor(field: Field, stored: number, shape: Shape) {
    this.#field = field;
    this.#stored = stored;
    this.#shape = shape;
    this.#next = stored;
  }

  filter(batch: number): Promise<Times> {
    return this.#race(
      batch,
      (round) => poll(round, batch, this.#stored, this.#shape),
      (one, items) => one.filter(items),
    );
  }

  /** One at a time, timed a hundred together. */
  isNew(): Promise<Times> {
    return this.#race(
      100,
      (round) => poll(round, 100, this.#stored, this.#shape),
      async (one, items) => {
        const answers: unknown[] = [];
        for (const item of items) answers.push(await one.isNew(item));
        return answers[0] === undefined ? undefined : answers;
      },
    );
  }

  async mark(batch: number): Promise<Times> {
    const first = this.#next;
    const input = (round: number): Post[] => {
      this.#next = first + (round + 1) * batch;
      return posts(first + round * batch, batch, this.#shape);
    };
    const times = await this.#race(batch, input, (one, items) => one.mark(items));
    for (const [name, one] of Object.entries(this.#field)) {
      if ((await one.filter(posts(this.#next - batch, batch, this.#shape)))?.some(Boolean))
        throw new Error(`${name} lost a mark`);
    }
    return times;
  }

  async #race(
    batch: number,
    items: (round: number) => Post[],
    work: (one: Contender, items: Post[]) => unknown,
  ): Promise<Times> {
    const runners = Object.entries(this.#field).map(([name, one]) => [name, (given: Post[]) => work(one, given)]);
    const rounds = this.#shape.bytes > 1000 ? 9 : { 1: 500, 100: 100 }[batch] || 31;
    const times = await race({
      rounds,
      input: (round) => asParsed(items(round)),
      runners: Object.fromEntries(runners),
    });
    return Object.fromEntries(Object.entries(times).map(([name, time]) => [name, (time * 1000) / batch]));
  }
}

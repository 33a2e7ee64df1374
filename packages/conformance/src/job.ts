import assert from "node:assert/strict";
import type {
  Buckets,
  Claim,
  ClaimOptions,
  Handler,
  HandlerContext,
  Item,
  Pending,
  ProcessOptions,
  ProcessResult,
  Tracker,
} from "@seen/core";
import { SITE } from "./items.ts";
import { collect, eventually } from "./waiting.ts";

export const FAILURE = new Error("the handler failed");
export const succeed = (): void => {};
export const fail = (): Promise<never> => Promise.reject(FAILURE);

/** A letter for each item: n(ew), u(pdated) or s(een). */
export function lettersOf(items: readonly Item[], buckets: Buckets<Item>): string {
  const [fresh, updated, seen] = [new Set(buckets.new), new Set(buckets.updated), new Set(buckets.already_seen)];
  return items.map((item) => (fresh.has(item) ? "n" : updated.has(item) ? "u" : seen.has(item) ? "s" : "?")).join("");
}

/** One consumer of one tracker. */
export class Job {
  readonly tracker: Tracker;
  readonly name: string;

  constructor(tracker: Tracker, name: string) {
    this.tracker = tracker;
    this.name = name;
  }

  async mark(...items: Item[]): Promise<void> {
    await this.tracker.markSurfaced(this.name, items);
  }

  async expect(items: readonly Item[], letters: string): Promise<void> {
    assert.equal(lettersOf(items, await this.tracker.bulkFilter(this.name, items)), letters);
  }

  expectAll(items: readonly Item[], letter: string): Promise<void> {
    return this.expect(items, letter.repeat(items.length));
  }

  async expectCounts(records: number, pruned: number): Promise<void> {
    const stats = await this.tracker.stats(this.name);
    assert.deepEqual({ records: stats.records, pruned: stats.pruned }, { records, pruned });
  }

  async prune(keep: number): Promise<void> {
    await this.tracker.prune(this.name, { keep });
  }

  async keys(): Promise<string[]> {
    return (await this.tracker.list(this.name)).map(({ key }) => key);
  }

  pending(): Promise<Pending[]> {
    return this.tracker.pending(this.name);
  }

  exported(): Promise<string[]> {
    return collect(this.tracker.export(this.name));
  }

  process<T extends Item>(items: T[], handler: Handler<T>, options?: ProcessOptions): Promise<ProcessResult<T>> {
    return this.tracker.process(this.name, items, handler, options);
  }

  /** Processes one fresh item, and gives what its handler was told. */
  async send(item: Item): Promise<HandlerContext> {
    const told: HandlerContext[] = [];
    await this.process([item], (_, context) => told.push(context));
    assert.equal(told.length, 1);
    return told[0] as HandlerContext;
  }

  /** Runs a handler that succeeds, and gives what it was handed, in order. */
  async deliver(items: Item[], options?: ProcessOptions): Promise<Item[]> {
    const handed: Item[] = [];
    await this.process(items, (item) => handed.push(item), options);
    return handed;
  }

  async enqueue(...items: Item[]): Promise<void> {
    await this.tracker.enqueue(this.name, items);
  }

  /** Each pending item, oldest first, as its path, its reason and its attempts. */
  async expectPending(...expected: string[]): Promise<void> {
    const listed = (await this.pending()).map(
      ({ key, reason, attempts }) => `${key.replace(SITE, "")} ${reason} ${attempts}`,
    );
    assert.deepEqual(listed, expected);
  }

  claim<T extends Item>(items: T[], options: ClaimOptions = { lease: "1h" }): Promise<Claim<T>> {
    return this.tracker.claim(this.name, items, options);
  }

  /** Claims an item as soon as its owner's lease has ended. */
  takeOver<T extends Item>(item: T): Promise<Claim<T>> {
    return eventually("the lease ends", async () => {
      const claim = await this.claim([item]);
      return claim.busy.length === 0 && claim;
    });
  }
}

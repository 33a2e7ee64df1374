import type { Sighting } from "../identity/sighting.ts";
import type { Candidate } from "./step.ts";
import { WorkQueue } from "./work-queue.ts";

/** How far one call of `process` has come. Its pumps share it. */
export class Progress<T> {
  readonly queue: WorkQueue<T>;
  readonly fate = new Map<Sighting, "done" | "failed" | "busy" | "already_seen">();
  readonly errors = new Map<Sighting, unknown>();
  readonly added: Sighting[] = [];
  /** The store's first failure. It stops new claims; running handlers may finish. */
  fault: { readonly error: unknown } | undefined;
  /** Places that no handler has and no claim under way may fill. */
  free: number;
  /** How many more items the limit lets us claim. */
  allowed: number;

  constructor(candidates: readonly Candidate<T>[], concurrency: number, limit: number) {
    this.queue = new WorkQueue(candidates);
    this.free = concurrency;
    this.allowed = limit;
  }

  /** Sets aside up to `most` places for a claim. */
  reserve(most: number): number {
    const count = Math.min(this.free, this.allowed, most);
    this.free -= count;
    this.allowed -= count;
    return count;
  }

  unreserve(count: number): void {
    this.free += count;
    this.allowed += count;
  }
}

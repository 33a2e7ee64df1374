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
  /** Places that no pump holds. An item keeps its place from its claim until it is recorded or released. */
  free: number;
  /** How many more items the limit lets us claim. */
  allowed: number;

  constructor(candidates: readonly Candidate<T>[], concurrency: number, limit: number) {
    this.queue = new WorkQueue(candidates);
    this.free = concurrency;
    this.allowed = limit;
  }
}

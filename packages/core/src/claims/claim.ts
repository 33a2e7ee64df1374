import type { Sighting } from "../identity/sighting.ts";
import { type Buckets, storyBuckets } from "../verdicts/buckets.ts";
import type { Checker } from "../verdicts/checker.ts";
import { HeldBatch } from "./held-batch.ts";
import { idempotencyKeyOf } from "./idempotency-key.ts";
import { type ClaimOptions, planClaims } from "./plan.ts";

export interface Attempt {
  readonly status: "new" | "updated";
  /** 1 at first; higher after a failure or a crash. */
  readonly attempt: number;
  /** The same for every attempt on any machine, and different for a deliberate resend. */
  readonly idempotencyKey: string;
}

/** `new` and `updated` are held until committed, released or expired. Each method takes all of them by default. */
export interface Claim<T> extends Buckets<T> {
  /** Held by another run. */
  readonly busy: T[];
  /** Beyond `limit`. */
  readonly deferred: T[];
  /** The held items, in order. */
  readonly held: (Attempt & { readonly item: T })[];
  commit(items?: readonly T[]): Promise<void>;
  release(items?: readonly T[]): Promise<void>;
  /** Renews what is still held. Throws `lease_lost` if another run has taken any of it over. */
  extend(lease?: string): Promise<void>;
  /** Renews the leases while `work` runs, and aborts its signal if they are lost. It does not start if they were. */
  whileHeld<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result>;
}

export async function claim<T>(
  checker: Checker,
  items: readonly Sighting<T>[],
  options: ClaimOptions,
): Promise<Claim<T>> {
  const plan = await planClaims(checker, items, options);
  const { consumer } = checker;
  const batch = new HeldBatch(checker, plan);
  const fate = await batch.take();
  const result: Claim<T> = {
    new: [],
    updated: [],
    already_seen: [],
    busy: [],
    deferred: [],
    ...storyBuckets(plan.checked, consumer.setup.settings.sameStory),
    held: Array.from(batch.open, (held) => ({
      item: held.candidate.sighting.item,
      status: held.status,
      attempt: held.attempt,
      idempotencyKey: idempotencyKeyOf(consumer, held),
    })),
    commit: (chosen) => batch.commit(chosen),
    release: (chosen) => batch.release(chosen),
    extend: (lease) => batch.extend(lease),
    whileHeld: (work) => batch.whileHeld(work),
  };
  for (const { sighting, status } of plan.checked) {
    if (status === "already_seen") result.already_seen.push(sighting.item);
    else if (status !== "same_story") result[fate.get(sighting) ?? "deferred"].push(sighting.item);
  }
  return result;
}

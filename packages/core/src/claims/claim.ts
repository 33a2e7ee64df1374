import { parseDuration } from "../duration.ts";
import { SeenError } from "../errors.ts";
import type { Sighting } from "../identity/sighting.ts";
import { chunksOf } from "../storage/entries.ts";
import { type Buckets, storyBuckets } from "../verdicts/buckets.ts";
import type { Checker } from "../verdicts/checker.ts";
import type { Held } from "./holder.ts";
import { leaseLost, RENEWALS_PER_LEASE } from "./lease.ts";
import { type ClaimOptions, planClaims, toldStories } from "./plan.ts";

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
  /** Renews the leases for as long as `work` takes. Its signal is aborted if they are lost. */
  whileHeld<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result>;
}

export async function claim<T>(
  checker: Checker,
  items: readonly Sighting<T>[],
  options: ClaimOptions,
): Promise<Claim<T>> {
  const plan = await planClaims(checker, items, options);
  const { holder, candidates, limit } = plan;
  const { store, setup } = checker.consumer;
  const open = new Set<Held<T>>();
  const fate = new Map<Sighting, "new" | "updated" | "busy" | "already_seen">();
  const added: Sighting[] = [];
  for (const offer of chunksOf(candidates, store.batchSize)) {
    if (open.size >= limit) break;
    const outcome = await holder.step({ offer, take: limit - open.size });
    for (const held of outcome.taken) fate.set(held.candidate.sighting, held.status) && open.add(held);
    for (const { sighting } of outcome.busy) fate.set(sighting, "busy");
    for (const { sighting } of outcome.seen) fate.set(sighting, "already_seen");
    for (const sighting of outcome.added) added.push(sighting);
  }

  const byItem = new Map<T, Held<T>[]>();
  for (const held of open) {
    const { item } = held.candidate.sighting;
    if (!byItem.get(item)?.push(held)) byItem.set(item, [held]);
  }
  const pick = (chosen: readonly T[] | undefined): Held<T>[] => {
    const picked = chosen?.flatMap((item) => {
      const held = byItem.get(item);
      if (held) return held;
      throw new SeenError("invalid_item", "This item is not held by the claim. Pass items of its `new` and `updated`.");
    });
    return [...new Set(picked ?? open)].filter((held) => open.has(held));
  };
  // One call at a time: a renewal that overlapped a commit would find its lease gone.
  let queue: Promise<unknown> = Promise.resolve();
  const inTurn = (work: () => Promise<void>): Promise<void> => {
    const turn = queue.then(work);
    queue = turn.catch(() => {});
    return turn;
  };
  const done = new Set<Sighting>();
  const settle = async (how: "commit" | "release", chosen: readonly T[] | undefined): Promise<void> => {
    const picked = pick(chosen);
    for (const chunk of chunksOf(picked, store.batchSize)) {
      for (const sighting of (await holder.step({ [how]: chunk })).added) added.push(sighting);
      for (const held of chunk) open.delete(held) && how === "commit" && done.add(held.candidate.sighting);
    }
    if (how === "release") return;
    if (picked.length > 0) await checker.upkeep(added.splice(0));
    const told = toldStories(plan, done).filter(({ sighting }) => !done.has(sighting) && done.add(sighting));
    if (told.length > 0) await checker.mark(told.map(({ sighting }) => sighting));
  };
  const extend = async (lease: string | undefined): Promise<void> => {
    if (lease !== undefined) holder.duration = parseDuration(lease, "The lease");
    let lost = 0;
    for (const renew of chunksOf([...open], store.batchSize)) lost += (await holder.step({ renew })).lost.length;
    if (lost > 0) throw leaseLost();
  };

  const result: Claim<T> = {
    new: [],
    updated: [],
    already_seen: [],
    busy: [],
    deferred: [],
    ...storyBuckets(plan.checked, setup.settings.sameStory),
    held: Array.from(open, (held) => ({
      item: held.candidate.sighting.item,
      status: held.status,
      attempt: held.attempt,
      idempotencyKey: holder.idempotencyKey(held),
    })),
    commit: (chosen) => inTurn(() => settle("commit", chosen)),
    release: (chosen) => inTurn(() => settle("release", chosen)),
    extend: (lease) => inTurn(() => extend(lease)),
    async whileHeld(work) {
      const controller = new AbortController();
      let unconfirmed = 0;
      const timer = setInterval(() => {
        if (++unconfirmed >= RENEWALS_PER_LEASE && !holder.recordFirst) controller.abort(leaseLost());
        result.extend().then(
          () => {
            unconfirmed = 0;
          },
          (error) => error.code === "lease_lost" && controller.abort(error),
        );
      }, holder.renewalPeriod);
      try {
        return await work(controller.signal);
      } finally {
        clearInterval(timer);
      }
    },
  };
  for (const { sighting, status } of plan.checked) {
    if (status === "already_seen") result.already_seen.push(sighting.item);
    else if (status !== "same_story") result[fate.get(sighting) ?? "deferred"].push(sighting.item);
  }
  return result;
}

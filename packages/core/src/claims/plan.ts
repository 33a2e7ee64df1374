import type { Consumer } from "../consumer.ts";
import { parseDuration } from "../duration.ts";
import type { Sighting } from "../identity/sighting.ts";
import { callSchema, type Settings, validate } from "../settings.ts";
import { chunksOf } from "../store/entries.ts";
import { type Checked, isFresh } from "../verdicts/checked.ts";
import type { Checker } from "../verdicts/checker.ts";
import { Holder } from "./holder.ts";
import { leaseNames, parseLease } from "./lease.ts";
import type { Candidate } from "./step.ts";

export interface ClaimOptions extends Pick<Settings, "lease" | "delivery"> {
  /** Act on at most this many new and updated items; the rest are `deferred`. */
  readonly limit?: number | undefined;
}

/** What `process` and `claim` both begin with. */
export interface Plan<T> {
  readonly checked: readonly Checked<T>[];
  /** The fresh items, in the order to take them. */
  readonly candidates: readonly Candidate<T>[];
  readonly holder: Holder<T>;
  readonly limit: number;
}

export async function planClaims<T>(
  checker: Checker,
  items: readonly Sighting<T>[],
  options: ClaimOptions,
): Promise<Plan<T>> {
  const { consumer } = checker;
  const { settings } = consumer.setup;
  const { limit = Number.POSITIVE_INFINITY, lease, delivery } = validate(callSchema, options, "options");
  const duration = parseDuration(lease ?? settings.lease ?? "60s");
  const holder = new Holder<T>(consumer, duration, (delivery ?? settings.delivery) === "at-most-once");

  checker.sharedUrls.flagByItem(items);
  const checked = await checker.check(items);
  const candidates = checked
    .filter(isFresh)
    .map(({ sighting, status }) => ({ sighting, names: leaseNames(sighting), updated: status === "updated" }));
  await adoptHashes(consumer, checked, candidates);
  if (candidates.length > limit) {
    // Items that failed before go last, or a few that always fail would use up the limit for ever.
    const { leases } = await consumer.lookup(
      [],
      candidates.map(({ names }) => names[0] as string),
    );
    const attempts = new Map(candidates.map((candidate, at) => [candidate, parseLease(leases[at])?.attempts ?? 0]));
    candidates.sort((a, b) => (attempts.get(a) as number) - (attempts.get(b) as number));
  }
  return { checked, candidates, holder, limit };
}

/** An item that repeats a fresh one of the batch is known only once that is recorded, so its hash waits for it. */
async function adoptHashes<T>(
  consumer: Consumer,
  checked: readonly Checked[],
  candidates: Candidate<T>[],
): Promise<void> {
  const adopts = ({ status, time }: Checked): boolean => status === "already_seen" && time !== undefined;
  if (!checked.some(adopts)) return;
  const known: Sighting[] = [];
  const lastUnder = new Map<string, number>();
  let fresh = 0;
  for (const entry of checked.filter((one) => isFresh(one) || adopts(one))) {
    const { sighting } = entry;
    // Its key too, shared or not: recorded early, it could hide an earlier item of that URL.
    const slots = [sighting.key, ...sighting.slots()].filter(Boolean);
    const at = isFresh(entry) ? fresh++ : Math.max(...slots.map((slot) => lastUnder.get(slot) ?? -1));
    const candidate = candidates[at];
    if (candidate === undefined) known.push(sighting);
    else {
      for (const slot of slots) lastUnder.set(slot, Math.max(at, lastUnder.get(slot) ?? -1));
      if (isFresh(entry)) continue;
      candidate.repeats ??= [];
      candidate.repeats.push(sighting);
    }
  }
  for (const chunk of chunksOf(known, consumer.store.batchSize)) {
    await consumer.update(chunk, [], ({ fingerprints }) => {
      const add = consumer.judge(fingerprints).adopt(chunk);
      return add.length > 0 ? { add } : undefined;
    });
  }
}

/** The same-story items that may be recorded: those whose story has been told, rather than failed or put off. */
export function toldStories<T>({ checked }: Plan<T>, done: ReadonlySet<Sighting>): Checked<T>[] {
  const followers = checked.filter(({ status }) => status === "same_story");
  if (followers.length === 0) return [];
  const untold = checked.filter(({ status, sighting }) => status === "new" && !done.has(sighting));
  const keys = new Set(untold.map(({ sighting }) => sighting.identity.key));
  return followers.filter(({ story }) => story !== undefined && !keys.has(story.earlier.key));
}

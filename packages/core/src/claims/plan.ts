import { parseDuration } from "../duration.ts";
import type { Sighting } from "../identity/sighting.ts";
import { callSchema, type Settings, validate } from "../settings.ts";
import { chunksOf } from "../storage/entries.ts";
import { type Checked, type Checker, isFresh } from "../verdicts/checker.ts";
import { type Candidate, Holder } from "./holder.ts";
import { leaseNames, parseLease } from "./lease.ts";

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

  const checked = await checker.check(items);
  await adoptHashes(checker, checked);
  const candidates = checked.filter(isFresh).map(({ sighting }) => ({ sighting, names: leaseNames(sighting) }));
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

/** Only for items that the store itself knows: one that repeats a fresh item of the batch is not recorded yet. */
async function adoptHashes({ consumer }: Checker, checked: readonly Checked[]): Promise<void> {
  const adopting = checked.filter(({ status, time }) => status === "already_seen" && time !== undefined);
  for (const chunk of chunksOf(
    adopting.map(({ sighting }) => sighting),
    consumer.store.batchSize,
  )) {
    await consumer.update(chunk, [], ({ fingerprints }) => {
      const judge = consumer.judge(fingerprints);
      const add = chunk.flatMap((sighting) => {
        const { status, time } = judge.verdict(sighting);
        if (status !== "already_seen" || time === undefined) return [];
        judge.assume(sighting, time);
        return sighting.entry(time);
      });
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

import { messageOf, SeenError } from "../errors.ts";
import type { Sighting } from "../identity/sighting.ts";
import { type StoryBuckets, storyBuckets } from "../verdicts/buckets.ts";
import type { Checker } from "../verdicts/checker.ts";
import { areIndependent } from "../verdicts/judge.ts";
import { Holder } from "./holder.ts";
import { type Plan, planClaims, toldStories } from "./plan.ts";
import { Progress } from "./progress.ts";
import { type Handler, type ProcessOptions, Pump } from "./pump.ts";

export interface ProcessResult<T> extends StoryBuckets<T> {
  done: T[];
  failed: { readonly item: T; readonly error: unknown }[];
  /** Held by another run. */
  busy: T[];
  /** Still new, but not queued: they return only if the source lists them again. */
  deferred: T[];
  already_seen: T[];
}

export async function processItems<T>(
  checker: Checker,
  items: readonly Sighting<T>[],
  handler: Handler<T>,
  options: ProcessOptions,
): Promise<ProcessResult<T>> {
  // Otherwise every item would fail, and under at-most-once be recorded all the same.
  if (typeof handler !== "function")
    throw new SeenError("invalid_settings", "process needs a handler after the items.");
  const plan = await planClaims(checker, items, options);
  const { concurrency = 1, signal } = options;
  const progress = new Progress(plan.candidates, concurrency, plan.limit);
  const holders = holdersFor(plan, progress);
  const job = { progress, handler, signal, stride: Math.ceil(concurrency / holders.length) };
  const pumps = holders.map((holder) => new Pump(holder, job));
  await Promise.all(pumps.map((pump) => pump.run()));
  const done = new Set<Sighting>();
  for (const [sighting, fate] of progress.fate) if (fate === "done") done.add(sighting);
  if (progress.fault) {
    const unrecorded = pumps.flatMap(({ succeeded }) => succeeded).map(({ candidate }) => candidate.sighting);
    throw failure(progress.fault.error, [...done], unrecorded);
  }
  if (done.size + progress.added.length > 0) await checker.upkeep(progress.added);
  const told = new Set(toldStories(plan, done));
  if (told.size > 0) await checker.mark(Array.from(told, ({ sighting }) => sighting));

  const traced = plan.checked.filter((entry) => entry.status !== "same_story" || told.has(entry));
  const stories = storyBuckets(traced, checker.consumer.setup.settings.sameStory);
  const result: ProcessResult<T> = { done: [], failed: [], busy: [], deferred: [], already_seen: [], ...stories };
  for (const entry of plan.checked) {
    const { sighting, status } = entry;
    const fate = status === "already_seen" ? status : (progress.fate.get(sighting) ?? "deferred");
    if (fate === "failed") result.failed.push({ item: sighting.item, error: progress.errors.get(sighting) });
    else if (!told.has(entry)) result[fate].push(sighting.item);
  }
  return result;
}

/** Each update has a fixed cost, so only wide turns are halved. */
const MIN_OVERLAPPED = 32;

/** On a server two holders take turns, so that it works for one while this process works for the other. */
function holdersFor<T>({ holder, candidates, limit }: Plan<T>, { free, queue }: Progress<T>): Holder<T>[] {
  const { consumer, duration, recordFirst } = holder;
  const gains = consumer.store.pieceSize !== undefined && free >= MIN_OVERLAPPED && candidates.length > free;
  // Either may get ahead, so the order of the items must not matter.
  const unordered = gains && limit >= candidates.length && !queue.hasChains;
  const overlap = unordered && areIndependent(candidates.map(({ sighting }) => sighting));
  return overlap ? [holder, new Holder<T>(consumer, duration, recordFirst)] : [holder];
}

function failure(cause: unknown, done: Sighting[], unrecorded: Sighting[]): unknown {
  const partial = { done: done.map(({ item }) => item), unrecorded: unrecorded.map(({ item }) => item) };
  if (unrecorded.length > 0) {
    const keys = unrecorded.map(({ identity }) => identity.key).join(", ");
    const message =
      `Partial success: ${done.length} done and recorded; ${unrecorded.length} done but not recorded, ` +
      `and so offered again: ${keys}. ${messageOf(cause)}`;
    return new SeenError("record_failed", message, { cause, partial });
  }
  if (!(cause instanceof SeenError) || done.length === 0) return cause;
  return new SeenError(cause.code, `Stopped with ${done.length} done and recorded. ${cause.message}`, {
    cause,
    partial,
  });
}

import { messageOf, SeenError } from "../errors.ts";
import type { Sighting } from "../identity/sighting.ts";
import { type StoryBuckets, storyBuckets } from "../verdicts/buckets.ts";
import type { Checker } from "../verdicts/checker.ts";
import { planClaims, toldStories } from "./plan.ts";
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
  const pump = new Pump(plan, handler, options);
  await pump.run();
  const done = new Set([...pump.fate].flatMap(([sighting, fate]) => (fate === "done" ? sighting : [])));
  if (pump.fault) {
    const unrecorded = pump.succeeded.map(({ candidate }) => candidate.sighting);
    throw failure(pump.fault.error, [...done], unrecorded);
  }
  if (done.size + pump.added.length > 0) await checker.upkeep(pump.added);
  const told = new Set(toldStories(plan, done));
  if (told.size > 0) await checker.mark(Array.from(told, ({ sighting }) => sighting));

  const traced = plan.checked.filter((entry) => entry.status !== "same_story" || told.has(entry));
  const stories = storyBuckets(traced, checker.consumer.setup.settings.sameStory);
  const result: ProcessResult<T> = { done: [], failed: [], busy: [], deferred: [], already_seen: [], ...stories };
  for (const entry of plan.checked) {
    const { sighting, status } = entry;
    const fate = status === "already_seen" ? status : (pump.fate.get(sighting) ?? "deferred");
    if (fate === "failed") result.failed.push({ item: sighting.item, error: pump.errors.get(sighting) });
    else if (!told.has(entry)) result[fate].push(sighting.item);
  }
  return result;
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

import type { Checked, Sighting } from "@seen/core";
import { isFresh } from "@seen/core/app";
import type { Call, Command } from "../command.ts";
import { INPUT_FLAGS, Input, type Read } from "../input.ts";
import { SELECTION_FLAGS, sayDeferred, saySameStory } from "../items-out.ts";
import { ridersFor } from "../riders.ts";
import { lineFor, type Riders, settingsToCarry, withRiders } from "../stamp.ts";
import { printLines } from "../terminal/output.ts";

type Bucket = Checked["status"] | "deferred";

export async function filter(call: Call): Promise<number> {
  const { consumer, flags } = call;
  const { tracker } = call.project;
  const { updates, maxNew, sameStory } = tracker.settingsOf(consumer);
  const limit = flags.count("limit");
  const json = flags.on("json");
  const settings = settingsToCarry(call);
  const input = new Input(call);
  const check = tracker.checker(consumer);

  const buckets: Partial<Record<Bucket, string[]>> = { new: [], updated: [], already_seen: [] };
  if (sameStory) buckets.same_story = [];
  if (limit !== undefined) buckets.deferred = [];
  const deferred = new Set<string>();
  let deferredCount = 0;
  let taken = 0;
  let lines: string[] = [];
  let toMark: Sighting[] = [];

  const sort = (read: Read, checked: Checked, riders: Riders | undefined): void => {
    const { status, story, sighting } = checked;
    const fresh = isFresh(checked);
    const bucket = fresh && taken++ >= (limit ?? Number.POSITIVE_INFINITY) ? "deferred" : status;
    if (bucket === "deferred") deferredCount++;
    if (bucket === "deferred" && sameStory) deferred.add(sighting.identity.key);
    const told = status === "same_story" && story !== undefined && !deferred.has(story.earlier.key);
    if (flags.on("mark") && ((fresh && bucket !== "deferred") || told)) toMark.push(sighting);
    const hint = story && (status === "same_story" ? story : { related: story });
    const line = (): string => {
      const own = lineFor(read, status, settings ? { ...hint, settings } : hint);
      return riders && !read.plain ? withRiders(own, riders) : own;
    };
    if (json) buckets[bucket]?.push(read.plain ? JSON.stringify(read.input.value) : line());
    else if (fresh && bucket !== "deferred") lines.push(line());
    else if (status === "same_story" && story) saySameStory(read, story);
  };
  const deliver = async (): Promise<void> => {
    printLines(lines);
    if (toMark.length > 0) await tracker.markSurfaced(consumer, toMark);
    [lines, toMark] = [[], []];
  };

  // These look at the whole input before they can say anything about its first item.
  const whole = updates === "latest" || sameStory || flags.on("oldest-first");
  for await (const part of whole ? [await input.all()] : input.parts()) {
    const verdicts = await check(part.map(({ sighting }) => sighting));
    const riders = sameStory ? ridersFor(part, verdicts, new Set(verdicts.filter(isFresh).slice(0, limit))) : undefined;
    for (const [at, checked] of verdicts.entries()) sort(part[at] as Read, checked, riders?.get(checked));
    if (!json && maxNew === undefined) await deliver();
  }
  if (json) {
    const members = Object.entries(buckets).map(([name, items]) => `"${name}":[${items.join(",")}]`);
    lines = [`{${members.join(",")}}`];
  }
  await deliver();
  sayDeferred(deferredCount);
  return input.status;
}

export const command: Command = {
  usage: "CONSUMER [FILE…]",
  summary: "Print the new and updated items; record nothing",
  flags: {
    json: { help: "Print one object, with the items of each verdict" },
    mark: { help: "Record the items once they are printed" },
    ...SELECTION_FLAGS,
    ...INPUT_FLAGS,
  },
  examples: [
    "seen filter news feed.xml > fresh.jsonl && ./post.py < fresh.jsonl && seen mark news fresh.jsonl",
    "seen filter cves kev.json --items vulnerabilities --key cveID",
    "cat urls.txt | seen filter crawler --mark",
  ],
  run: filter,
};

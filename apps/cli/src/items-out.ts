import type { StoryMatch } from "@seen/core";
import { itemJson } from "@seen/formats";
import type { Flags } from "./command.ts";
import type { Read } from "./input.ts";
import { counted, say } from "./terminal/output.ts";

export const SELECTION_FLAGS: Flags = {
  limit: { value: "N", help: "Take at most this many new and updated items; the rest stay new" },
  "oldest-first": { help: "Go by date, or without dates from the end of the input" },
};

/** A line as it came; anything else as JSON with a `_seen` field. */
export function lineFor({ input, plain, sighting }: Read, status: string, more?: object): string {
  return plain ? (input.value as string) : itemJson(input, { status, ...sighting.stamp(), ...more });
}

export function sayDeferred(count: number): void {
  if (count > 0)
    say(`${counted(count, "item")} deferred: still new, and offered again only if the source lists them again.`);
}

export function saySameStory({ sighting }: Read, { earlier, score, reason }: StoryMatch): void {
  say(`same story: ${sighting.identity.key} repeats ${earlier.key} (${score.toFixed(2)}, ${reason})`);
}

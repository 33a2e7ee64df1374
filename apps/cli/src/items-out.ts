import type { StoryMatch } from "@seen/core";
import type { Flags } from "./command.ts";
import type { Read } from "./input.ts";
import { counted, say } from "./terminal/output.ts";

export const SELECTION_FLAGS: Flags = {
  limit: { value: "N", help: "Take at most this many new and updated items; the rest stay new" },
  "oldest-first": { help: "Go by date, or without dates from the end of the input" },
};

export function sayDeferred(count: number): void {
  if (count > 0)
    say(`${counted(count, "item")} deferred: still new, and offered again only if the source lists them again.`);
}

export function saySameStory({ sighting }: Read, { earlier, score, reason }: StoryMatch): void {
  say(`same story: ${sighting.identity.key} repeats ${earlier.key} (${score.toFixed(2)}, ${reason})`);
}

import type { Listing } from "@seen/core";
import type { Consumer } from "@seen/core/app";
import type { Call, Flags } from "./command.ts";
import { counted, say } from "./terminal/output.ts";

export const ORDER_FLAG: Flags = { "oldest-first": { help: "Go by date, or without dates from the end of the input" } };

export const SELECTION_FLAGS: Flags = {
  limit: { value: "N", help: "Take at most this many new and updated items; the rest are deferred" },
  ...ORDER_FLAG,
};

export function selectionOf({ flags }: Call): { limit: number | undefined; oldestFirst: boolean | undefined } {
  return { limit: flags.count("limit"), oldestFirst: flags.on("oldest-first") };
}

export function sayDeferred(count: number, { name, settings }: Consumer, stores: boolean): void {
  const fate =
    stores && settings.queue !== false
      ? `pending for later runs; see \`seen pending ${name}\``
      : "still new, and offered again only if the source lists them again";
  if (count > 0) say(`${counted(count, "item")} deferred: ${fate}.`);
}

export function sayRefused({ busy, given_up }: { busy: number; given_up: number }, consumer: Consumer): void {
  if (busy > 0) say(`${counted(busy, "item")} busy in another run.`);
  if (given_up > 0) say(`${counted(given_up, "item")} given up: see \`seen pending ${consumer.name}\`.`);
}

export function saySameStory({ identity, notes: { story } }: Listing): void {
  if (story)
    say(`same story: ${identity.key} repeats ${story.earlier.key} (${story.score.toFixed(2)}, ${story.reason})`);
}

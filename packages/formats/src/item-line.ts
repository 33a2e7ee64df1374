import type { Listing } from "@seen/core";
import type { Consumer } from "@seen/core/app";
import type { InputItem } from "./input.ts";
import { exactJson } from "./json/exact.ts";
import { jsonForm } from "./json/json-form.ts";
import { outline } from "./json/scan.ts";
import { isUrl } from "./roles.ts";

/** Characters of other items on one line, well within what `mark` reads. One that is left out is checked again. */
const ROOM = 1_000_000;
/** Python's `splitlines` ends a line at these, and JSON may hold them raw. */
const LINE_BREAKS = /[\u0085\u2028\u2029]/g;

/** The item as one line of JSON with every value intact, and `seen` as its last field, `_seen`. */
export function itemJson({ value, json }: InputItem, seen: object): string {
  return withSeen(value, json, stringify(seen));
}

/** As `itemJson`, with the stamp by which `mark` records the item. */
export function lineFor(consumer: Consumer, listing: Listing, status: string, more?: object): string {
  const { item = {}, notes } = listing as Listing<string | object | undefined>;
  const story = notes.story && (notes.skipped ? notes.story : { related: notes.story });
  // Spreading a stamp into another object would cost more than making it.
  const stamp = Object.assign(consumer.stamp(listing), story, more);
  // Added as text, so that their values stay intact too.
  let seen = `{"status":${JSON.stringify(status)},${JSON.stringify(stamp).slice(1, -1)}`;
  if (notes.previous) seen += `,"previous":${notes.previous}`;
  let room = ROOM;
  for (const [name, reports] of [
    ["same_story", notes.followers],
    ["also_record", notes.alsoRecord],
  ] as const) {
    const lines = reports
      ?.map((report) => lineFor(consumer, report, "same_story"))
      .filter(({ length }) => {
        room -= length;
        return room >= 0;
      });
    if (lines?.length) seen += `,"${name}":[${lines}]`;
  }
  return withSeen(item, listing.item === undefined ? undefined : notes.json, `${seen}}`);
}

function withSeen(item: string | object, json: string | undefined, seen: string): string {
  const object = typeof item !== "string" ? item : isUrl(item) ? { url: item } : { key: item };
  const text = (object === item && json) || stringify(jsonForm(object) as object);
  const members = Object.hasOwn(object, "_seen") ? membersWithoutSeen(text) : text.slice(1, -1).trim();
  const line = `{${members}${members === "" ? "" : ","}"_seen":${seen}}`;
  return line.replace(LINE_BREAKS, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function stringify(value: object): string {
  try {
    return JSON.stringify(value);
  } catch {
    // Only a bigint gets here, which is too rare to look for first.
    return exactJson(value);
  }
}

function membersWithoutSeen(text: string): string {
  const edges = [0, ...outline(text).commas, text.length - 1];
  return edges
    .slice(1)
    .map((end, index) => text.slice((edges[index] as number) + 1, end))
    .filter((member) => !Object.hasOwn(JSON.parse(`{${member}}`), "_seen"))
    .join(",")
    .trim();
}

import type { InputItem } from "./input.ts";
import { exactJson } from "./json/exact.ts";
import { outline } from "./json/scan.ts";
import { isUrl } from "./roles.ts";

/** The item as one line of JSON with every value intact, and `seen` as its last field, `_seen`. */
export function itemJson({ value, json }: InputItem, seen: object): string {
  const object = typeof value !== "string" ? value : isUrl(value) ? { url: value } : { key: value };
  const text = object === value && json !== undefined ? json : stringify(object);
  const members = Object.hasOwn(object, "_seen") ? membersWithoutSeen(text) : text.slice(1, -1).trim();
  return `{${members}${members === "" ? "" : ","}"_seen":${stringify(seen)}}`;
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

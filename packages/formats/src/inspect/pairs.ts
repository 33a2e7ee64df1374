import { createCanonicalizer, urlRulesOf } from "@seen/core/app";
import { isUrl } from "../roles.ts";
import { type Poll, textAt } from "./poll.ts";

/** One item, as the earlier and the later poll list it. */
export type Pair = readonly [earlier: object, later: object];

/** The items that have one value in any of these fields. A value that a poll repeats pairs nothing. */
export function pairsBy(paths: readonly string[], earlier: Poll, later: Poll): Pair[] {
  const paired = new Map<object, object>();
  for (const path of paths) {
    const before = byValue(earlier, path);
    for (const [value, item] of byValue(later, path)) {
      const match = before.get(value);
      if (item && match && !paired.has(match)) paired.set(match, item);
    }
  }
  return [...paired];
}

function byValue({ sample }: Poll, path: string): Map<string, object | undefined> {
  const canonical = createCanonicalizer(urlRulesOf({}));
  const items = new Map<string, object | undefined>();
  for (const item of sample) {
    const text = textAt(item, path);
    const value = isUrl(text) ? canonical(text) : text;
    if (value !== "") items.set(value, items.has(value) ? undefined : item);
  }
  return items;
}

export function changedIn(pairs: readonly Pair[], path: string): Pair[] {
  return pairs.filter(([earlier, later]) => textAt(earlier, path) !== textAt(later, path));
}

/** The fields by which items are recognised as things stand. */
export function identityPaths({ roles }: Poll): string[] {
  return roles.key.paths.length > 0 ? roles.key.paths : [...roles.url.paths, ...roles.id.paths];
}

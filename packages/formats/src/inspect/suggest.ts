import { isIdName, isVolatileName, keyChoices, roleFor, uniquePaths } from "@seen/core/app";
import { isUrl } from "../roles.ts";
import { changedIn, identityPaths, type Pair, pairsBy } from "./pairs.ts";
import { commonPaths, type Poll, textAt } from "./poll.ts";

export interface Suggestion {
  /** The flag to pass, as in `--key properties.number`. */
  readonly role: "key" | "id" | "content";
  readonly paths: string[];
  readonly reason: string;
}

const INSTANT = /^(?:\d{4}-\d\d-\d\d[T ]\d\d:\d\d|1\d{9}(?:\d{3})?(?:\.\d+)?$|\w{3}, \d+ \w{3} \d{4} )|\bago$/;
/** Fewer items than this may all change by chance. */
const WHOLE_POLL = 3;

export function suggestionsFor(earlier: Poll, later: Poll | undefined): Suggestion[] {
  const key = (later && steadierKey(earlier, later)) ?? missingKey(earlier, later);
  const identity = key?.paths ?? identityPaths(earlier);
  // A feed's fields have fixed meanings, and its body is known.
  const content = later && earlier.format !== "feed" ? changingContent(earlier, later, identity) : undefined;
  return [key, content].filter((suggestion) => suggestion !== undefined);
}

/** For a source that makes its ids anew, so that little or nothing of the earlier poll is recognised. */
function steadierKey(earlier: Poll, later: Poll): Suggestion | undefined {
  const current = identityPaths(earlier);
  const recognised = pairsBy(current, earlier, later).length;
  const unique = uniquePaths([earlier.sample, later.sample]);
  const steady = unique
    .map((path) => ({ path, pairs: pairsBy([path], earlier, later) }))
    .filter(({ pairs }) => pairs.length >= 2 && pairs.length > 2 * recognised)
    .filter(({ path, pairs }) => areSameItems(pairs, path, unique, earlier));
  const named = steady.filter(({ path }) => isIdName(path));
  const candidates = named.length > 0 ? named : steady;
  // A field that is edited now and then pairs fewer items than the true key.
  const most = candidates.reduce((count, { pairs }) => Math.max(count, pairs.length), 0);
  const best = candidates.find(({ pairs }) => pairs.length === most);
  if (!best) return undefined;
  const instead = current.length > 0 ? `, where ${current.join(" and ")} finds ${recognised}` : "";
  // Beside a URL that changes, an id would not be enough.
  const role = earlier.roles.url.items > 0 ? "key" : roleIn(earlier, [best.path]);
  return { role, paths: [best.path], reason: `it is unique and finds ${most} items in both files${instead}` };
}

/** A value may recur for other items, as a row number does. */
function areSameItems(pairs: readonly Pair[], path: string, unique: readonly string[], { roles }: Poll): boolean {
  const mostlyKept = (other: string): boolean => 2 * changedIn(pairs, other).length < pairs.length;
  if (!roles.title.paths.slice(0, 1).every(mostlyKept)) return false;
  return isIdName(path) || unique.some((other) => other !== path && mostlyKept(other));
}

/** For items that have no identity, or a `key` field that means something else. */
function missingKey(earlier: Poll, later: Poll | undefined): Suggestion | undefined {
  const { roles, sample } = earlier;
  const current = identityPaths(earlier);
  const keys = new Set(sample.map((item) => JSON.stringify(current.map((path) => textAt(item, path)))));
  const titles = new Set(sample.map((item) => textAt(item, roles.title.paths[0] ?? "")));
  const collides = roles.key.paths.length > 0 && keys.size < sample.length;
  const sharedByAll = keys.size === 1 && titles.size > 1;
  if (current.length > 0 && !collides && !sharedByAll) return undefined;
  const [paths] = keyChoices(later ? [sample, later.sample] : [sample]);
  if (paths === undefined) return undefined;
  const problem = current.length > 0 ? `items share their ${current.join(" and ")}` : "no item has a key, URL or id";
  return { role: roleIn(earlier, paths), paths, reason: `${problem}, and this is unique` };
}

function roleIn({ sample, source }: Poll, paths: readonly string[]): "key" | "id" {
  return roleFor(paths, sample, source !== undefined);
}

/** For a source whose changes are in other fields than those that are hashed. */
function changingContent(earlier: Poll, later: Poll, identity: readonly string[]): Suggestion | undefined {
  const pairs = pairsBy(identity, earlier, later);
  const current = earlier.roles.content.paths;
  if (current.some((path) => changedIn(pairs, path).length > 0)) return undefined;
  const taken = new Set([...identity, "source_id", ...Object.values(earlier.roles).flatMap(({ paths }) => paths)]);
  const paths = commonPaths(later).filter((path) => !taken.has(path) && isNews(path, pairs));
  if (paths.length === 0) return undefined;
  const changed = new Set(paths.flatMap((path) => changedIn(pairs, path))).size;
  const unseen = current.length > 0 ? `${current.join(", ")} changed in none` : "no field is read as content";
  return {
    role: "content",
    paths: [...current, ...paths],
    reason: `${paths.join(", ")} changed in ${changed} of ${pairs.length} items, and ${unseen}`,
  };
}

function isNews(path: string, pairs: readonly Pair[]): boolean {
  if (path.startsWith("_") || isVolatileName(path)) return false;
  const changed = changedIn(pairs, path);
  if (changed.length === 0 || (changed.length === pairs.length && pairs.length >= WHOLE_POLL)) return false;
  // Signed links and clocks change by themselves.
  return !changed.every(([, item]) => INSTANT.test(textAt(item, path)) || isUrl(textAt(item, path)));
}

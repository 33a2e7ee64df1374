import type { Fields, SeenError } from "@seen/core";
import { pathsOf, valueAt } from "@seen/core/app";
import type { ReadOptions } from "../input.ts";
import { excerpt, invalidInput, listed } from "../refusals.ts";
import { carriesSeen, DESCRIBING, hasRole, IDENTITY, isObject, isUrl, type JsonObject } from "../roles.ts";
import { respelled } from "../spelling.ts";
import { refuseErrorAsItem, refuseErrorAsList, refuseNestedError } from "./api-error.ts";

export interface Located {
  /** Absent when the value is itself the list or the item. */
  readonly path?: string;
  readonly values: unknown[];
}

interface List {
  readonly path: string;
  readonly name: string;
  readonly values: unknown[];
}

/** Names under which APIs return their results. */
const RESULTS =
  /^(?:items?|data|results?|hits|entries|records|rows|values?|list|children|edges|nodes|docs|documents|objects|elements|articles|posts|stories|events|messages|issues|jobs|releases|features|vulnerabilities|urls|ids|feed|response)$/i;
/** Names of lists that describe one item. */
const ATTRIBUTES =
  /^_?(?:tags|labels|categories|keywords|topics|genres|authors|contributors|assignees|(?:requested_)?(?:reviewers|teams)|assets|attachments|enclosures|images|thumbnails|media|links|references|comments|replies|files|mentions|reactions|metadata)$/i;
/** Names that mark a wrapper even when it has an id or address of its own. */
const PAGE_FIELD = /^(?:items|data|results?|hits|entries|records)$/i;
const SEARCH_DEPTH = 8;

/** The items in a document. Where its shape leaves a doubt it is refused, because a wrong guess hides items. */
export function itemsOfDocument(value: unknown, options: ReadOptions): Located {
  const settled = settledItems(value, options);
  if (settled) return settled;
  const reply = value as JsonObject;
  const fields = respelled([reply], options.fields);
  refuseErrorAsItem(reply, fields);
  const all = listsIn(reply);
  const identified = hasRole(reply, IDENTITY, fields);
  const described = identified || hasRole(reply, DESCRIBING, fields);
  const lists = described ? all.filter((list) => (identified ? rivalsOwner : mayHoldItems)(list, fields)) : all;
  if (lists.length === 0) return { values: [reply] };
  const chosen = identified ? undefined : (resultsAmong(lists, fields) ?? (described ? undefined : onlyList(lists)));
  if (chosen) return unlessFailed(reply, chosen);
  throw chooseAmong(lists, "it is not clear where the items are", ', or `items: "."` if the whole object is one item');
}

/** The items in a line of JSON Lines: the line itself, unless it is plainly one page of an API's results. */
export function itemsOfLine(value: unknown, options: ReadOptions): Located {
  const settled = settledItems(value, options);
  if (settled) return settled;
  const line = value as JsonObject;
  const identified = hasRole(line, IDENTITY, options.fields);
  const fields = identified ? options.fields : respelled([line], options.fields);
  if (identified || fields !== options.fields) {
    return holdsPage(line) && !hasRole(line, ["title", "content"], fields)
      ? itemsOfDocument(line, options)
      : { values: [line] };
  }
  refuseErrorAsItem(line, fields);
  return listsIn(line).some(isResults) ? itemsOfDocument(line, options) : { values: [line] };
}

function holdsPage(line: JsonObject): boolean {
  for (const name in line) if (Array.isArray(line[name]) && PAGE_FIELD.test(name)) return true;
  return false;
}

/** Whether this is output of `seen filter` that is to be taken as it stands. */
export function isTrusted(value: unknown, options: ReadOptions): boolean {
  if (!options.trustSeen) return false;
  if (Array.isArray(value)) return value.length === 0 || value.some(carriesSeen);
  return carriesSeen(value) || isBuckets(value);
}

/** The cases that need no judgement. Anything else is an object. */
function settledItems(value: unknown, options: ReadOptions): Located | undefined {
  if (isTrusted(value, options)) {
    if (isBuckets(value)) return { values: [value.new, value.updated, value.gone ?? []].flat() };
  } else if (options.items) {
    return unlessFailed(value, { path: options.items, values: itemsAt(value, options.items, options.fields) });
  } else if (isObject(value) && !carriesSeen(value)) {
    return undefined;
  }
  return { values: Array.isArray(value) ? value : [value] };
}

function unlessFailed(reply: unknown, list: Required<Located>): Located {
  if (list.values.length === 0 && isObject(reply)) refuseNestedError(reply, list.path);
  return list;
}

function isBuckets(value: unknown): value is { new: unknown[]; updated: unknown[]; gone?: unknown } {
  return isObject(value) && !carriesSeen(value) && Array.isArray(value.new) && Array.isArray(value.updated);
}

/** Follows `--items`, written with or without jq's leading dot and trailing brackets. */
export function valueAtItemsPath(value: unknown, path: string): unknown {
  const bare = path.replace(/^\$?\.|\[\*?\]$/g, "").replace(/\[(\d+)\]/g, ".$1");
  if (bare === "") return value;
  const found = valueAt(value, path) ?? valueAt(value, bare.replace(/^\./, ""));
  if (typeof found === "object" && found !== null) return found;
  const problem = `\`items: ${JSON.stringify(excerpt(path))}\` is not a list in this input`;
  if (Array.isArray(value)) throw invalidInput(`${problem}, which is itself a list. Leave \`items\` out.`);
  const lists = isObject(value) ? listsIn(value) : [];
  if (lists.length > 0) throw chooseAmong(lists, problem);
  throw invalidInput(`${problem}. Fields found: ${listed(pathsOf(value)) || "none"}.`);
}

function itemsAt(value: unknown, path: string, fields: Fields | undefined): unknown[] {
  if (isObject(value) && path !== ".") refuseErrorAsList(value);
  const found = valueAtItemsPath(value, path);
  if (Array.isArray(found)) return found;
  if (!isObject(found)) return [found];
  if (isMapOfObjects(found) && !hasRole(found, IDENTITY, fields)) return Object.values(found);
  if (found === value) return [found];
  // A path that stops short of the list must not turn the inner wrapper into an item.
  const inner = listsIn(found, `${path}.`).filter((list) => mayHoldItems(list, fields));
  if (inner.length === 0 || (hasRole(found, IDENTITY, fields) && !inner.some(isResults))) return [found];
  throw chooseAmong(inner, `\`items: ${JSON.stringify(excerpt(path))}\` is an object, not a list`);
}

function isMapOfObjects(value: JsonObject): boolean {
  return Object.values(value).every(isObject);
}

function listsIn(object: JsonObject, prefix = "", depth = 0): List[] {
  return Object.entries(object).flatMap(([name, value]): List[] => {
    const path = prefix + name;
    if (Array.isArray(value)) return /^(?:errors|warnings)$/i.test(name) ? [] : [{ path, name, values: value }];
    if (!isObject(value) || depth === SEARCH_DEPTH || name === "metadata") return [];
    const members = Object.values(value);
    const keyedItems = RESULTS.test(name) && members.length > 0 && members.every((each) => hasRole(each, IDENTITY, {}));
    return keyedItems ? [{ path, name: "", values: members }] : listsIn(value, `${path}.`, depth + 1);
  });
}

function isResults(list: List): boolean {
  return RESULTS.test(list.name);
}

function holdsItems({ values }: List, fields: Fields | undefined): boolean {
  return values.slice(0, 20).some((value) => isUrl(value) || hasRole(value, DESCRIBING, fields) || hasIdField(value));
}

function hasIdField(value: unknown): boolean {
  return pathsOf(value, 2).some((path) => /(?:^|[._])(?:id|url)$|[a-z](?:ID|Id|Url)$/.test(path));
}

function mayHoldItems(list: List, fields: Fields | undefined): boolean {
  return isResults(list) || (!ATTRIBUTES.test(list.name) && holdsItems(list, fields));
}

/** Whether a list could be the items although the object that holds it looks like an item itself. */
function rivalsOwner(list: List, fields: Fields | undefined): boolean {
  const [first] = list.values;
  if (PAGE_FIELD.test(list.name)) return first === undefined || isObject(first) || isUrl(first);
  return isObject(first) && mayHoldItems(list, fields);
}

/** The one list named like results, provided that no other could be the items. */
function resultsAmong(lists: List[], fields: Fields | undefined): List | undefined {
  const likely = lists.filter((list) => mayHoldItems(list, fields));
  const [only] = likely;
  if (likely.length !== 1 || !only || !isResults(only)) return undefined;
  // An empty list is "nothing new" only when nothing else in the reply could be meant.
  return only.values.length > 0 || !lists.some((list) => holdsItems(list, fields)) ? only : undefined;
}

function onlyList([list, ...others]: List[]): List | undefined {
  if (!list || others.length > 0 || list.name === "") return undefined;
  if (list.path !== list.name && ATTRIBUTES.test(list.name)) return undefined;
  return list.values.every((value) => isObject(value) || isUrl(value)) ? list : undefined;
}

function chooseAmong(lists: readonly List[], problem: string, otherwise = ""): SeenError {
  const choices = listed(lists.map(({ path, values }) => `\`items: ${JSON.stringify(path)}\` (${values.length})`));
  return invalidInput(`${problem}. Pass one of: ${choices}${otherwise}.`);
}

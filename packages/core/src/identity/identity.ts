import { stringify } from "lossless-json";
import { contentHash, HASH_VERSION } from "./content/content-hash.ts";
import { DEFAULT_FIELDS, type Fields, valueAt } from "./fields.ts";
import { isUrl } from "./url/canonical-url.ts";

/** A URL or any other key, or an object with the fields of docs/keys.md. */
export type Item = string | object;

/** Which field gave the key. `bare` is a stored key that does not say. */
export type KeyKind = "key" | "url" | "id" | "content" | "title" | "bare";

/** What is read from an item, once. Later changes to the item do not reach it. */
export interface Identity {
  key: string;
  kind: KeyKind;
  url: string | undefined;
  id: string | undefined;
  source: string | undefined;
  title: string | undefined;
  content: string | undefined;
  /** Given by the caller, or, with `hashVersion`, computed earlier. */
  contentHash: string | undefined;
  hashVersion: number | undefined;
  rawHash: string | undefined;
  /** As JSON. */
  metadata: string | undefined;
}

/** Why one item cannot be used. The message completes "Item 3 …". */
export class InvalidItem extends Error {}
export const NO_IDENTITY = "has no key, URL, id, content or title";

const MAX_KEY_BYTES = 16 * 1024;
const MAX_METADATA_BYTES = 64 * 1024;
const MAX_DEPTH = 64;
const MAX_TITLE_LENGTH = 4096;
const EMPTY = "[]";

type Bag = Record<string, unknown>;

const isPresent = (value: unknown): boolean =>
  value !== undefined && value !== null && (typeof value !== "string" || value.trim() !== "");

/** XML converters give `{}` or `[]` for an empty element. As a key, that would make all such items one. */
const isName = (value: unknown): boolean => isPresent(value) && (typeof value !== "object" || textOf(value) !== EMPTY);

function firstPresent(item: Bag, mapped: string | undefined, defaults: readonly string[], counts = isName): unknown {
  if (mapped !== undefined) {
    const value = valueAt(item, mapped);
    return counts(value) ? value : undefined;
  }
  for (const name of defaults) {
    const value = item[name];
    if (counts(value)) return value;
  }
  return undefined;
}

/** Any JSON value as text, one `name: value` line per field in name order, so that field order is no edit. */
function textOf(value: unknown, depth = 0): string {
  if (typeof value !== "object" || value === null) return String(value);
  if (depth >= MAX_DEPTH) throw new InvalidItem(`is nested more than ${MAX_DEPTH} levels deep`);
  if ("toJSON" in value && typeof value.toJSON === "function") return textOf(value.toJSON(), depth + 1);
  const fields = Object.entries(value).filter(([, child]) => child !== undefined);
  if (!Array.isArray(value)) fields.sort(([a], [b]) => (a < b ? -1 : 1));
  return fields.map(([name, child]) => `${name}: ${textOf(child, depth + 1)}`).join("\n") || EMPTY;
}

export function keyText(value: unknown, role: string): string | undefined {
  if (!isPresent(value)) return undefined;
  if (typeof value === "number" && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) {
    throw new InvalidItem(`has the ${role} ${value}, which a number cannot hold exactly: pass a string or a bigint`);
  }
  if (typeof value === "boolean" || typeof value === "function") {
    throw new InvalidItem(`has a ${typeof value} as its ${role}`);
  }
  const text = textOf(value);
  if (text.length * 3 > MAX_KEY_BYTES && Buffer.byteLength(text) > MAX_KEY_BYTES) {
    throw new InvalidItem(`has more than 16 KiB in its ${role}`);
  }
  if (text.includes("\0") || !text.isWellFormed()) throw new InvalidItem(`has NUL or a lone surrogate in its ${role}`);
  return text;
}

export function titleText(value: unknown): string | undefined {
  return isPresent(value) ? textOf(value).slice(0, MAX_TITLE_LENGTH) : undefined;
}

export function contentText(item: object, paths: Fields["content"]): string | undefined {
  if (typeof paths !== "object") {
    const value = firstPresent(item as Bag, paths, DEFAULT_FIELDS.content, isPresent);
    return value === undefined ? undefined : textOf(value);
  }
  const values = paths.map((path) => valueAt(item, path));
  // An absent field keeps its place, or a value that moved to the next field would be no edit.
  const placed = values.slice(0, values.findLastIndex(isPresent) + 1);
  return placed.map((value) => (isPresent(value) ? textOf(value) : "-")).join("\n") || undefined;
}

export function metadataJson(metadata: unknown): string | undefined {
  if (metadata === undefined || metadata === null) return undefined;
  let values = 0;
  const check = (value: unknown, depth: number): void => {
    if (++values > MAX_METADATA_BYTES) throw new InvalidItem("has more than 64 KiB of metadata");
    if (typeof value !== "object" || value === null) return;
    if (depth >= MAX_DEPTH) throw new InvalidItem(`has metadata nested more than ${MAX_DEPTH} levels deep`);
    for (const child of Object.values(value)) check(child, depth + 1);
  };
  check(metadata, 0);
  const json = stringify(metadata);
  if (json && Buffer.byteLength(json) > MAX_METADATA_BYTES) throw new InvalidItem("has more than 64 KiB of metadata");
  return json;
}

export function identityOf(item: unknown, fields: Fields, defaultSource?: string): Identity {
  if (typeof item === "string") return identityOf(isUrl(item) ? { url: item } : { key: item }, {}, defaultSource);
  if (typeof item !== "object" || item === null || Array.isArray(item)) {
    throw new InvalidItem("is neither a string nor an object");
  }
  const bag = item as Bag;
  const key = keyText(firstPresent(bag, fields.key, DEFAULT_FIELDS.key), "key");
  const link = firstPresent(bag, fields.url, DEFAULT_FIELDS.url);
  const url = keyText(link, "URL");
  const id = keyText(firstPresent(bag, fields.id, DEFAULT_FIELDS.id), "id");
  const title = firstPresent(bag, fields.title, DEFAULT_FIELDS.title);
  const identity: Identity = {
    key: key ?? url ?? id ?? "",
    kind: key !== undefined ? "key" : url !== undefined ? "url" : "id",
    url,
    id,
    source: keyText(bag.source_id, "source_id") ?? defaultSource,
    title: titleText(title),
    content: contentText(bag, fields.content),
    contentHash: keyText(bag.content_hash, "content_hash"),
    hashVersion: undefined,
    rawHash: undefined,
    metadata: metadataJson(bag.metadata),
  };
  if (identity.key !== "") return identity;

  // Its text would stand in for a URL or id that it does have, and equal texts would hide each other.
  const miscased = Object.keys(bag).find(
    (name) => /^(key|html_url|url|link|id|guid)$/i.test(name) && /[A-Z]/.test(name) && isName(bag[name]),
  );
  if (miscased && !(fields.key ?? fields.url ?? fields.id)) {
    throw new InvalidItem(
      `has the field ${miscased}, which is read only in lower case. Rename it, or name it in the setting fields`,
    );
  }
  const computed = identity.contentHash === undefined && identity.content !== undefined;
  const hash = computed ? contentHash(identity.content as string) : identity.contentHash;
  if (hash !== undefined) {
    return {
      ...identity,
      key: hash,
      kind: "content",
      contentHash: hash,
      hashVersion: computed ? HASH_VERSION : undefined,
    };
  }
  if (title === undefined) throw new InvalidItem(NO_IDENTITY);
  return { ...identity, key: keyText(textOf(title), "title") as string, kind: "title" };
}

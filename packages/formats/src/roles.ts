import type { Fields } from "@seen/core";
import { DEFAULT_FIELDS, pathsOf, valueAt } from "@seen/core/app";
import type { InputChunk, ReadOptions } from "./input.ts";
import { invalidInput, listed } from "./refusals.ts";

export type Role = keyof Fields;
export type JsonObject = Record<string, unknown>;

export const ROLES = Object.keys(DEFAULT_FIELDS) as Role[];
export const IDENTITY = ["key", "url", "id"] as const;
/** What tells an item from a wrapper, which may well have a date. */
export const DESCRIBING = [...IDENTITY, "title", "content"] as const;

export function isObject(value: unknown): value is JsonObject {
  // The prototype tells parsed objects from arrays and from exact decimals.
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

export function isUrl(value: unknown): value is string {
  return typeof value === "string" && /^https?:\/\/\S/i.test(value);
}

export function isPresent(value: unknown): boolean {
  return value !== undefined && value !== null && value !== "";
}

/** Names are compared without regard to case or word separators: "Item URL", "itemUrl" and "item_url" are one. */
export function foldName(name: string): string {
  if (/^[a-z_]*$/.test(name)) return name;
  return name
    .trim()
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .replace(/[\s_-]+/g, "_");
}

export function pathsFor(role: Role, fields: Fields | undefined): readonly string[] {
  const paths = fields?.[role] ?? DEFAULT_FIELDS[role];
  return typeof paths === "string" ? [paths] : paths;
}

export function hasRole(value: unknown, roles: readonly Role[], fields: Fields | undefined): boolean {
  // Runs for every line of JSON Lines, so it makes no closures.
  for (const role of roles) {
    for (const path of pathsFor(role, fields)) if (isPresent(valueAt(value, path))) return true;
  }
  return false;
}

/** Whether `seen filter` printed this value. */
export function carriesSeen(value: unknown): boolean {
  return isObject(value) && isObject(value._seen);
}

/** A mistyped field flag would otherwise quietly change what counts as the same item. */
export function checkRequired(chunk: InputChunk, options: ReadOptions): void {
  if (!options.required?.length) return;
  const values = chunk.items.map((item) => item.value);
  if (options.trustSeen && values.some((value) => typeof value === "string" || carriesSeen(value))) return;
  const fields = chunk.fields ?? options.fields;
  for (const role of options.required) {
    if (fields?.[role] === undefined) continue;
    const missing = pathsFor(role, fields).find((path) => values.every((value) => valueAt(value, path) === undefined));
    if (missing === undefined) continue;
    const found = listed(values.slice(0, 200).flatMap((value) => pathsOf(value)));
    const advice = found
      ? `Fields found: ${found}.`
      : "The items are plain text without fields: leave the flag out, or pass --format csv for a table.";
    throw invalidInput(`--${role} ${missing} matches no field. ${advice}`);
  }
}

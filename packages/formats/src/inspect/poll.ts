import { DEFAULT_FIELDS, pathsOf, valueAt } from "@seen/core/app";
import { withInput } from "../detect.ts";
import type { Bytes, Format, ReadOptions } from "../input.ts";
import { exactJson } from "../json/exact.ts";
import { checkedChunks } from "../read-items.ts";
import { naming } from "../refusals.ts";
import { IDENTITY, isPresent, isUrl } from "../roles.ts";

export type InspectedRole = keyof typeof DEFAULT_FIELDS;

export interface RoleFields {
  /** The fields that supply the role, the most used first. Empty when no item has it. */
  readonly paths: string[];
  /** How many of the sampled items have it. */
  readonly items: number;
}

/** One input, as far as it takes to describe it. */
export interface Poll {
  /** Undefined for blank input. */
  readonly format: Format | undefined;
  readonly list: string | undefined;
  readonly source: string | undefined;
  readonly items: number;
  readonly invalid: number;
  readonly sample: readonly object[];
  readonly roles: Record<InspectedRole, RoleFields>;
}

const SAMPLE_ITEMS = 10_000;
const FIELD_DEPTH = 5;

export async function readPoll(bytes: Bytes, options: ReadOptions): Promise<Poll> {
  let { fields, source } = options;
  let format: Format | undefined;
  let list: string | undefined;
  let items = 0;
  let invalid = 0;
  const sample: object[] = [];
  const chunks = withInput(bytes, options, (input) => {
    format = input.format;
    return checkedChunks(input, options);
  });
  for await (const chunk of naming(options.name, chunks)) {
    if (chunk.kind === "feed") format = "feed";
    if (items === 0) fields = chunk.fields ?? fields;
    list ??= chunk.list;
    source ??= chunk.source;
    items += chunk.items.length;
    invalid += chunk.invalid.length;
    for (const { value } of chunk.items.slice(0, SAMPLE_ITEMS - sample.length)) {
      sample.push(typeof value === "string" ? { [isUrl(value) ? "url" : "key"]: value } : value);
    }
  }
  return { format, list, source, items, invalid, sample, roles: rolesIn(sample, fields ?? {}, format === "feed") };
}

function rolesIn(
  sample: readonly object[],
  fields: Partial<Record<InspectedRole, unknown>>,
  isFeed: boolean,
): Poll["roles"] {
  const defaults = {
    ...DEFAULT_FIELDS,
    key: IDENTITY.some((role) => fields[role]) ? [] : DEFAULT_FIELDS.key,
    date: isFeed ? [...DEFAULT_FIELDS.date, "updated"] : DEFAULT_FIELDS.date,
  };
  const found = (Object.keys(defaults) as InspectedRole[]).map((role) => {
    const mapped = [fields[role]].flat().filter((path) => typeof path === "string");
    // All of a mapped list count; of the defaults, the first that an item has.
    const used = sample.map((item) => {
      const has = (path: string): boolean => isPresent(valueAt(item, path));
      return mapped.length > 0 || fields[role] === false
        ? mapped.filter(has)
        : [...defaults[role]].filter(has).slice(0, 1);
    });
    const paths = [...countsOf(used.flat())].sort((a, b) => b[1] - a[1]).map(([path]) => path);
    return [role, { paths, items: used.filter((each) => each.length > 0).length }];
  });
  return Object.fromEntries(found);
}

function countsOf(names: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}

/** The fields that at least half of the items have. */
export function commonPaths({ sample }: Poll): string[] {
  const counts = countsOf(sample.flatMap((item) => pathsOf(item, FIELD_DEPTH)));
  return [...counts].filter(([, count]) => 2 * count >= sample.length).map(([path]) => path);
}

/** A field's value as text to compare, and "" for none. */
export function textAt(item: object, path: string): string {
  const value = valueAt(item, path);
  return typeof value === "object" && value !== null ? exactJson(value) : String(value ?? "");
}

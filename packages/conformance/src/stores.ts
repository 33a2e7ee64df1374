import { memory } from "@seen/core";
import { entryOf } from "@seen/core/app";
import {
  type Change,
  type Entry,
  type Page,
  type Row,
  type Store,
  slotsOf,
  splitFingerprints,
  type Table,
} from "@seen/core/backend";
import type { Rig } from "./rig.ts";
import { collect } from "./waiting.ts";

export const HEADER = '{"format":3}\n';
/** Of a format that no release has written. */
export const NEWER_HEADER = '{"format":99}\n';

export const write = (store: Store, change: Change): Promise<void> => store.update({}, () => change);
export const sorted = (fingerprints: Iterable<string>): string[] => [...new Set(fingerprints)].sort();

/** As plain objects, whatever else a store's own rows carry. */
export async function pageOf(store: Store, query: Page): Promise<{ rows: Row[]; more: boolean }> {
  const { rows = [], more = false } = (await store.read({ page: query })).page ?? {};
  return { rows: rows.map(({ name, rank, text }) => ({ name, rank, text })), more };
}

export async function* pagesOf(store: Store, table: Table, prefix = "", limit = 500): AsyncGenerator<Row[]> {
  for (let after: Row | undefined, more = true; more; ) {
    const page = await pageOf(store, { table, prefix, limit, after: after && { rank: after.rank, name: after.name } });
    yield page.rows;
    after = page.rows.at(-1);
    more = page.more && after !== undefined;
  }
}

export const rowsOf = (store: Store, table: Table, prefix = ""): Promise<Row[]> =>
  collect(pagesOf(store, table, prefix));

/** What lies under the slots of these fingerprints. */
export async function foundBeside(store: Store, fingerprints: readonly string[]): Promise<string[]> {
  const slots = [...new Set(fingerprints.flatMap(slotsOf))];
  return sorted(splitFingerprints((await store.read({ slots })).fingerprints));
}

/** Real entries, since a store may work a fingerprint out from its record. */
export async function entriesFor(rig: Rig, items: object[]): Promise<Required<Entry>[]> {
  const { valid } = await (await rig.job()).tracker.identify(rig.consumer, items);
  return valid.map((listing) => entryOf(listing, listing.version(rig.now)) as Required<Entry>);
}

/** The names that core gives the pending rows of these items, in the items' order. */
export async function rowNamesFor(rig: Rig, items: object[]): Promise<string[]> {
  const backend = memory();
  await (await rig.job({ backend })).enqueue(...items);
  const rows = await rowsOf(await backend.open(rig.consumer, await rig.context()), "pending");
  return rows.map(({ name }) => name);
}

/** Unlike a spread, this keeps the methods of a class instance. */
export function forwarding<T extends object>(target: T, own: Partial<T>): T {
  const get = (_: unknown, name: string | symbol): unknown => {
    const value = Reflect.get(own, name) ?? Reflect.get(target, name);
    return typeof value === "function" ? value.bind(target) : value;
  };
  return new Proxy({}, { get }) as T;
}

import { type Fingerprint, slotsOf, splitFingerprints } from "../identity/fingerprint.ts";
import type { Entry } from "../identity/sighting.ts";
import type { Book, Query, Snapshot, Store } from "./backend.ts";

export function* chunksOf<T>(values: readonly T[], size: number): Generator<readonly T[]> {
  if (values.length > 0 && values.length <= size) yield values;
  else for (let at = 0; at < values.length; at += size) yield values.slice(at, at + size);
}

/** The query that shows whether these fingerprints are stored. The id's slot is usually the shorter one. */
export function queryFor(fingerprints: readonly Fingerprint[]): Query {
  return { slots: [...new Set(fingerprints.map((fingerprint) => slotsOf(fingerprint).at(-1) as string))] };
}

export function storedIn(snapshot: Snapshot): Set<Fingerprint> {
  return new Set(splitFingerprints(snapshot.fingerprints));
}

/** The entries that are not stored yet, each once. */
export function missingFrom(snapshot: Snapshot, entries: readonly Entry[]): Entry[] {
  const stored = storedIn(snapshot);
  return entries.filter(({ fingerprint }) => !stored.has(fingerprint) && stored.add(fingerprint));
}

export async function readBook(store: Store, book: Book): Promise<string[]> {
  const lines = new Set<string>();
  for await (const page of store.notes(book)) for (const line of page.lines) lines.add(line);
  return [...lines];
}

/** A note's value, or undefined for a damaged line: notes only explain, so one bad line must not stop a job. */
export function parseNote<T>(line: string): T | undefined {
  try {
    return JSON.parse(line) ?? undefined;
  } catch {
    return undefined;
  }
}

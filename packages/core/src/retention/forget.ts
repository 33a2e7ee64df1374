import type { Consumer } from "../consumer.ts";
import { type Fingerprint, pack, splitFingerprints, unpack, type Version } from "../identity/fingerprint.ts";
import { parseRecord } from "../identity/record.ts";
import type { Entry, Sighting } from "../identity/sighting.ts";
import { chunksOf, missingFrom, queryFor } from "../store/entries.ts";
import { FingerprintIndex } from "../store/fingerprint-index.ts";
import { forgetClusters } from "../stories/story-memory.ts";
import { isSameItem } from "../verdicts/same-item.ts";

export interface ForgetResult<T> {
  readonly forgotten: T[];
  /** Nothing stored matched these. */
  readonly unknown: T[];
}

/** Matches what the version matched, and hides every such version up to its time, even one that a merge brings back. */
function tombstoneOf(version: Version, now: number): Entry {
  const content = version.title ? "" : version.content;
  return { fingerprint: pack({ ...version, content, raw: "", forgotten: true, time: Math.max(now, version.time) }) };
}

/** Replaces these fingerprints, and their records, with tombstones dated `now` at the earliest. */
export async function bury(consumer: Consumer, fingerprints: readonly Fingerprint[], now: number): Promise<void> {
  for (const remove of chunksOf(fingerprints, consumer.store.batchSize)) {
    const tombstones = remove.map((fingerprint) => tombstoneOf(unpack(fingerprint), now));
    await consumer.write(queryFor(remove), (snapshot) => ({ remove, add: missingFrom(snapshot, tombstones) }));
  }
}

/** For each item, the stored fingerprints that match it, tombstones too. */
export async function matchesOf(consumer: Consumer, items: readonly Sighting[]): Promise<Fingerprint[][]> {
  const found = new FingerprintIndex();
  found.add((await consumer.lookup(items)).fingerprints);
  return items.map((item) =>
    [...new Set(splitFingerprints(found.find(item.slots())))].filter((stored) => isSameItem(item, unpack(stored))),
  );
}

export async function forget<T>(
  consumer: Consumer,
  items: readonly Sighting<T>[],
  dryRun = false,
): Promise<ForgetResult<T>> {
  const { store, setup } = consumer;
  if (!dryRun) await consumer.prepare();
  const matches = (await matchesOf(consumer, items)).map((stored) => stored.filter((one) => !unpack(one).forgotten));
  const those = (matched: boolean): T[] =>
    items.filter((_, at) => (matches[at]?.length !== 0) === matched).map(({ item }) => item);
  const result = { forgotten: those(true), unknown: those(false) };
  const doomed = [...new Set(matches.flat())];
  if (dryRun || doomed.length === 0) return result;

  const keys = new Set<string>();
  for await (const page of store.records(doomed)) for (const { record } of page) keys.add(parseRecord(record).key);
  await bury(consumer, doomed, setup.now());
  await forgetClusters(consumer, keys);
  return result;
}

import { chunksOf } from "../collections.ts";
import { DAY, parseDuration } from "../duration.ts";
import { type Fingerprint, is, pack, TRAITS, unpack, type Version } from "../identity/fingerprint.ts";
import { spellingOf } from "../identity/hashes.ts";
import { parseExact } from "../identity/json.ts";
import { type Entry, listingOf } from "../identity/record.ts";
import { timeOf } from "../identity/time.ts";
import type { Options } from "../options.ts";
import { rowsRanked } from "../outbox/read.ts";
import { type PendingRow, RANKS } from "../rows/head.ts";
import { missingFrom, queryFor } from "../store/entries.ts";
import type { Ledger } from "../store/ledger.ts";
import { SourceNames } from "../store/source-names.ts";
import { pruneClusters } from "../stories/clusters.ts";
import { bury, removalOf } from "./forget.ts";

export interface PruneResult {
  readonly kept: number;
  readonly dropped: number;
}

const DEFAULT_KEEP = 1000;
const DEFAULT_REMEMBER = 1_000_000;
/** Automatic pruning waits for this much, so that its cost is spread over many writes. */
const SLACK = 1.5;
const ATTEMPTS_LIFETIME = 30 * DAY;

interface Dated {
  readonly fingerprint: Fingerprint;
  readonly time: number;
  /** What takes its place, if its key reads differently under other URL rules that the store knows. */
  readonly readings?: readonly Entry[] | undefined;
}

/** In no order of their own, so ties in time fall to the text: the same choice on every backend. */
async function prunedOldestFirst({ store }: Ledger): Promise<Dated[]> {
  const fingerprints = new Set<Fingerprint>();
  for await (const page of store.raw.pruned()) for (const fingerprint of page) fingerprints.add(fingerprint);
  const dated = Array.from(fingerprints, (fingerprint) => ({ fingerprint, time: unpack(fingerprint).time }));
  return dated.sort((a, b) => a.time - b.time || (a.fingerprint < b.fingerprint ? -1 : 1));
}

/** A fingerprint cannot be re-indexed, so a record leaves one for each way in which a job here reads its key. */
function readingsOf({ store, setup }: Ledger, record: string, { time, follows }: Version): Entry[] | undefined {
  const { schemes } = store.earlierRules;
  // No check looks for an archived version, so its fingerprint need not outlive its record.
  if (record.endsWith(',"seen_archived":true}')) return [];
  if (schemes.length === 0) return undefined;
  const fields = parseExact(record);
  const { identity } = listingOf(undefined, fields, setup.normalizer);
  const ours = setup.normalizer.scheme;
  const differing = schemes.filter((scheme) =>
    [identity.key, identity.id ?? ""].some((text) => scheme.canonical(text) !== ours.canonical(text)),
  );
  if (differing.length === 0) return undefined;
  return [ours, ...differing].map((scheme) => {
    const traits = (scheme === ours ? 0 : TRAITS.learned) | (scheme.trims(identity.key) ? TRAITS.trimmed : 0);
    return {
      fingerprint: pack({
        ...listingOf(undefined, fields, { scheme }).version(time, traits, follows),
        spelling: spellingOf(identity.key),
      }),
    };
  });
}

export async function prune(ledger: Ledger, options: Options<"prune">): Promise<PruneResult> {
  const { settings } = ledger.setup;
  const { keep = settings.keep ?? DEFAULT_KEEP, maxAge = settings.maxAge } = options;
  await (options.dryRun ? ledger.store.read({}) : ledger.store.prepare());
  const result = await dropRecords(ledger, keep, maxAge, options);
  if (options.dryRun) return result;
  await capFingerprints(ledger, 1);
  await pruneClusters(ledger);
  await dropOldAttempts(ledger);
  return result;
}

export async function pruneIfOverLimit(ledger: Ledger): Promise<void> {
  const { settings, now } = ledger.setup;
  const { keep = Number.POSITIVE_INFINITY, maxAge } = settings;
  if (settings.keep === undefined && maxAge === undefined) return;
  const { records, first } = await ledger.store.raw.totals();
  const tooOld =
    maxAge !== undefined && first !== undefined && unpack(first).time < now() - SLACK * parseDuration(maxAge);
  if (records <= SLACK * keep && !tooOld) return;
  await dropRecords(ledger, keep, maxAge, {});
  await capFingerprints(ledger, SLACK);
  await dropOldAttempts(ledger);
}

async function dropRecords(
  ledger: Ledger,
  keep: number,
  maxAge: string | undefined,
  { forget, dryRun }: Options<"prune">,
): Promise<PruneResult> {
  const { store, setup } = ledger;
  const sources = await SourceNames.load(store.raw);
  const earlier = forget
    ? (await prunedOldestFirst(ledger)).filter(({ fingerprint }) => !unpack(fingerprint).forgotten)
    : [];
  const all = earlier.filter(({ fingerprint }) => !is(unpack(fingerprint), "learned"));
  const learned = earlier.filter(({ fingerprint }) => is(unpack(fingerprint), "learned"));
  let records = 0;
  for await (const page of store.raw.records()) {
    records += page.length;
    for (const { fingerprint, record } of page) {
      const version = unpack(fingerprint);
      const { time, source } = version;
      all.push({ fingerprint, time, readings: forget ? undefined : readingsOf(ledger, record, version) });
      sources.learn(source, record);
    }
  }
  all.sort((a, b) => a.time - b.time);
  const cutoff = maxAge === undefined ? 0 : setup.now() - parseDuration(maxAge);
  const dropped = all.filter(({ time }, at) => at < all.length - keep || time < cutoff);
  const result = { kept: Math.min(records, all.length - dropped.length), dropped: dropped.length };
  if (dryRun || dropped.length === 0) return result;

  const fingerprintsOf = (dated: readonly Dated[]): Fingerprint[] => dated.map(({ fingerprint }) => fingerprint);
  if (forget) {
    const oldestKept = all[dropped.length]?.time ?? Number.POSITIVE_INFINITY;
    // Each dated as the version itself, so that it does not hide the item's later versions.
    await bury(ledger, fingerprintsOf([...dropped, ...learned.filter(({ time }) => time < oldestKept)]), 0);
    return result;
  }
  for (const chunk of chunksOf(dropped, store.raw.batchSize)) {
    const notes = { book: "sources", add: sources.learned.splice(0) } as const;
    const readings = chunk.flatMap((dated) => dated.readings ?? []);
    const [prune, remove] = [
      fingerprintsOf(chunk.filter((dated) => !dated.readings)),
      fingerprintsOf(chunk.filter((dated) => dated.readings)),
    ];
    await store.write(queryFor(readings.map(({ fingerprint }) => fingerprint)), (snapshot) => ({
      prune,
      remove,
      add: missingFrom(snapshot, readings),
      notes,
    }));
  }
  return result;
}

async function capFingerprints(ledger: Ledger, slack: number): Promise<void> {
  const { store, setup } = ledger;
  const { remember = DEFAULT_REMEMBER } = setup.settings;
  const { records, fingerprints } = await store.raw.totals();
  if (fingerprints - records <= slack * remember) return;
  const pruned = await prunedOldestFirst(ledger);
  const oldest = pruned.slice(0, Math.max(pruned.length - remember, 0)).map(({ fingerprint }) => fingerprint);
  for (const chunk of chunksOf(oldest, store.raw.batchSize)) await store.write({}, () => removalOf(chunk));
  const lost = oldest
    .map((fingerprint) => unpack(fingerprint))
    .filter((version) => !version.forgotten && !is(version, "learned")).length;
  if (lost === 0) return;
  const advice = "Those items are new again if a source still lists them; raise `remember` to keep more.";
  setup.warn("fingerprints_dropped", `Dropped the ${lost} oldest fingerprints to stay within ${remember}. ${advice}`);
}

/** An item that failed outside the queue and was never listed again leaves its count of attempts behind. */
async function dropOldAttempts(ledger: Ledger): Promise<void> {
  const cutoff = ledger.setup.now() - ATTEMPTS_LIFETIME;
  const isOld = ({ head }: PendingRow): boolean => (head.lease?.until ?? head.tried_at ?? timeOf(head.since)) < cutoff;
  for await (const page of rowsRanked(ledger, RANKS.unlisted)) {
    const pending = page.filter(isOld).map(({ name }) => name);
    if (pending.length === 0) continue;
    await ledger.update({ pending }, (draft) => {
      for (const row of pending.flatMap((name) => draft.row(name) ?? [])) if (isOld(row)) draft.dropRow(row.name);
    });
  }
}

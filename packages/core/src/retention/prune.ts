import { parseLease } from "../claims/lease.ts";
import type { Consumer } from "../consumer.ts";
import { DAY, parseDuration } from "../duration.ts";
import { type Fingerprint, unpack } from "../identity/fingerprint.ts";
import { SourceNames } from "../inspection/source-names.ts";
import { pruneSchema, type Settings, validate } from "../settings.ts";
import { chunksOf } from "../store/entries.ts";
import { pruneClusters } from "../stories/story-memory.ts";
import { bury } from "./forget.ts";

export interface PruneOptions extends Pick<Settings, "keep" | "maxAge"> {
  /** Make the dropped items new again, those pruned earlier too. */
  readonly forget?: boolean | undefined;
  readonly dryRun?: boolean | undefined;
}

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
}

/** In no order of their own, so ties in time fall to the text: the same choice on every backend. */
async function prunedOldestFirst(consumer: Consumer): Promise<Dated[]> {
  const fingerprints = new Set<Fingerprint>();
  for await (const page of consumer.store.pruned()) for (const fingerprint of page) fingerprints.add(fingerprint);
  const dated = Array.from(fingerprints, (fingerprint) => ({ fingerprint, time: unpack(fingerprint).time }));
  return dated.sort((a, b) => a.time - b.time || (a.fingerprint < b.fingerprint ? -1 : 1));
}

export async function prune(consumer: Consumer, options: PruneOptions): Promise<PruneResult> {
  const { settings } = consumer.setup;
  const { keep = settings.keep ?? DEFAULT_KEEP, maxAge = settings.maxAge } = validate(pruneSchema, options, "options");
  await (options.dryRun ? consumer.lookup([]) : consumer.prepare());
  const result = await dropRecords(consumer, keep, maxAge, options);
  if (options.dryRun) return result;
  await capFingerprints(consumer, 1);
  await pruneClusters(consumer);
  await dropOldAttempts(consumer);
  return result;
}

export async function pruneIfOverLimit(consumer: Consumer): Promise<void> {
  const { settings, now } = consumer.setup;
  const { keep = Number.POSITIVE_INFINITY, maxAge } = settings;
  if (settings.keep === undefined && maxAge === undefined) return;
  const { records, first } = await consumer.store.totals();
  const tooOld =
    maxAge !== undefined && first !== undefined && unpack(first).time < now() - SLACK * parseDuration(maxAge);
  if (records <= SLACK * keep && !tooOld) return;
  await dropRecords(consumer, keep, maxAge, {});
  await capFingerprints(consumer, SLACK);
  await dropOldAttempts(consumer);
}

async function dropRecords(
  consumer: Consumer,
  keep: number,
  maxAge: string | undefined,
  { forget, dryRun }: PruneOptions,
): Promise<PruneResult> {
  const { store, setup } = consumer;
  const sources = await SourceNames.load(store);
  const all = forget
    ? (await prunedOldestFirst(consumer)).filter(({ fingerprint }) => !unpack(fingerprint).forgotten)
    : [];
  let records = 0;
  for await (const page of store.records()) {
    records += page.length;
    for (const { fingerprint, record } of page) {
      const { time, source } = unpack(fingerprint);
      all.push({ fingerprint, time });
      sources.learn(source, record);
    }
  }
  all.sort((a, b) => a.time - b.time);
  const cutoff = maxAge === undefined ? 0 : setup.now() - parseDuration(maxAge);
  const dropped = all
    .filter(({ time }, at) => at < all.length - keep || time < cutoff)
    .map(({ fingerprint }) => fingerprint);
  const result = { kept: Math.min(records, all.length - dropped.length), dropped: dropped.length };
  if (dryRun || dropped.length === 0) return result;

  if (forget) {
    // Each dated as the version itself, so that it does not hide the item's later versions.
    await bury(consumer, dropped, 0);
    return result;
  }
  for (const chunk of chunksOf(dropped, store.batchSize)) {
    const add = sources.learned.splice(0);
    await consumer.write({}, () => ({ prune: chunk, notes: { book: "sources", add } }));
  }
  return result;
}

async function capFingerprints(consumer: Consumer, slack: number): Promise<void> {
  const { store, setup } = consumer;
  const { remember = DEFAULT_REMEMBER } = setup.settings;
  const { records, fingerprints } = await store.totals();
  if (fingerprints - records <= slack * remember) return;
  const pruned = await prunedOldestFirst(consumer);
  const oldest = pruned.slice(0, Math.max(pruned.length - remember, 0)).map(({ fingerprint }) => fingerprint);
  for (const remove of chunksOf(oldest, store.batchSize)) await consumer.write({}, () => ({ remove }));
  const lost = oldest.filter((fingerprint) => !unpack(fingerprint).forgotten).length;
  if (lost === 0) return;
  const advice = "Those items are new again if a source still lists them; raise `remember` to keep more.";
  setup.warn("fingerprints_dropped", `Dropped the ${lost} oldest fingerprints to stay within ${remember}. ${advice}`);
}

/** An item that failed and was never listed again leaves its count of attempts behind. */
async function dropOldAttempts(consumer: Consumer): Promise<void> {
  const cutoff = consumer.setup.now() - ATTEMPTS_LIFETIME;
  const isOld = (lease: string | undefined): boolean => (parseLease(lease)?.expires ?? cutoff) < cutoff;
  const old = [...(await consumer.store.leases())].filter(([, lease]) => isOld(lease)).map(([name]) => name);
  for (const names of chunksOf(old, consumer.store.batchSize)) {
    await consumer.write({ leases: names }, ({ leases }) => ({
      leases: new Map(names.filter((_, at) => isOld(leases[at])).map((name) => [name, undefined])),
    }));
  }
}

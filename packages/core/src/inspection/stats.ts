import { isHeld, type Lease, parseLease } from "../claims/lease.ts";
import type { Consumer } from "../consumer.ts";
import { DAY } from "../duration.ts";
import { FINGERPRINT_LENGTH, unpack, type Version } from "../identity/fingerprint.ts";
import { dateOf } from "../identity/record.ts";
import type { Finding } from "../store/backend.ts";
import { SourceNames } from "./source-names.ts";

export interface Activity {
  readonly records: number;
  /** Records of which only the fingerprint is left. */
  readonly pruned: number;
  readonly last_seen_at: string | undefined;
  /** Versions surfaced on each of the last 30 UTC days, today last. */
  readonly daily: number[];
}

export interface Stats extends Activity {
  readonly consumer: string;
  readonly backend: string;
  readonly location: string;
  /** Of the records and fingerprints, without the backend's overhead. */
  readonly bytes: number;
  readonly open_claims: number;
  /** The busiest first. */
  readonly sources: (Activity & { readonly source_id: string | undefined })[];
}

const DAYS = 30;

class Tally {
  records = 0;
  pruned = 0;
  last = 0;
  readonly daily = new Array<number>(DAYS).fill(0);

  add(time: number, shelf: "records" | "pruned", now: number): void {
    this[shelf]++;
    this.last = Math.max(this.last, time);
    const day = DAYS - 1 - Math.max(Math.floor(now / DAY) - Math.floor(time / DAY), 0);
    if (day >= 0) this.daily[day] = (this.daily[day] as number) + 1;
  }

  get activity(): Activity {
    return { records: this.records, pruned: this.pruned, last_seen_at: dateOf(this.last), daily: this.daily };
  }
}

/** Counts items, not leases: an item has a lease on its key and another on its id or title. */
async function countClaims(consumer: Consumer, test: (lease: Lease, now: number) => boolean): Promise<number> {
  const { now = consumer.setup.now() } = await consumer.lookup([], [""]);
  const owners = new Map<string, [keys: number, others: number]>();
  for (const [name, text] of await consumer.store.leases()) {
    const lease = parseLease(text) as Lease;
    if (!test(lease, now)) continue;
    const counts = owners.get(lease.owner) ?? [0, 0];
    counts[/[:/]/.test(name) ? 1 : 0]++;
    owners.set(lease.owner, counts);
  }
  return [...owners.values()].reduce((sum, counts) => sum + Math.max(...counts), 0);
}

export async function stats(consumer: Consumer): Promise<Stats> {
  const { store, setup } = consumer;
  const open_claims = await countClaims(consumer, isHeld);
  const now = setup.now();
  const names = await SourceNames.load(store);
  const total = new Tally();
  const bySource = new Map<string, Tally>();
  let bytes = 0;
  const count = ({ source, time, forgotten }: Version, shelf: "records" | "pruned"): void => {
    bytes += FINGERPRINT_LENGTH;
    if (forgotten) return;
    if (!bySource.has(source)) bySource.set(source, new Tally());
    bySource.get(source)?.add(time, shelf, now);
    total.add(time, shelf, now);
  };
  for await (const page of store.records()) {
    for (const { fingerprint, record } of page) {
      const version = unpack(fingerprint);
      count(version, "records");
      names.learn(version.source, record);
      bytes += Buffer.byteLength(record);
    }
  }
  for await (const page of store.pruned()) for (const fingerprint of page) count(unpack(fingerprint), "pruned");

  const sources = Array.from(bySource, ([hash, { activity }]) => ({ source_id: names.nameOf(hash), ...activity }));
  sources.sort(
    (a, b) => b.records + b.pruned - (a.records + a.pruned) || (a.source_id ?? "").localeCompare(b.source_id ?? ""),
  );
  const where = { consumer: setup.name, backend: setup.backend.name, location: store.location };
  return { ...where, ...total.activity, bytes, open_claims, sources };
}

export async function diagnose(consumer: Consumer): Promise<Finding[]> {
  const stale = await countClaims(consumer, (lease, now) => lease.owner !== "" && lease.expires <= now);
  const findings = (await consumer.store.diagnose?.()) ?? [];
  if (stale === 0) return findings;
  const message = `${stale} claimed by a run that ended without recording or releasing them.`;
  const fix = "Run the job again, which offers them with a higher attempt, and find out why it died.";
  return [...findings, { code: "stale_claims", message, fix }];
}

import { isHeld, leaseNames, parseLease } from "../claims/lease.ts";
import type { Consumer } from "../consumer.ts";
import { type Fingerprint, unpack, type Version } from "../identity/fingerprint.ts";
import { dateOf, parseRecord, type SeenRecord } from "../identity/record.ts";
import type { Sighting } from "../identity/sighting.ts";
import { matchesOf } from "../retention/forget.ts";
import { type Story, storiesOf } from "../stories/story-memory.ts";
import { SourceNames } from "./source-names.ts";

export interface Match {
  readonly matched: "key" | "url" | "id" | "content" | "title" | "imported_hash";
  readonly seen_at: string | undefined;
  readonly source_id: string | undefined;
  /** Only its fingerprint is left. */
  readonly pruned: boolean;
  readonly record: SeenRecord | undefined;
}

export interface Explanation {
  /** In canonical form. */
  readonly key: string;
  readonly status: "new" | "updated" | "already_seen";
  /** The stored versions, oldest first. With the status `new`, their cooldown has ended. */
  readonly matches: Match[];
  readonly forgotten_at: string | undefined;
  /** Set if a run has tried the item without recording it. */
  readonly claim: { readonly attempts: number; readonly held_until: string | undefined } | undefined;
  readonly story: Story | undefined;
}

interface Standing {
  readonly status: Explanation["status"];
  readonly versions: (readonly [Fingerprint, Version])[];
  readonly forgottenAt: number;
}

/** Where an item, or a KEY that may name several, stands. */
export async function standingOf(consumer: Consumer, item: Sighting): Promise<Standing> {
  const [matches = []] = await matchesOf(consumer, [item]);
  const all = matches
    .map((fingerprint) => [fingerprint, unpack(fingerprint)] as const)
    .sort(([, a], [, b]) => a.time - b.time);
  // A KEY can name several items, and a tombstone speaks only for its own.
  const itemOf = ({ key, id }: Version): string => (item.kind === "bare" ? key + id : "");
  const tombstones = all.flatMap(([, version]) => (version.forgotten ? version : []));
  const forgotten = new Map(tombstones.map((tombstone) => [itemOf(tombstone), tombstone.time]));
  const versions = all.filter(
    ([, version]) => !version.forgotten && version.time > (forgotten.get(itemOf(version)) ?? -1),
  );
  const { status } = consumer.judge(versions.map(([fingerprint]) => fingerprint).join("")).verdict(item);
  return { status, versions, forgottenAt: tombstones.at(-1)?.time ?? 0 };
}

function matchedBy(item: Sighting, version: Version): Match["matched"] {
  if (!item.hasKey(version.key)) {
    if (item.aliases?.digests.includes(version.key)) return "imported_hash";
    return version.kind === "title" ? "title" : "id";
  }
  return version.kind === "bare" ? "key" : version.kind;
}

export async function why(consumer: Consumer, item: Sighting): Promise<Explanation> {
  const { store, setup } = consumer;
  const { status, versions, forgottenAt } = await standingOf(consumer, item);
  const records = new Map<Fingerprint, SeenRecord>();
  for await (const page of versions.length > 0 ? store.records(versions.map(([fingerprint]) => fingerprint)) : []) {
    for (const { fingerprint, record } of page) records.set(fingerprint, parseRecord(record));
  }
  const sources = await SourceNames.load(store);
  const matches = versions.map(([fingerprint, version]): Match => {
    const record = records.get(fingerprint);
    const source_id = record?.source_id ?? sources.nameOf(version.source);
    return { matched: matchedBy(item, version), seen_at: dateOf(version.time), source_id, pruned: !record, record };
  });

  const { leases, now = setup.now() } = await consumer.lookup([], leaseNames(item));
  const lease = parseLease(leases.find(Boolean));
  const claim = lease && {
    attempts: lease.attempts,
    held_until: isHeld(lease, now) ? dateOf(lease.expires) : undefined,
  };

  const key = setup.scheme.canonical(item.identity.key);
  const keys = new Set([key, ...Array.from(records.values(), (record) => setup.scheme.canonical(String(record.key)))]);
  const story = (await storiesOf(consumer)).find(({ first, others }) =>
    [first, ...others].some((mention) => keys.has(setup.scheme.canonical(mention.key))),
  );
  return { key, status, matches, forgotten_at: dateOf(forgottenAt), claim, story };
}

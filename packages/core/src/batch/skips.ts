import { groupBy } from "../collections.ts";
import { parseDuration } from "../duration.ts";
import { is, type SkipReason } from "../identity/fingerprint.ts";
import type { Listing } from "../identity/listing.ts";
import { instantOf } from "../identity/time.ts";
import { metFact } from "../moves/facts.ts";
import { pendingAmong } from "../moves/queue.ts";
import { allVersions } from "../store/entries.ts";
import type { Ledger } from "../store/ledger.ts";
import type { Checked } from "./checked.ts";
import { oldestFirst } from "./order.ts";

export interface Skips {
  readonly reasons: Map<Listing, SkipReason>;
  /** The sources to note as met. */
  readonly met: readonly string[];
}

/** An item that was forgotten, or whose cooldown has ended, is meant to come back. */
export const isUnknown = ({ status, standing }: Checked): boolean =>
  status === "new" && !standing.tombstone && standing.versions.length === 0;

/** The sources of this batch that have no note of an earlier poll and no known item, each with its new listings. */
async function strangers(ledger: Ledger, checked: readonly Checked[]): Promise<Map<string, Listing[]>> {
  const isKnown = ({ standing }: Checked): boolean =>
    !!standing.tombstone || standing.versions.some(({ listing }) => !listing);
  const bySource = [...groupBy(checked, ({ listing }) => listing.hashes.source)].filter(
    ([, all]) => !all.some(isKnown),
  );
  if (bySource.length === 0) return new Map();
  const draft = await ledger.look({ facts: bySource.map(([source]) => metFact(source)) });
  const unmet = bySource.filter(([source]) => !draft.row("facts", metFact(source)));
  return new Map(unmet.map(([source, all]) => [source, all.filter(isUnknown).map(({ listing }) => listing)]));
}

/** What `firstPoll` and `publishedWithin` leave out. `poll` is absent for a question about one item. */
export async function skipsIn(
  ledger: Ledger,
  checked: readonly Checked[],
  poll?: { readonly isOldestFirst: boolean },
): Promise<Skips> {
  const { firstPoll, publishedWithin } = ledger.setup.settings;
  const reasons = new Map<Listing, SkipReason>();
  const earliest = publishedWithin === undefined ? 0 : ledger.setup.now() - parseDuration(publishedWithin);
  for (const { listing } of earliest > 0 ? checked.filter(isUnknown) : []) {
    if ((instantOf(listing.identity.date) || earliest) < earliest) reasons.set(listing, "published_within");
  }

  const unmet = firstPoll === undefined || !poll ? new Map<string, Listing[]>() : await strangers(ledger, checked);
  const met = [...unmet.keys()];
  // A source whose list has turned over, in a store from before the setting, shows only in its old versions.
  for await (const page of unmet.size > 0 ? allVersions(ledger.store.raw) : []) {
    for (const version of page) if (!is(version, "sign")) unmet.delete(version.source);
    if (unmet.size === 0) break;
  }
  for (const listings of unmet.values()) {
    const ordered = (poll?.isOldestFirst ? listings : oldestFirst(listings)).filter((listing) => !reasons.has(listing));
    for (const listing of ordered.slice(0, Math.max(ordered.length - (firstPoll ?? 0), 0)))
      reasons.set(listing, "first_poll");
  }

  // What is owed already stays owed, however old it has grown.
  for (const listing of await pendingAmong(ledger, [...reasons.keys()])) reasons.delete(listing);
  return { reasons, met };
}

export function describeSkips(reasons: Iterable<SkipReason>): string {
  const causes = {
    first_poll: "from a source's first poll (`firstPoll`)",
    published_within: "dated before `publishedWithin`",
  };
  const counts = Array.from(
    groupBy(reasons, (reason) => reason as keyof typeof causes),
    ([reason, { length }]) => `${length} ${causes[reason]}`,
  );
  return `Skipped ${counts.join(" and ")}.`;
}

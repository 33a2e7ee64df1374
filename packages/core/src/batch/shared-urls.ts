import { addIfNew, groupBy } from "../collections.ts";
import type { Evidence } from "../identity/fingerprint.ts";
import type { Listing } from "../identity/listing.ts";
import { differ } from "../verdicts/same-item.ts";

/** The groups of listings that have one source and one key, or without a key one id. */
export function repeatsIn<T>(listings: readonly Listing<T>[]): Listing<T>[][] {
  const slotOf = ({ hashes }: Listing): string => (hashes.kind === "title" ? hashes.id : hashes.key || hashes.id);
  const met = new Set<string>();
  const repeated = new Set<string>();
  for (const listing of listings) if (!addIfNew(met, slotOf(listing))) repeated.add(slotOf(listing));
  if (repeated.size === 0) return [];
  const suspects = listings.filter((listing) => repeated.has(slotOf(listing)));
  return [...groupBy(suspects, (listing) => slotOf(listing) + listing.hashes.source).values()].filter(
    (group) => group.length > 1,
  );
}

/** Whether two of one source's entries for one URL differ in id or, without ids, in title, date or media. */
export function tellApart(entries: readonly Evidence[]): boolean {
  const differsFrom = (part: "id" | "title" | "date" | "media", witness: Evidence | undefined): boolean =>
    witness !== undefined && entries.some((entry) => differ(witness[part], entry[part]));
  if (
    differsFrom(
      "id",
      entries.find(({ id }) => id),
    )
  )
    return true;
  return (["title", "date", "media"] as const).some((part) =>
    differsFrom(
      part,
      entries.find((entry) => !entry.id && entry[part]),
    ),
  );
}

/** The listings again, with a note on those whose URL their source lists for several items. */
export function withSharedUrls<T>(
  listings: readonly Listing<T>[],
  repeats: readonly Listing<T>[][],
): readonly Listing<T>[] {
  const sharing = repeats.filter(
    (group) => group[0]?.hashes.kind === "url" && tellApart(group.map(({ hashes }) => hashes)),
  );
  if (sharing.length === 0) return listings;
  const shared = new Set(sharing.flat());
  return listings.map((listing) => (shared.has(listing) ? listing.with({ shared: true }) : listing));
}

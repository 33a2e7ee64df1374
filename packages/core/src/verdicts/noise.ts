import type { Listing } from "../identity/listing.ts";
import type { History, Known } from "./history.ts";
import { byTime } from "./history.ts";
import { differ, equal, type Noise, textAgrees } from "./same-item.ts";

const ENOUGH = 3;
const FIELDS = ["id", "date"] as const;

/** For each field, the versions whose items have changed it; undefined once an item has kept its own. */
type Tally = Record<keyof Noise, Set<Known> | undefined>;

/**
 * What changed for a whole poll at once, by source: three or more items match their last versions in all but id or
 * date, and no item of the source has kept its own. `known` is what another history has shown already.
 */
export function noiseIn(
  listings: readonly Listing[],
  history: History,
  known: ReadonlyMap<string, Noise> = new Map(),
): ReadonlyMap<string, Noise> {
  if (listings.length < ENOUGH || history.isEmpty) return known;
  const tallies = new Map<string, Tally>();
  for (const listing of listings) {
    const { hashes: item, identity, notes } = listing;
    if ((item.kind !== "url" && item.kind !== "id") || (!item.id && identity.date === undefined)) continue;
    const tally = tallies.get(item.source) ?? { id: new Set(), date: new Set() };
    tallies.set(item.source, tally);
    if (!(tally.id && item.id) && !(tally.date && identity.date)) continue;

    let last: Known | undefined;
    for (const stored of history.candidates(listing)) {
      if (stored.forgotten || stored.source !== item.source) continue;
      const sameId = equal(stored.id, item.id);
      const isAlike =
        (item.key ? stored.key === item.key : sameId) && textAgrees(item, stored) && !differ(stored.media, item.media);
      if (sameId) tally.id = undefined;
      if ((sameId || isAlike) && equal(stored.date, item.date)) tally.date = undefined;
      if (isAlike && (!last || byTime(stored, last) > 0)) last = stored;
    }
    if (
      !last ||
      notes.checked ||
      (last.raw !== item.raw && last.hashOf === item.hashOf && differ(last.content, item.content))
    )
      continue;
    for (const field of FIELDS) if (differ(last[field], item[field])) tally[field]?.add(last);
  }
  const noise = new Map(known);
  for (const [source, tally] of tallies) {
    const finding = (field: keyof Noise): boolean | undefined =>
      known.get(source)?.[field] ?? (tally[field] ? tally[field].size >= ENOUGH || undefined : false);
    noise.set(source, { id: finding("id"), date: finding("date") });
  }
  return noise;
}

import { appendTo } from "../append-to.ts";
import type { Version } from "../identity/fingerprint.ts";
import type { Sighting } from "../identity/sighting.ts";

type Listing = Pick<Version, "id" | "title">;

/** Two listings of one URL by one source are different items: by id or, without ids, by title. */
export function differ(a: Listing, b: Listing): boolean {
  return a.id && b.id ? a.id !== b.id : a.title !== "" && b.title !== "" && a.title !== b.title;
}

/** An item with neither id nor title has only its URL to be matched by. */
export function flagShared(sighting: Sighting): void {
  sighting.shared = sighting.id !== "" || sighting.title !== "";
}

/** Flags the items whose URL their source lists for several items of this batch. */
export function flagSharedUrls(sightings: readonly Sighting[]): void {
  if (sightings.length < 2) return;
  const firsts = new Map<string, Sighting>();
  const repeated = new Map<string, Sighting[]>();
  for (const sighting of sightings) {
    if (sighting.kind !== "url") continue;
    const first = firsts.get(sighting.key);
    if (first === undefined) firsts.set(sighting.key, sighting);
    else if (repeated.has(sighting.key)) appendTo(repeated, sighting.key, sighting);
    else repeated.set(sighting.key, [first, sighting]);
  }
  for (const listings of repeated.values()) {
    const bySource = new Map<string, Sighting[]>();
    for (const listing of listings) appendTo(bySource, listing.source, listing);
    for (const group of bySource.values()) {
      const witnesses = [group.find(({ id }) => id), group.find(({ id, title }) => !id && title)];
      if (witnesses.some((witness) => witness && group.some((other) => differ(witness, other))))
        group.forEach(flagShared);
    }
  }
}

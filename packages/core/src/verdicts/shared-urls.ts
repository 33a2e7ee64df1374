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

const MAX_REMEMBERED_URLS = 10_000;

/** What recent checks found shared. The caller goes on with only the fresh items, which may no longer show it. */
export class SharedUrlMemory {
  readonly #urls = new Set<string>();
  readonly #items = new WeakSet<object>();

  remember(checked: readonly Sighting[]): void {
    if (this.#urls.size > MAX_REMEMBERED_URLS) this.#urls.clear();
    for (const { shared, key, source, item } of checked) {
      if (!shared) continue;
      this.#urls.add(key + source);
      if (typeof item === "object" && item !== null) this.#items.add(item);
    }
  }

  /** For a mark, whose items may be copies of those checked. */
  flagByUrl(sightings: readonly Sighting[]): void {
    if (this.#urls.size === 0) return;
    for (const sighting of sightings) {
      if (sighting.kind === "url" && this.#urls.has(sighting.key + sighting.source)) flagShared(sighting);
    }
  }

  /** For a claim: only the very items, as its verdicts on others must not depend on earlier batches. */
  flagByItem(sightings: readonly Sighting[]): void {
    if (this.#urls.size === 0) return;
    for (const sighting of sightings) if (this.#items.has(sighting.item as object)) flagShared(sighting);
  }
}

import { isRowName, type Page, slotsOf } from "@seen/core/backend";
import type { Span } from "./read-files.ts";

/** Where a version of a row lies in its table's file. */
export interface Place extends Span {
  readonly name: string;
  readonly version: string;
  readonly rank: string;
  /** In characters. */
  readonly textLength: number;
  readonly bodyBytes: number;
}

type Position = Pick<Place, "rank" | "name">;

/** After this many changes without a page being read, sorting anew is quicker than keeping the order. */
const MAX_MOVES = 2000;

function compare(a: Position, b: Position): number {
  if (a.rank !== b.rank) return a.rank < b.rank ? -1 : 1;
  return a.name < b.name ? -1 : Number(a.name > b.name);
}

/** How many of these sorted places come no later than `position`. */
function countUpTo(places: readonly Place[], position: Position): number {
  let low = 0;
  for (let high = places.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (compare(places[middle] as Place, position) <= 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The places of a table's rows, by name, slot and rank. After a merge a row can have several; the newest counts. */
export class RowPlaces {
  readonly #byName = new Map<string, readonly Place[]>();
  /** Most slots have one name, and a set for each would double the memory. */
  readonly #bySlot = new Map<string, string | Set<string>>();
  #byRank: Place[] | undefined;
  #moves = 0;

  get size(): number {
    return this.#byName.size;
  }

  /** Newest first. */
  of(name: string): readonly Place[] {
    return this.#byName.get(name) ?? [];
  }

  all(): Place[] {
    return [...this.#byName.values()].flat();
  }

  /** The names under these slots, joined. */
  under(slots: readonly string[]): string {
    if (this.size === 0) return "";
    let joined = "";
    for (const slot of slots) {
      const names = this.#bySlot.get(slot) ?? "";
      joined += typeof names === "string" ? names : [...names].join("");
    }
    return joined;
  }

  *ranked({ prefix, after }: Page): Generator<Place> {
    this.#byRank ??= Array.from(this.#byName.values(), ([newest]) => newest as Place).sort(compare);
    this.#moves = 0;
    const places = this.#byRank;
    const first = Math.max(countUpTo(places, { rank: prefix, name: "" }), after ? countUpTo(places, after) : 0);
    for (let at = first; places[at]?.rank.startsWith(prefix); at++) yield places[at] as Place;
  }

  /** Newest first; none deletes the row. */
  set(name: string, places: readonly Place[]): void {
    const [before, after] = [this.of(name)[0], places[0]];
    if (after) this.#byName.set(name, places);
    else this.#byName.delete(name);
    if (after && !before) this.#link(name);
    if (before && !after) this.#unlink(name);
    this.#move(before, after);
  }

  #link(name: string): void {
    for (const slot of isRowName(name) ? slotsOf(name) : []) {
      const names = this.#bySlot.get(slot);
      if (typeof names === "object") names.add(name);
      else this.#bySlot.set(slot, names ? new Set([names, name]) : name);
    }
  }

  #unlink(name: string): void {
    for (const slot of isRowName(name) ? slotsOf(name) : []) {
      const names = this.#bySlot.get(slot);
      if (typeof names === "object" && names.size > 1) names.delete(name);
      else this.#bySlot.delete(slot);
    }
  }

  #move(from: Place | undefined, to: Place | undefined): void {
    if (++this.#moves > MAX_MOVES) this.#byRank = undefined;
    const places = this.#byRank;
    if (!places) return;
    if (from && to?.rank === from.rank) {
      places[countUpTo(places, from) - 1] = to;
      return;
    }
    if (from) places.splice(countUpTo(places, from) - 1, 1);
    if (to) places.splice(countUpTo(places, to), 0, to);
  }
}

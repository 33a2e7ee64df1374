import { SortedSet } from "./sorted-set.ts";

/** Where a version of a row lies in its table's file. */
export interface Place {
  readonly name: string;
  readonly version: string;
  readonly rank: string;
  readonly start: number;
  readonly length: number;
}

/** Past this many, writing them down costs about as much as writing everything. */
const MAX_CHANGES = 20_000;

// A space sorts before any character of a name or rank.
const byName = ({ name, version, rank, start, length }: Place): string =>
  `n${name} ${version} ${rank} ${start} ${length}`;
const byRank = ({ rank, name }: Pick<Place, "rank" | "name">): string => `r${rank} ${name}`;

/** The places of a table's rows, by name and by rank. After a merge a row can have several; the newest counts. */
export class RowPlaces {
  readonly #lines: SortedSet;
  /** Since the last dump. Undefined when only a whole one will do. */
  #changes: string[] | undefined;

  /** From a whole dump. */
  constructor(body?: Buffer) {
    this.#lines = new SortedSet(body);
    this.#changes = body && [];
  }

  /** Newest first. */
  of(name: string): Place[] {
    const places: Place[] = [];
    for (const line of this.#lines.range(`n${name} `)) {
      const [, version = "", rank = "", start, length] = line.split(" ");
      places.unshift({ name, version, rank, start: Number(start), length: Number(length) });
    }
    return places;
  }

  *ranked(prefix: string, after?: Pick<Place, "rank" | "name">): Generator<Place> {
    for (const line of this.#lines.range(`r${prefix}`, after && `${byRank(after)} `)) {
      yield this.of(line.slice(line.indexOf(" ") + 1))[0] as Place;
    }
  }

  /** Changes one row's places. Both lists have the newest first. */
  replace(before: readonly Place[], after: readonly Place[]): void {
    const linesFor = (places: readonly Place[]): string[] => [...places.map(byName), ...places.slice(0, 1).map(byRank)];
    const [old, wanted] = [linesFor(before), linesFor(after)];
    const changes = [
      ...old.filter((line) => !wanted.includes(line)).map((line) => `-${line}`),
      ...wanted.filter((line) => !old.includes(line)).map((line) => `+${line}`),
    ];
    this.#apply(changes);
    if (this.#changes && this.#changes.push(...changes) > MAX_CHANGES) this.#changes = undefined;
  }

  #apply(changes: readonly string[]): void {
    for (const change of changes) {
      if (change.startsWith("+")) this.#lines.add(change.slice(1));
      else if (change.startsWith("-")) this.#lines.delete(change.slice(1));
    }
  }

  dump(whole: boolean): { whole: boolean; body: Buffer[] } {
    const changes = whole ? undefined : this.#changes;
    this.#changes = [];
    return { whole: !changes, body: changes ? [Buffer.from(changes.join("\n"), "latin1")] : this.#lines.toBuffers() };
  }

  /** From a dump that was not whole. */
  follow(body: Buffer): void {
    this.#apply(body.toString("latin1").split("\n"));
  }
}

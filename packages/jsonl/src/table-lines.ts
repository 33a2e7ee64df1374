import { eachLine, type Span } from "./read-files.ts";
import { parseRowLine, type RowLine } from "./row-line.ts";
import { type Place, RowPlaces } from "./row-places.ts";

/** A line that holds a version of a row, whether or not that can be read. */
export type VersionLine = Span & { readonly version: string };

/** How far a file has been read. */
export interface End {
  readonly bytes: number;
  readonly lines: number;
  readonly lastLineStart: number;
}

export const START: End = { bytes: 0, lines: 0, lastLineStart: 0 };

/** What the lines of a table's file add up to. Only their places are kept in memory. */
export class TableLines {
  readonly places = new RowPlaces();
  end = START;
  /** In lines that must stay: the rows' present versions, and what cannot be read. */
  liveBytes = 0;
  /** From where each starts to its number. */
  readonly #malformed = new Map<number, number>();
  /** By row, the malformed lines whose label is whole, as a kill leaves them. */
  readonly #torn = new Map<string, VersionLine[]>();

  get malformedNumbers(): number[] {
    return [...this.#malformed.values()];
  }

  /** What a change to this row replaces: its versions, newest first, and then those that a kill has torn. */
  versionsOf(name: string): VersionLine[] {
    return [...this.places.of(name), ...(this.#torn.get(name) ?? [])];
  }

  liveStarts(): Set<number> {
    return new Set([...this.places.all().map(({ start }) => start), ...this.#malformed.keys()]);
  }

  /** Takes in the lines after those that are known. Gives how many it has added that are live, and those that died. */
  readOn(path: string, isWanted = (_line: string) => true): { added: number; died: Span[] } {
    const died: Span[] = [];
    let added = 0;
    for (const { text, start, length } of eachLine(path, this.end.bytes)) {
      this.end = { bytes: start + length, lines: this.end.lines + 1, lastLineStart: start };
      if (text === "" || !isWanted(text)) continue;
      const line = parseRowLine(text);
      if (!line || line.isDamaged) this.#skip(line, { start, length });
      else died.push(...this.#take(line, { start, length }));
      if (line && !line.isDamaged && !line.row) continue;
      added++;
      this.liveBytes += length;
    }
    for (const { length } of died) this.liveBytes -= length;
    return { added, died };
  }

  #skip(line: RowLine | undefined, span: Span): void {
    this.#malformed.set(span.start, this.end.lines);
    if (!line?.version) return;
    this.#torn.set(line.name, [...(this.#torn.get(line.name) ?? []), { ...span, version: line.version }]);
  }

  /** Gives the lines that this one takes away. */
  #take({ name, version, replaces = [], row }: RowLine, span: Span): Span[] {
    const isReplaced = (other: VersionLine): boolean => other.version === version || replaces.includes(other.version);
    const died = this.versionsOf(name).filter(isReplaced);
    const places = this.places.of(name).filter((place) => !isReplaced(place));
    const torn = this.#torn.get(name)?.filter((line) => !isReplaced(line));
    if (torn) this.#torn.set(name, torn);
    for (const { start } of died) this.#malformed.delete(start);
    const added: Place[] = [];
    if (row && version) {
      const { rank, text, body } = row;
      const { start, length } = span;
      added.push({ name, version, rank, start, length, textLength: text.length, bodyBytes: Buffer.byteLength(body) });
    }
    this.places.set(
      name,
      places.concat(added).sort((a, b) => (a.version < b.version ? 1 : -1)),
    );
    return died;
  }
}

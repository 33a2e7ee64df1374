import type { Row } from "@seen/core/backend";
import type { Index } from "./cached.ts";
import { eachLine, linesAt } from "./read-files.ts";
import { formatRowLine, parseRowLine, type RowLine, textOf } from "./row-line.ts";
import { type Place, RowPlaces } from "./row-places.ts";
import { appendLines, replaceFile, truncateFile, without } from "./write-files.ts";

const PAGE_ROWS = 1000;
const PAGE_BYTES = 1 << 20;
/** Dead lines may take this much more room than the others before the file is rewritten. */
const SLACK_BYTES = 1 << 18;
/** Up to this size, rewriting the file once a run costs nothing to speak of. */
const SMALL_BYTES = 1 << 20;

export type RowChange = readonly [name: string, row: Omit<Row, "name"> | undefined];

interface Summary {
  rows: number;
  bytes: number;
  /** In lines that must stay: the rows' present versions, and what cannot be read. */
  liveBytes: number;
  /** Line numbers. */
  malformed: number[];
}

const empty = (): Summary => ({ rows: 0, bytes: 0, liveBytes: 0, malformed: [] });

/** One table, as a journal of lines. Only their places are kept in memory. */
export class TableFile implements Index<Summary> {
  readonly #path: string;
  readonly #scratch: string;
  #summary = empty();
  #places = new RowPlaces();
  #isNew = true;
  /**
   * The end of the file, as far as we appended it, in stretches whose lines replace none before their start. When
   * the last has no live line it can be cut off, so rows that come and go leave the file as it was.
   */
  #stretches: { readonly start: number; live: number }[] = [];

  constructor(path: string, scratch: string) {
    this.#path = path;
    this.#scratch = scratch;
  }

  get summary(): Readonly<Summary> {
    return this.#summary;
  }

  scan(): void {
    this.#summary = empty();
    this.#places = new RowPlaces();
    this.#isNew = false;
    this.#stretches = [];
    this.#readOn();
  }

  dump(whole: boolean): ReturnType<Index<Summary>["dump"]> {
    return { summary: this.#summary, ...this.#places.dump(whole) };
  }

  restore(summary: Summary, body: Buffer): void {
    if (this.#isNew) this.#places = new RowPlaces(body);
    else this.#places.follow(body);
    this.#summary = summary;
    this.#isNew = false;
    this.#stretches = [];
  }

  texts(names: readonly string[]): (string | undefined)[] {
    const places = names.map((name) => this.#places.of(name)[0]);
    const lines = linesAt(
      this.#path,
      places.filter((place) => place !== undefined),
    ).values();
    return places.map((place) => place && textOf(lines.next().value as string));
  }

  /** The next rows whose rank starts with `prefix`. */
  page(prefix: string, after?: Row): Row[] {
    const places: Place[] = [];
    let bytes = 0;
    for (const place of this.#places.ranked(prefix, after)) {
      bytes += place.length;
      if (places.push(place) === PAGE_ROWS || bytes >= PAGE_BYTES) break;
    }
    const lines = linesAt(this.#path, places);
    return places.map(({ name, rank }, at) => ({ name, rank, text: textOf(lines[at] as string) }));
  }

  write(changes: readonly RowChange[], { durable = true } = {}): void {
    const lines = changes.flatMap(([name, row]) => {
      const replaced = this.#places.of(name).map(({ version }) => version);
      return row || replaced.length > 0 ? formatRowLine(name, replaced, row) : [];
    });
    if (lines.length === 0) return;
    appendLines(this.#path, lines, { durable });
    this.#stretches.push({ start: this.#summary.bytes, live: 0 });
    this.#readOn();

    const summary = this.#summary;
    let end = summary.bytes;
    while (this.#stretches.at(-1)?.live === 0) end = this.#stretches.pop()?.start as number;
    if (summary.liveBytes === 0) end = 0;
    if (end < summary.bytes) truncateFile(this.#path, end, { durable });
    summary.bytes = end;
    if (end > 2 * summary.liveBytes + SLACK_BYTES) this.#compact();
  }

  /** Whether the file is small and has dead lines. */
  get isUntidy(): boolean {
    const { bytes, liveBytes } = this.#summary;
    return liveBytes < bytes && liveBytes <= SMALL_BYTES;
  }

  tidy(): void {
    if (this.isUntidy) this.#compact();
  }

  /** The lines that stay keep their bytes and order, so git sees only deletions. */
  #compact(): void {
    const isDead = (text: string, start: number): boolean => {
      const line = parseRowLine(text);
      return line ? !this.#places.of(line.name).some((place) => place.start === start) : text === "";
    };
    try {
      replaceFile(this.#path, this.#scratch, without(this.#path, isDead));
    } catch {
      // It only saves room, and a full disk must not stop a queue from being worked off.
    }
    this.scan();
  }

  /** Takes in the lines after those that are known. */
  #readOn(): void {
    const summary = this.#summary;
    let number = 0;
    for (const { text, start, length } of eachLine(this.#path, summary.bytes)) {
      number++;
      summary.bytes = start + length;
      if (text === "") continue;
      const line = parseRowLine(text);
      if (!line) summary.malformed.push(number);
      if (!line || line.version) this.#keep(length);
      if (line) this.#take(line, start, length);
    }
  }

  #take({ name, rank = "", version, replaces = [] }: RowLine, start: number, length: number): void {
    const before = this.#places.of(name);
    const after: Place[] = version ? [{ name, rank, version, start, length }] : [];
    for (const place of before) {
      if (place.version === version || replaces.includes(place.version)) this.#release(place);
      else after.push(place);
    }
    after.sort((a, b) => (a.version < b.version ? 1 : -1));
    this.#places.replace(before, after);
    this.#summary.rows += Math.sign(after.length) - Math.sign(before.length);
  }

  #keep(length: number): void {
    this.#summary.liveBytes += length;
    const last = this.#stretches.at(-1);
    if (last) last.live++;
  }

  /** The stretches after this place join the one that it is in. */
  #release({ start, length }: Place): void {
    this.#summary.liveBytes -= length;
    let live = -1;
    while ((this.#stretches.at(-1)?.start ?? 0) > start) live += this.#stretches.pop()?.live as number;
    const last = this.#stretches.at(-1);
    if (last) last.live += live;
  }
}

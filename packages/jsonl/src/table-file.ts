import { statSync, writeSync } from "node:fs";
import { isRowName, joinHeads, type Page, type RowValue, type Snapshot } from "@seen/core/backend";
import { linesAt, readRange, type Span, signatureOf, withFile } from "./read-files.ts";
import { bodyOf, eraseRow, formatRowLine, mayBeUnder, textOf } from "./row-line.ts";
import type { Place } from "./row-places.ts";
import { type End, START, TableLines, type VersionLine } from "./table-lines.ts";
import { appendLines, replaceFile, truncateFile, without } from "./write-files.ts";

const PAGE_BYTES = 1 << 20;
/** Dead lines may take this much more room than the others before the file is rewritten. */
const SLACK_BYTES = 1 << 18;
/** Whoever else has read a file must read it again when it is cut short. Up to this size that costs little. */
const SMALL_BYTES = 1 << 20;
/** Enough of a line to hold its version, which no other line has. */
const LABEL_BYTES = 512;
/** A smaller file is read whole in a few milliseconds. */
const GLANCE_BYTES = 1 << 20;
/** A process that asks more often than this is likely to go on asking. */
const MAX_GLANCES = 2;

export type RowChange = readonly [name: string, row: RowValue | undefined];

/** One table, as a journal of lines. Refresh it under a lock before use, unless it is fresh. */
export class TableFile {
  readonly #path: string;
  readonly #scratch: string;
  #lines = new TableLines();
  /** The file as it was read. Undefined while `#lines` cannot be trusted. */
  #known: { readonly signature: string; readonly mark: string } | undefined;
  /** Whether a kill, a merge or an earlier release has left dead lines that are not erased. */
  #hasLeftovers = false;
  /**
   * The end of the file, as far as we appended it, in stretches whose lines replace none before their start. When
   * the last has no live line it can be cut off, so rows that come and go leave the file as it was.
   */
  #stretches: { readonly after: End; live: number }[] = [];
  #glances = 0;

  constructor(path: string, scratch: string) {
    this.#path = path;
    this.#scratch = scratch;
  }

  get size(): number {
    return this.#lines.places.size;
  }

  /** Line numbers. */
  get malformed(): number[] {
    return this.#lines.malformedNumbers;
  }

  get hasDeadLines(): boolean {
    return this.#lines.liveBytes < this.#lines.end.bytes;
  }

  /** Whether nobody else has written since. The mark shows a change within one tick of the files' clock. */
  isFresh(): boolean {
    return this.#known?.signature === signatureOf(this.#path) && this.#known.mark === this.#mark();
  }

  /** Reads what others have appended, or the whole file if anything else has happened to it. */
  refresh(): void {
    if (this.isFresh()) return;
    const { bytes } = this.#lines.end;
    const size = statSync(this.#path, { throwIfNoEntry: false })?.size ?? 0;
    const hasGrown = bytes > 0 && size > bytes && this.#known?.mark === this.#mark();
    const signature = signatureOf(this.#path);
    this.#known = undefined;
    this.#stretches = [];
    if (!hasGrown) this.#lines = new TableLines();
    const { died } = this.#lines.readOn(this.#path);
    if (!hasGrown) this.#hasLeftovers = died.length > 0;
    this.#known = { signature, mark: this.#mark() };
  }

  /** Stays the same while the file is only appended to. */
  #mark(): string {
    const { bytes, lastLineStart } = this.#lines.end;
    if (bytes === 0) return "";
    const { ino, birthtimeMs } = statSync(this.#path);
    const [label] = linesAt(this.#path, [
      { start: lastLineStart, length: Math.min(bytes - lastLineStart, LABEL_BYTES) },
    ]);
    return `${ino}:${birthtimeMs}:${label}`;
  }

  /** The names of the rows under these slots, joined. */
  under(slots: readonly string[]): string {
    return this.#lines.places.under(slots);
  }

  /** Whether `glanceUnder` is likely to cost this process less than reading every row once. */
  get isForGlancing(): boolean {
    if (this.#known || this.#glances >= MAX_GLANCES) return false;
    return (statSync(this.#path, { throwIfNoEntry: false })?.size ?? 0) > GLANCE_BYTES;
  }

  /**
   * Under a lock. As `under`, but it parses only the lines that concern these slots, and keeps nothing.
   * Undefined if one of them is malformed, which a full read reports.
   */
  glanceUnder(slots: readonly string[]): string | undefined {
    this.#glances++;
    const wanted = new Set(slots);
    const lines = new TableLines();
    lines.readOn(this.#path, (line) => mayBeUnder(wanted, line));
    return lines.malformedNumbers.length > 0 ? undefined : lines.places.under(slots);
  }

  texts(names: readonly string[]): (string | undefined)[] {
    const places = names.map((name) => this.#lines.places.of(name)[0]);
    const texts = this.#textsAt(places.filter((place) => place !== undefined)).values();
    return places.map((place) => place && texts.next().value);
  }

  body(name: string): string | undefined {
    const [place] = this.#lines.places.of(name);
    return place?.bodyBytes ? bodyOf(linesAt(this.#path, [place])[0] as string, place.textLength) : undefined;
  }

  page(page: Page): Snapshot["page"] {
    const places: Place[] = [];
    let characters = 0;
    let more = false;
    for (const place of this.#lines.places.ranked(page)) {
      more = places.length >= page.limit || characters >= PAGE_BYTES;
      if (more) break;
      places.push(place);
      characters += place.textLength;
    }
    const texts = this.#textsAt(places);
    return { rows: places.map(({ name, rank }, at) => ({ name, rank, text: texts[at] as string })), more };
  }

  /** Each of two merged branches may have done a step of one row. */
  #textsAt(places: readonly Place[]): string[] {
    return this.#storedAt(places).map((text, at) => {
      const { name } = places[at] as Place;
      const versions = this.#lines.places.of(name);
      return versions.length > 1 && isRowName(name) ? joinHeads(this.#storedAt(versions)) : text;
    });
  }

  #storedAt(places: readonly Place[]): string[] {
    const heads = places.map(({ start, length, bodyBytes }) => ({ start, length: length - bodyBytes }));
    return linesAt(this.#path, heads).map((head, at) => textOf(head, (places[at] as Place).textLength));
  }

  /** Under the write lock. Without `durable`, what the change replaces must be safe to lose. */
  write(changes: readonly RowChange[], { durable = true } = {}): void {
    this.refresh();
    const lines = this.#lines;
    const replaced = changes.flatMap(([name]) => lines.versionsOf(name));
    if (replaced.length === 0 && changes.every(([, row]) => !row)) return;
    this.#known = undefined;
    const wasTorn = appendLines(this.#path, this.#linesFor(changes), { durable });
    const after = lines.end;
    const { added, died } = lines.readOn(this.#path);
    this.#stretches.push({ after, live: added });
    for (const span of died) this.#release(span);
    this.#cutDeadEnd(durable);
    this.#erase(replaced.filter(({ start }) => start < lines.end.bytes));
    // The newline that ended a torn line was counted as a line of its own.
    if (!wasTorn) this.#known = { signature: signatureOf(this.#path), mark: this.#mark() };
    if (this.#hasLeftovers || lines.end.bytes > 2 * lines.liveBytes + SLACK_BYTES) this.compact();
  }

  /** One at a time, as each may carry a large body along. */
  *#linesFor(changes: readonly RowChange[]): Generator<string> {
    for (const [name, row] of changes) {
      const versions = this.#lines.versionsOf(name).map(({ version }) => version);
      if (row) yield formatRowLine(name, versions, { ...row, body: row.body ?? this.body(name) });
      else if (versions.length > 0) yield formatRowLine(name, versions);
    }
  }

  /** The stretches after this dead line join the one that it is in. */
  #release({ start }: Span): void {
    let live = -1;
    while ((this.#stretches.at(-1)?.after.bytes ?? 0) > start) live += this.#stretches.pop()?.live as number;
    const last = this.#stretches.at(-1);
    if (last) last.live += live;
  }

  #cutDeadEnd(durable: boolean): void {
    const lines = this.#lines;
    let { end } = lines;
    while (lines.liveBytes <= SMALL_BYTES && this.#stretches.at(-1)?.live === 0)
      end = this.#stretches.pop()?.after as End;
    if (lines.liveBytes === 0) end = START;
    if (end.bytes < lines.end.bytes) truncateFile(this.#path, end.bytes, { durable });
    lines.end = end;
  }

  /** In place, so that an item leaves the file at once and at a cost that does not grow with the backlog. */
  #erase(dead: readonly VersionLine[]): void {
    if (dead.length === 0) return;
    try {
      withFile(this.#path, "r+", (fd) => {
        for (const { start, length, version } of dead) {
          const line = readRange(fd, start, start + length);
          if (eraseRow(line, version)) writeSync(fd, line, 0, line.length, start);
        }
      });
    } catch {
      // The change is stored, and rewriting the file takes these lines out too.
      this.#hasLeftovers = true;
    }
  }

  /** Under the write lock. The lines that stay keep their bytes and order, so git sees only deletions. */
  compact(): void {
    this.refresh();
    this.#hasLeftovers = false;
    if (!this.hasDeadLines) return;
    const live = this.#lines.liveStarts();
    try {
      replaceFile(this.#path, this.#scratch, this.#unchanged(without(this.#path, (_, start) => !live.has(start))));
    } catch {
      // A full disk must not stop a queue from being worked off.
    }
  }

  /** Git takes no lock, and in a file that it has put here the same offsets would drop other lines. */
  *#unchanged(pages: Iterable<Buffer>): Generator<Buffer> {
    yield* pages;
    if (!this.isFresh()) throw new Error("it was replaced during the write");
  }
}

import { closeSync, fdatasyncSync, fstatSync, ftruncateSync, openSync } from "node:fs";
import { crc32 } from "node:zlib";
import type { Row } from "@seen/core/backend";
import { openIfPresent, pagesOf, readRange, signatureOf } from "./read-files.ts";
import { formatRowLine, parseRowLine, textOf } from "./row-line.ts";
import { appendLines, replaceFile } from "./write-files.ts";

const PAGE_ROWS = 1000;
const PAGE_BYTES = 1 << 20;
const SLACK_BYTES = 1 << 18;
const TIDY_BYTES = 1 << 22;

interface Place {
  readonly name: string;
  readonly rank: string;
  readonly version: string;
  readonly start: number;
  readonly length: number;
}

const compare = (a: Omit<Row, "text">, b: Omit<Row, "text">): number =>
  a.rank < b.rank ? -1 : a.rank > b.rank ? 1 : a.name < b.name ? -1 : a.name > b.name ? 1 : 0;

/** One table, as a journal of lines. Only their places are kept in memory. */
export class TableFile {
  readonly #path: string;
  readonly #local: string;
  #signature = "";
  #places = new Map<string, Place[]>();
  #sorted: Place[] | undefined;
  #stretches: { start: number; live: number }[] = [];
  #size = 0;
  #liveBytes = 0;
  #written = false;
  #kept = new Set<number>();
  malformed: number[] = [];

  constructor(path: string, local: string) {
    this.#path = path;
    this.#local = local;
  }

  get count(): number {
    return this.#places.size;
  }

  get isUntidy(): boolean {
    return this.#written && this.#liveBytes < this.#size && this.#liveBytes < TIDY_BYTES;
  }

  #sign(): string {
    const fd = openIfPresent(this.#path);
    if (fd === undefined) return "";
    try {
      const { size } = fstatSync(fd);
      return size === 0 ? "" : `${signatureOf(this.#path)}:${crc32(readRange(fd, Math.max(size - 4096, 0), size))}`;
    } finally {
      closeSync(fd);
    }
  }

  isCurrent(): boolean {
    return this.#sign() === this.#signature;
  }

  load(): this {
    if (this.isCurrent()) return this;
    this.#places = new Map();
    this.#sorted = undefined;
    this.#stretches = [];
    this.#kept = new Set();
    this.malformed = [];
    this.#size = this.#liveBytes = 0;
    this.#readOn();
    return this;
  }

  #readOn(): void {
    const signature = this.#sign();
    this.#signature = "unread";
    let top = { start: this.#size, live: 0 };
    this.#stretches.push(top);
    let number = 0;
    for (const page of pagesOf(this.#path, this.#size)) {
      for (let at = 0, end = 0; at < page.length; at = end) {
        end = page.indexOf(10, at) + 1 || page.length;
        number++;
        const text = page.toString("utf8", at, end).trim();
        if (text === "") continue;
        const [start, length] = [this.#size + at, end - at];
        const line = parseRowLine(text);
        if (!line) {
          this.malformed.push(number);
          this.#kept.add(start);
          this.#liveBytes += length;
          top.live++;
          continue;
        }
        const { name, rank = "", version, replaces = [] } = line;
        const places: Place[] = [];
        for (const place of this.#places.get(name) ?? []) {
          if (place.version !== version && !replaces.includes(place.version)) {
            places.push(place);
            continue;
          }
          while (top.start > place.start) {
            const { live } = this.#stretches.pop() as typeof top;
            top = this.#stretches.at(-1) as typeof top;
            top.live += live;
          }
          top.live--;
          this.#liveBytes -= place.length;
        }
        if (version) {
          places.push({ name, rank, version, start, length });
          places.sort((a, b) => (a.version < b.version ? 1 : -1));
          this.#liveBytes += length;
          top.live++;
          this.#sorted = undefined;
        }
        if (places.length > 0) this.#places.set(name, places);
        else this.#places.delete(name);
      }
      this.#size += page.length;
    }
    this.#signature = signature;
  }

  #textsAt(places: readonly (Place | undefined)[]): (string | undefined)[] {
    if (!places.some(Boolean)) return places.map(() => undefined);
    const fd = openSync(this.#path, "r");
    try {
      return places.map(
        (at) =>
          at &&
          textOf(
            readRange(fd, at.start, at.start + at.length)
              .toString()
              .trim(),
          ),
      );
    } finally {
      closeSync(fd);
    }
  }

  texts(names: readonly string[]): (string | undefined)[] {
    return this.#textsAt(names.map((name) => this.#places.get(name)?.[0]));
  }

  page(prefix: string, after: Omit<Row, "text"> = { rank: prefix, name: "" }): Row[] {
    this.#sorted ??= Array.from(this.#places.values(), ([newest]) => newest as Place).sort(compare);
    const places: Place[] = [];
    let bytes = 0;
    for (const place of this.#sorted) {
      if (compare(place, after) <= 0 || this.#places.get(place.name)?.[0] !== place) continue;
      if (!place.rank.startsWith(prefix) || places.length === PAGE_ROWS || bytes >= PAGE_BYTES) break;
      places.push(place);
      bytes += place.length;
    }
    const texts = this.#textsAt(places);
    return places.map(({ name, rank }, at) => ({ name, rank, text: texts[at] as string }));
  }

  /** Under the write lock. */
  write(rows: Iterable<readonly [string, Omit<Row, "name"> | undefined]>, { durable = true } = {}): void {
    const changes = [...rows];
    if (changes.length === 0) return;
    this.load();
    const lines = changes.flatMap(([name, row]) => {
      const replaced = this.#places.get(name)?.map(({ version }) => version) ?? [];
      return row || replaced.length > 0 ? formatRowLine(name, replaced, row) : [];
    });
    if (lines.length === 0) return;
    appendLines(this.#path, lines, { durable });
    this.#written = true;
    this.#readOn();
    let end = this.#size;
    while (this.#stretches.at(-1)?.live === 0) end = this.#stretches.pop()?.start ?? 0;
    if (end < this.#size) {
      const fd = openSync(this.#path, "r+");
      try {
        ftruncateSync(fd, end);
        if (durable) fdatasyncSync(fd);
      } finally {
        closeSync(fd);
      }
      this.#size = end;
      this.#signature = this.#sign();
    }
    if (this.#size > 2 * this.#liveBytes + SLACK_BYTES) this.compact();
  }

  /** Under the write lock. Free to fail: it only saves space. */
  compact(): void {
    this.load();
    const starts = new Set(this.#kept);
    for (const places of this.#places.values()) for (const { start } of places) starts.add(start);
    function* live(path: string): Generator<Buffer> {
      let offset = 0;
      for (const page of pagesOf(path)) {
        const kept: Buffer[] = [];
        for (let at = 0, end = 0; at < page.length; at = end) {
          end = page.indexOf(10, at) + 1 || page.length;
          if (starts.has(offset + at)) kept.push(page.subarray(at, end));
        }
        offset += page.length;
        yield Buffer.concat(kept);
      }
    }
    try {
      replaceFile(this.#path, this.#local, live(this.#path));
    } catch {}
  }
}

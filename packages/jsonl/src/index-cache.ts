import { appendFileSync, closeSync, fstatSync, openSync, statSync } from "node:fs";
import { crc32 } from "node:zlib";
import { type Fingerprint, FingerprintIndex, type StoreContext } from "@seen/core/backend";
import type { Layout } from "./layout.ts";
import { readRange, signatureOf } from "./read-files.ts";
import { type Malformed, scan } from "./scan.ts";
import { replaceFile } from "./write-files.ts";

/** Raise it when a segment changes, or the fingerprint that a stored line is given. */
const CACHE_VERSION = 2;

/** What the files held when they had this signature. */
export interface Summary {
  signature: string;
  records: number;
  first: Fingerprint | undefined;
  malformed: Malformed;
}

export interface Loaded extends Summary {
  readonly index: FingerprintIndex;
}

/** Heads each segment of the cache; its fingerprints follow. `after` chains it to the one before. */
interface Segment extends Summary {
  readonly after: string;
  readonly bytes: number;
  readonly crc: number;
}

/**
 * The index of the two tracked files. Writers also keep it in a cache file, as a chain of segments, so that a
 * new process parses no record and a running one reads only what others have added. The tracked files are the
 * truth: a cache that does not end at their present signature is ignored.
 */
export class IndexCache {
  readonly #layout: Layout;
  readonly #context: StoreContext;
  #loaded: Loaded | undefined;
  /** How much of `#loaded` the cache file holds. */
  #saved: { signature: string; size: number; offset: number; segments: number } | undefined;

  constructor(layout: Layout, context: StoreContext) {
    this.#layout = layout;
    this.#context = context;
  }

  signature(): string {
    const { records, pruned } = this.#layout;
    return `${CACHE_VERSION}/${signatureOf(records)}/${signatureOf(pruned)}/${crc32(this.#context.scheme)}`;
  }

  /** The index, if it can be had without reading the tracked files. Needs no lock. */
  current(): Loaded | undefined {
    const signature = this.signature();
    if (this.#loaded?.signature === signature) return this.#loaded;
    if (this.#saved) this.#readSegments(this.#saved.offset);
    if (this.#loaded?.signature !== signature) this.#readSegments(0);
    return this.#loaded?.signature === signature ? this.#loaded : undefined;
  }

  load(): Loaded {
    return this.current() ?? this.#rebuild();
  }

  #reset(): void {
    this.#loaded = undefined;
    this.#saved = undefined;
  }

  #rebuild(): Loaded {
    this.#reset();
    const malformed: Malformed = { records: [], pruned: [] };
    const index = new FingerprintIndex();
    const loaded: Loaded = { signature: this.signature(), records: 0, first: undefined, malformed, index };
    // Records first: a prune adds to the other file before it takes from this one.
    for (const page of scan(this.#layout, "records", this.#context, index, malformed))
      loaded.first ??= page[0]?.fingerprint;
    loaded.records = index.size;
    for (const _ of scan(this.#layout, "pruned", this.#context, index, malformed));
    this.#loaded = loaded;
    return loaded;
  }

  #readSegments(start: number): void {
    const file = readCache(this.#layout.cache, start);
    if (!file) return;
    if (start === 0) this.#reset();
    for (let at = 0; at < file.length; ) {
      const bodyStart = file.indexOf(10, at) + 1;
      const segment = parseSegment(file.toString("utf8", at, bodyStart));
      if (!segment || segment.after !== (this.#loaded?.signature ?? "")) return;
      const { after, bytes, crc, ...summary } = segment;
      at = bodyStart + bytes;
      const body = file.subarray(bodyStart, at);
      if (body.length !== bytes || crc32(body) !== crc) return;
      const index = this.#loaded?.index ?? new FingerprintIndex();
      index.add(body);
      this.#loaded = { ...summary, index };
      const segments = (this.#saved?.segments ?? 0) + 1;
      this.#saved = { signature: summary.signature, size: index.size, offset: start + at, segments };
    }
  }

  /** Under the write lock. Never synced and free to fail: the cache only saves time. */
  save(): void {
    const loaded = this.#loaded;
    const saved = this.#saved;
    if (!loaded || saved?.signature === loaded.signature || loaded.signature !== this.signature()) return;
    const { index, ...summary } = loaded;
    const { cache, local } = this.#layout;
    try {
      const intact = saved && statSync(cache, { throwIfNoEntry: false })?.size === saved.offset;
      const base = intact && saved.segments < 32 + index.size / 256 ? saved : undefined;
      const body = index.slice(base?.size);
      const bytes = body.reduce((sum, part) => sum + part.length, 0);
      const crc = body.reduce((sum, part) => crc32(part, sum), 0);
      const segment: Segment = { ...summary, after: base?.signature ?? "", bytes, crc };
      const head = Buffer.from(`${JSON.stringify(segment)}\n`);
      if (base) appendFileSync(cache, Buffer.concat([head, ...body]));
      else replaceFile(cache, local, [head, ...body], { durable: false });
      const offset = (base?.offset ?? 0) + head.length + bytes;
      this.#saved = { signature: loaded.signature, size: index.size, offset, segments: (base?.segments ?? 0) + 1 };
    } catch {
      this.#saved = undefined;
    }
  }
}

/** A cache that cannot be read, such as another user's, is no cache. */
function readCache(path: string, start: number): Buffer | undefined {
  let fd: number | undefined;
  try {
    fd = openSync(path, "r");
    return readRange(fd, start, fstatSync(fd).size);
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

function parseSegment(text: string): Segment | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

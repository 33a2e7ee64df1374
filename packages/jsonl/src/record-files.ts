import { existsSync } from "node:fs";
import {
  type Entry,
  type Fingerprint,
  FingerprintIndex,
  type StoreContext,
  splitFingerprints,
} from "@seen/core/backend";
import type { Index } from "./cached.ts";
import { Distinct } from "./distinct.ts";
import type { Layout } from "./layout.ts";
import { LineTable } from "./line-table.ts";
import { eachLine, linesAt } from "./read-files.ts";
import { type Malformed, scan } from "./scan.ts";
import { appendLines, replaceFile, without } from "./write-files.ts";

interface Summary {
  records: number;
  first: Fingerprint | undefined;
  malformed: Malformed;
}

/** A segment's body is this many bytes of the line table, and then fingerprints. */
type Dumped = Summary & { readonly lineBytes: number };
type Located = Required<Entry> & { readonly start: number };

const quoted = (fingerprint: Fingerprint): string => `"${fingerprint}"`;
const empty = (): Summary => ({ records: 0, first: undefined, malformed: { records: [], pruned: [] } });

/** The file of records and the file of fingerprints without one, with their index. */
export class RecordFiles implements Index<Dumped> {
  readonly #layout: Layout;
  readonly #context: StoreContext;
  #summary = empty();
  #index = new FingerprintIndex();
  #lines = new LineTable();
  /** How much of those two the cache has, as long as they have only grown. */
  #dumped: { index: number; lines: number } | undefined;

  constructor(layout: Layout, context: StoreContext) {
    this.#layout = layout;
    this.#context = context;
  }

  get summary(): Readonly<Summary> {
    return this.#summary;
  }

  get index(): FingerprintIndex {
    return this.#index;
  }

  scan(): void {
    const summary = empty();
    this.#summary = summary;
    const met = new Distinct();
    this.#lines = new LineTable();
    this.#dumped = undefined;
    // Records first: a prune adds to the other file before it takes from this one.
    for (const page of scan(this.#layout, "records", this.#context, met, summary.malformed, this.#lines))
      summary.first ??= page[0]?.fingerprint;
    summary.records = met.index().size;
    for (const _ of scan(this.#layout, "pruned", this.#context, met, summary.malformed));
    this.#index = met.index();
  }

  dump(whole: boolean): ReturnType<Index<Dumped>["dump"]> {
    const from = whole ? undefined : this.#dumped;
    const lines = this.#lines.toBuffer(from?.lines ?? 0);
    const summary = { ...this.#summary, lineBytes: lines.length };
    this.#dumped = { index: this.#index.size, lines: this.#lines.size };
    return { whole: !from, summary, body: [lines, ...this.#index.slice(from?.index)] };
  }

  restore({ lineBytes, ...summary }: Dumped, body: Buffer): void {
    this.#summary = summary;
    this.#lines.addBuffer(body.subarray(0, lineBytes));
    this.#index.add(body.subarray(lineBytes));
    this.#dumped = { index: this.#index.size, lines: this.#lines.size };
  }

  records(only: readonly Fingerprint[]): Required<Entry>[] {
    const left = new Set(only);
    return this.#locate(only).flatMap(({ fingerprint, record }) =>
      left.delete(fingerprint) ? { fingerprint, record } : [],
    );
  }

  add(entries: readonly Entry[]): void {
    const withRecords = entries.filter((entry): entry is Required<Entry> => entry.record !== undefined);
    const bare = entries.filter(({ record }) => record === undefined);
    const wasTorn = appendLines(
      this.#layout.records,
      withRecords.map(({ record }) => record),
    );
    appendLines(
      this.#layout.pruned,
      bare.map(({ fingerprint }) => quoted(fingerprint)),
    );
    this.#index.add(entries.map(({ fingerprint }) => fingerprint).join(""));
    for (const { fingerprint, record } of withRecords) this.#lines.add(fingerprint, Buffer.byteLength(record) + 1);
    this.#summary.records += withRecords.length;
    this.#summary.first ??= withRecords[0]?.fingerprint;
    // The newline that ended the torn line has moved the others.
    if (wasTorn) this.scan();
  }

  prune(fingerprints: readonly Fingerprint[]): void {
    const located = this.#locate(fingerprints);
    // The fingerprints are safe on disk before their records go.
    appendLines(this.#layout.pruned, [...new Set(located.map(({ fingerprint }) => quoted(fingerprint)))]);
    this.#dropRecords(located);
    this.#renumberMalformed();
  }

  remove(fingerprints: readonly Fingerprint[]): void {
    const { pruned, local } = this.#layout;
    const lines = new Set(fingerprints.map(quoted));
    this.#dropRecords(this.#locate(fingerprints));
    if (existsSync(pruned))
      replaceFile(
        pruned,
        local,
        without(pruned, (line) => lines.has(line)),
      );
    const removed = new Set(fingerprints);
    const parts = this.#index.slice();
    this.#index = new FingerprintIndex();
    this.#dumped = undefined;
    for (const part of parts) {
      this.#index.add(
        splitFingerprints(part.toString("latin1"))
          .filter((each) => !removed.has(each))
          .join(""),
      );
    }
    this.#renumberMalformed();
  }

  /** A doubled line comes twice. */
  #locate(fingerprints: readonly Fingerprint[]): Located[] {
    const wanted = new Set(fingerprints);
    const spans = this.#lines.find(wanted);
    return linesAt(this.#layout.records, spans).flatMap((record, at) => {
      const fingerprint = this.#context.fingerprintOf(record);
      return fingerprint && wanted.has(fingerprint) ? { fingerprint, record, start: spans[at]?.start as number } : [];
    });
  }

  #dropRecords(located: readonly Located[]): void {
    if (located.length === 0) return;
    const { records, local } = this.#layout;
    const starts = new Set(located.map(({ start }) => start));
    replaceFile(
      records,
      local,
      without(records, (_, start) => starts.has(start)),
    );
    this.#lines.drop(starts);
    this.#dumped = undefined;
    this.#summary.records -= new Set(located.map(({ fingerprint }) => fingerprint)).size;
    this.#summary.first = undefined;
    for (const { text } of eachLine(records)) {
      this.#summary.first = this.#context.fingerprintOf(text);
      if (this.#summary.first) break;
    }
  }

  #renumberMalformed(): void {
    const { records, pruned } = this.#summary.malformed;
    if (records.length + pruned.length > 0) this.scan();
  }
}

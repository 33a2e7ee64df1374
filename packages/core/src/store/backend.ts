import type { Fingerprint } from "../identity/fingerprint.ts";
import type { Entry } from "../identity/record.ts";
import type { WarningCode } from "../warnings.ts";

/** Where consumers are stored. A backend stores and never decides; docs/writing-a-backend.md is the guide. */
export interface Backend {
  /** What to call it in messages and in the config. Never holds a password. */
  readonly name: string;
  /** Creates nothing: state begins with the first change. */
  open(consumer: string, context: StoreContext): Promise<Store>;
  /** The consumers that have state here. */
  consumers(): Promise<string[]>;
  close(): Promise<void>;
}

export interface StoreContext {
  /** For a store that keeps records without their fingerprints. Undefined for a line that is no record. */
  fingerprintOf(record: string): Fingerprint | undefined;
  /** Changes whenever `fingerprintOf` would give other results. */
  readonly scheme: string;
  warn(code: WarningCode, message: string): void;
}

/** Sets of JSON lines kept beside the records: story clusters, and the names of pruned records' sources. */
export const BOOKS = ["clusters", "sources"] as const;
export type Book = (typeof BOOKS)[number];

/** Rows that are found by name and listed by rank: the items that are owed, and what is known besides records. */
export const TABLES = ["pending", "facts"] as const;
export type Table = (typeof TABLES)[number];

/** `name` and `rank` are up to 200 printable ASCII characters without spaces. `text` is one line of JSON. */
export interface Row {
  readonly name: string;
  readonly rank: string;
  readonly text: string;
}

/** For each table, the names of rows. */
export interface Query extends Partial<Record<Table, readonly string[]>> {
  readonly slots?: readonly string[];
  readonly leases?: readonly string[];
}

/** For each table that was queried, the text of those rows, in order. */
export interface Snapshot extends Partial<Record<Table, readonly (string | undefined)[]>> {
  /** Undefined when the consumer has no state. */
  readonly header: string | undefined;
  /** Every fingerprint under the queried slots, joined, in any order; repeats do no harm. */
  readonly fingerprints: string;
  /** The queried leases, in order. */
  readonly leases: readonly (string | undefined)[];
  /** The store's clock, when leases were queried and the store serves several machines. */
  readonly now?: number;
}

/**
 * `header` and `clear` apply first. No fingerprint is in more than one of `prune`, `remove` and `add`.
 * For each table, the rows to set by name; undefined deletes one.
 */
export interface Change extends Partial<Record<Table, ReadonlyMap<string, Omit<Row, "name"> | undefined>>> {
  readonly header?: string | undefined;
  /** Drops everything but the header. */
  readonly clear?: boolean;
  /** Drops these records and keeps their fingerprints. */
  readonly prune?: readonly Fingerprint[];
  /** Drops these fingerprints and their records. */
  readonly remove?: readonly Fingerprint[];
  /** Core never adds a fingerprint that is stored already. */
  readonly add?: readonly Entry[];
  /** Undefined deletes a lease. */
  readonly leases?: ReadonlyMap<string, string | undefined>;
  readonly notes?: { readonly book: Book; readonly drop?: readonly string[]; readonly add?: readonly string[] };
}

export interface Totals {
  readonly records: number;
  /** With or without a record. */
  readonly fingerprints: number;
  /** The first record's. */
  readonly first: Fingerprint | undefined;
  /** Rows in that table. */
  readonly pending: number;
}

export interface NotePage {
  readonly lines: readonly string[];
  readonly cursor: string;
}

export interface Finding {
  readonly code: string;
  readonly message: string;
  readonly fix: string;
}

/** One consumer's state: a header, an index of fingerprints, a log of records, leases and notes. */
export interface Store {
  /** In full, for messages. Never holds a password. */
  readonly location: string;
  /** The most entries that one update should carry. */
  readonly batchSize: number;
  /** Never writes. */
  read(query: Query): Promise<Snapshot>;
  /**
   * Reads, calls `decide` and applies its change durably, with no other write to the header or to what was queried
   * in between. It may call `decide` on a snapshot that proves wrong, and then again; the last call counts.
   * If `decide` throws, so does this.
   */
  update(query: Query, decide: (snapshot: Snapshot) => Change | undefined): Promise<void>;
  /** Pages of all the records in the order added, or of those with these fingerprints in any order. */
  records(only?: readonly Fingerprint[]): AsyncIterable<Required<Entry>[]>;
  /** Pages of the fingerprints that have no record, in any order. */
  pruned(): AsyncIterable<Fingerprint[]>;
  /** Pages of a book's lines in the order added: at least those added since `cursor`. */
  notes(book: Book, cursor?: string): AsyncIterable<NotePage>;
  /** Pages of the rows whose rank starts with `prefix`, by rank and then name. Each page is read when it is asked for. */
  rows(table: Table, prefix: string): AsyncIterable<Row[]>;
  leases(): Promise<Map<string, string>>;
  totals(): Promise<Totals>;
  /** Risks particular to this kind of store, for `seen doctor`. */
  diagnose?(): Promise<Finding[]>;
}

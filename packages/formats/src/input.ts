import type { Fields } from "@seen/core";

export const FORMATS = ["feed", "json", "jsonl", "lines", "csv", "tsv"] as const;
export type Format = (typeof FORMATS)[number];

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface ReadOptions {
  /** The file's name, for its extension and for messages. */
  readonly name?: string | undefined;
  readonly format?: Format | undefined;
  readonly encoding?: string | undefined;
  /** The dotted path of the list in an API reply; `.` is the whole value. */
  readonly items?: string | undefined;
  readonly fields?: Fields | undefined;
  /** Roles whose mapping must match some field. */
  readonly required?: readonly (keyof Fields)[] | undefined;
  /** Take the output of `seen filter` as it stands, whatever the other options say. */
  readonly trustSeen?: boolean | undefined;
}

export interface InputItem {
  readonly value: string | object;
  /** 1-based, in the chunk's `unit`. */
  readonly position: number;
  /** The item's own JSON text, on one line. */
  readonly json?: string;
}

export interface InvalidEntry {
  position: number;
  reason: string;
}

export interface InputChunk {
  items: InputItem[];
  invalid: InvalidEntry[];
  unit: "line" | "item" | "row";
  /** Plain lines, which are printed back as lines. */
  plain: boolean;
  /** The mapping to use instead of the one given, such as CSV headers in another case. */
  fields?: Fields;
  /** A feed's site link: the default `source_id`. */
  source?: string;
}

export function emptyChunk(unit: InputChunk["unit"]): InputChunk {
  return { items: [], invalid: [], unit, plain: false };
}

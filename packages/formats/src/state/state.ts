import type { InvalidEntry, ReadOptions } from "../input.ts";
import type { JsonObject } from "../roles.ts";

export interface StateOptions extends Pick<ReadOptions, "name" | "size" | "encoding" | "format" | "items" | "fields"> {
  /** md5, sha1, sha256 or sha512; or `none`, to say that hex keys are plain ids. */
  readonly hash?: string | undefined;
  /** What was hashed, such as `{title:lower}|{url}`. */
  readonly template?: string | undefined;
  readonly source?: string | undefined;
}

/** How another tool made its keys. Core repeats it at look-up. */
export interface HashRecipe {
  algorithm: string;
  /** Hex digits kept. */
  length: number;
  template: string;
}

export interface StateChunk {
  /** One record each, as a line of JSON. */
  lines: string[];
  invalid: InvalidEntry[];
  /** Present when every key in `lines` is a digest. */
  recipe?: HashRecipe;
}

/** One thing that the other tool remembered, still in that tool's terms. */
export interface Entry {
  readonly position: number;
  /** A key, a row of cells or an object; under a map's key, anything. */
  readonly value: unknown;
  /** The map key that the value was under. */
  readonly key?: string | undefined;
  readonly source?: string | undefined;
}

export interface ImportedRecord {
  key: string;
  key_kind?: "url" | "id" | "title" | undefined;
  item_id?: string | undefined;
  seen_at?: string | undefined;
  source_id?: string | undefined;
  title?: string | undefined;
  metadata: JsonObject;
}

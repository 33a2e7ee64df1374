import type { ClusterLine, StoryMention } from "@seen/core";
import { type Profile, reportOf } from "../profile.ts";

/** One recorded item: the first of its story, or a later one. */
export interface Entry extends StoryMention, Profile {
  /** When it was recorded. */
  readonly time: number;
  /** When it was published. */
  readonly date?: number | undefined;
  /** Set on a later item. */
  readonly joined?: Pick<ClusterLine, "first" | "first_source" | "score" | "reason"> | undefined;
}

/** Two items with neither a source id nor a host are of one source. */
export function sourceOf(entry: Entry): string {
  return entry.source_id || entry.host || "";
}

/** A key alone does not name an item: every source may count from 1. */
export function nameOf({ key, source_id }: Pick<Entry, "key" | "source_id">): string {
  return JSON.stringify([key, source_id]);
}

export function formatLine(entry: Entry, model: string, vectorOf: (text: string) => string | undefined): string {
  const { key, title, source_id, seen_at, joined, headline, lead, host, ids } = entry;
  // Nothing is matched against a later item, so it needs only its ids.
  const forMatching = joined ?? {
    date: entry.date,
    headline: headline === (title ?? "") ? undefined : headline,
    lead: lead || undefined,
    vector: vectorOf(headline),
    lead_vector: vectorOf(reportOf(entry)),
  };
  const [own, cited] = [ids.own, ids.cited].map((list) => (list.length > 0 ? list : undefined));
  return JSON.stringify({ key, title, source_id, seen_at, model, host, ids: own, cited, ...forMatching });
}

export interface ParsedLine {
  readonly entry: Entry;
  readonly model: string | undefined;
  /** Each text, with its vector in base64 if the line has it. */
  readonly vectors: readonly (readonly [string, string | undefined])[];
}

/** Skipping an unreadable line can only cause a repeat. */
export function parseLine(line: string): ParsedLine | undefined {
  const fields = parseObject(line);
  const [key, seen_at, title, first] = [text(fields.key), text(fields.seen_at), text(fields.title), text(fields.first)];
  const time = Date.parse(seen_at ?? "");
  const [own, cited] = [texts(fields.ids), texts(fields.cited)];
  // Without its ids, a story would match what they rule out.
  if (key === undefined || seen_at === undefined || Number.isNaN(time) || !own || !cited) return undefined;
  const entry: Entry = {
    key,
    title,
    source_id: text(fields.source_id),
    seen_at,
    time,
    date: typeof fields.date === "number" ? fields.date : undefined,
    joined: first === undefined ? undefined : { first, first_source: text(fields.first_source) },
    headline: text(fields.headline) ?? title ?? "",
    lead: text(fields.lead) ?? "",
    host: text(fields.host),
    ids: { own, cited },
  };
  const vectors = [
    [entry.headline, text(fields.vector)],
    [reportOf(entry), text(fields.lead_vector)],
  ] as const;
  return { entry, model: text(fields.model), vectors };
}

export function encodeVector(vector: Int8Array): string {
  return Buffer.from(vector.buffer, vector.byteOffset, vector.length).toString("base64");
}

export function decodeVector(encoded: string): Int8Array {
  return new Int8Array(Buffer.from(encoded, "base64"));
}

function parseObject(line: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(line));
  } catch {
    return {};
  }
}

function text(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

const NONE: readonly string[] = [];

function texts(value: unknown = NONE): readonly string[] | undefined {
  return Array.isArray(value) && value.every((entry) => typeof entry === "string") ? value : undefined;
}

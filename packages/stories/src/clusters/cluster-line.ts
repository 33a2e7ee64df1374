import type { ClusterLine, StoryMention } from "@seen/core";
import type { Profile } from "../profile.ts";

/** One recorded item: the first of its story, or a later one. */
export interface Entry extends StoryMention, Profile {
  readonly time: number;
  /** Set on a later item. */
  readonly joined?: Pick<ClusterLine, "first" | "score" | "reason"> | undefined;
  /** In base64, and only ever of the model in use. */
  readonly vector?: string | undefined;
}

/** Two items with neither a source id nor a host are of one source. */
export function sourceOf(entry: Entry): string {
  return entry.source_id || entry.host || "";
}

export function formatLine(entry: Entry, model: string): string {
  const { key, title, source_id, seen_at, joined, headline, host, ids } = entry;
  // Nothing is matched against a later item, so it needs only its ids.
  const forMatching = joined ?? {
    headline: headline === (title ?? "") ? undefined : headline,
    sketch: entry.sketch,
    off_topic: entry.offTopic || undefined,
    vector: entry.vector,
  };
  const [own, cited] = [ids.own, ids.cited].map((list) => (list.length > 0 ? list : undefined));
  return JSON.stringify({ key, title, source_id, seen_at, model, host, ids: own, cited, ...forMatching });
}

/** Skipping an unreadable line can only cause a repeat. `model` is the one whose vectors may be used. */
export function parseLine(line: string, model: string | undefined): Entry | undefined {
  const fields = parseObject(line);
  const [key, seen_at, title, first] = [text(fields.key), text(fields.seen_at), text(fields.title), text(fields.first)];
  const time = Date.parse(seen_at ?? "");
  const [own, cited] = [texts(fields.ids), texts(fields.cited)];
  // Without its ids, a story would match what they rule out.
  if (key === undefined || seen_at === undefined || Number.isNaN(time) || !own || !cited) return undefined;
  return {
    key,
    title,
    source_id: text(fields.source_id),
    seen_at,
    time,
    joined: first === undefined ? undefined : { first },
    headline: text(fields.headline) ?? title ?? "",
    host: text(fields.host),
    ids: { own, cited },
    sketch: text(fields.sketch),
    offTopic: fields.off_topic === true,
    vector: model !== undefined && fields.model === model ? text(fields.vector) : undefined,
  };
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

import { isInteger, parse } from "lossless-json";
import { type Identity, InvalidItem, type KeyKind, keyText, titleText } from "./identity.ts";
import { isUrl } from "./url/canonical-url.ts";

/** One surfaced version of an item, as stored. Fields that seen does not know are kept. */
export interface SeenRecord {
  readonly key: string;
  readonly key_kind?: Exclude<KeyKind, "bare"> | undefined;
  readonly item_id?: string | undefined;
  readonly content_hash?: string | undefined;
  readonly hash_version?: number | undefined;
  readonly raw_hash?: string | undefined;
  readonly seen_at?: string | undefined;
  readonly source_id?: string | undefined;
  readonly title?: string | undefined;
  readonly metadata?: unknown;
  readonly [field: string]: unknown;
}

const KINDS: readonly unknown[] = ["key", "url", "id", "content", "title"];
const LATEST_TIME = Date.UTC(9999, 0);

/** Parses a stored line. Whole numbers beyond the safe range become bigints. */
export function parseRecord(line: string): SeenRecord {
  const record = JSON.parse(line);
  if (!/:[\s[-]*\d{16}/.test(line)) return record;
  const exact = (digits: string): number | bigint =>
    isInteger(digits) && !Number.isSafeInteger(Number(digits)) ? BigInt(digits) : Number(digits);
  return parse(line, undefined, { parseNumber: exact, onDuplicateKey: ({ newValue }) => newValue }) as SeenRecord;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON escapes these
const NEEDS_ESCAPE = /["\\\u0000-\u001f\ud800-\udfff]/;
const quoted = (text: string): string => (NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`);

/** The line for a record that core has made: what `JSON.stringify` gives, in a third of its time. */
export function formatRecord(record: SeenRecord, metadataJson: string | undefined): string {
  const { key, key_kind, item_id, content_hash, hash_version, raw_hash, seen_at, source_id, title } = record;
  let line = `{"key":${quoted(key)}`;
  if (key_kind !== undefined) line += `,"key_kind":"${key_kind}"`;
  if (item_id !== undefined) line += `,"item_id":${quoted(item_id)}`;
  if (content_hash !== undefined) line += `,"content_hash":${quoted(content_hash)}`;
  if (hash_version !== undefined) line += `,"hash_version":${hash_version}`;
  if (raw_hash !== undefined) line += `,"raw_hash":"${raw_hash}"`;
  if (seen_at !== undefined) line += `,"seen_at":"${seen_at}"`;
  if (source_id !== undefined) line += `,"source_id":${quoted(source_id)}`;
  if (title !== undefined) line += `,"title":${quoted(title)}`;
  return metadataJson === undefined ? `${line}}` : `${line},"metadata":${metadataJson}}`;
}

/** The identity in a stored record, or in the `_seen` field that `seen filter` prints. */
export function identityOfRecord(record: unknown): Identity {
  const fields = (typeof record === "object" && record !== null ? record : {}) as SeenRecord;
  const key = keyText(fields.key, "key");
  if (key === undefined) throw new InvalidItem("has no key");
  const id = keyText(fields.item_id, "id");
  const unnamed = id !== undefined && isUrl(key) ? "url" : "bare";
  const kind = KINDS.includes(fields.key_kind) ? (fields.key_kind as KeyKind) : unnamed;
  const { hash_version: version, raw_hash: raw } = fields;
  return {
    key,
    kind,
    url: kind === "url" ? key : undefined,
    id: kind === "id" ? key : id,
    source: keyText(fields.source_id, "source_id"),
    title: titleText(fields.title),
    content: undefined,
    contentHash: keyText(fields.content_hash, "content_hash"),
    hashVersion: Number.isInteger(version) ? Math.min(Math.max(version as number, 1), 62) : undefined,
    rawHash: typeof raw === "string" && /^[\w-]{6}$/.test(raw) ? raw : undefined,
    metadata: undefined,
  };
}

/** Milliseconds for a record's `seen_at`, the same in every time zone; 0 when it has none. */
export function timeOf(seenAt: unknown): number {
  let time = 0;
  if (typeof seenAt === "number") time = Math.round(seenAt < 1e11 ? seenAt * 1000 : seenAt);
  else if (typeof seenAt === "string") {
    const zoneless = !seenAt.endsWith("Z") && /^[\d-]{10}[T ][\d:.]+$/.test(seenAt);
    time = Date.parse(zoneless ? `${seenAt}Z` : seenAt);
  }
  return time > 0 && time < LATEST_TIME ? time : 0;
}

let lastDate = { time: 0, text: "" };

/** The `seen_at` for a time; none for 0. */
export function dateOf(time: number): string | undefined {
  if (time !== lastDate.time) lastDate = { time, text: time === 0 ? "" : new Date(time).toISOString() };
  return lastDate.text || undefined;
}

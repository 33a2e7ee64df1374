import type { KeyKind } from "./identity.ts";
import { decodeNumber, digitOf, encodeNumber } from "./short-hash.ts";

/** One version of an item, as 56 ASCII characters. docs/formats.md gives the layout. */
export type Fingerprint = string;
export const FINGERPRINT_LENGTH = 56;
/** A fingerprint starts with the two slots that it is found under: the hashes of its key and of its id. */
export const SLOT_LENGTH = 9;

const KINDS: readonly KeyKind[] = ["key", "url", "id", "content", "title", "bare"];
const TOMBSTONE = 32;
const ABSENT = ".";
const WELL_FORMED = /^[\w.-]{43}[\w-]{8}([-0-4V-Z_][\w-]{4}|[F-Kk-p][\w-]{5}[\w.-]{0,63})$/;

export const NO_HASH = 0;
/** Above this, `hashing` is 1 + the `hash_version` that core computed the hash under. */
export const GIVEN_HASH = 1;

/** A fingerprint, unpacked. An absent part is "". */
export interface Version {
  readonly key: string;
  readonly id: string;
  readonly source: string;
  readonly title: string;
  readonly content: string;
  /** A checksum of the content before normalising: when it is equal, nothing needs hashing. */
  readonly raw: string;
  readonly time: number;
  readonly kind: KeyKind;
  /** A tombstone: the item was forgotten at `time`. */
  readonly forgotten: boolean;
  readonly hashing: number;
}

let lastTime = { time: 0, text: encodeNumber(0, 8) };

/** `line` is a checksum of the record, so that two different records never share a fingerprint. */
export function pack(version: Version, line = "---"): Fingerprint {
  const { key, id, source, title, content, raw, time, kind, forgotten, hashing } = version;
  if (time !== lastTime.time) lastTime = { time, text: encodeNumber(time, 8) };
  const flags = encodeNumber((KINDS.indexOf(kind) + (forgotten ? TOMBSTONE : 0)) * 64 + hashing, 2);
  return [
    key || ".........",
    id || ".........",
    source || ".....",
    title || "......",
    content || "........",
    raw || "......",
    lastTime.text,
    flags,
    line.slice(0, 3),
  ].join("");
}

function part(text: string, start: number, length: number): string {
  return text[start] === ABSENT ? "" : text.slice(start, start + length);
}

export function unpack(text: string, at = 0): Version {
  const kind = decodeNumber(text, at + 51, at + 52);
  return {
    key: part(text, at, SLOT_LENGTH),
    id: part(text, at + 9, SLOT_LENGTH),
    source: part(text, at + 18, 5),
    title: part(text, at + 23, 6),
    content: part(text, at + 29, 8),
    raw: part(text, at + 37, 6),
    time: decodeNumber(text, at + 43, at + 51),
    kind: KINDS[kind % TOMBSTONE] as KeyKind,
    forgotten: kind >= TOMBSTONE,
    hashing: decodeNumber(text, at + 52, at + 53),
  };
}

/** The one or two slots under which a backend must find this fingerprint. */
export function slotsOf(fingerprint: Fingerprint): string[] {
  const key = part(fingerprint, 0, SLOT_LENGTH);
  const id = part(fingerprint, SLOT_LENGTH, SLOT_LENGTH);
  return key && id && key !== id ? [key, id] : [key || id];
}

const HAS_TAIL = 16;

/** Where the fingerprint that starts at `at` ends. One character says whether it has a tail, and the next its length. */
export function endOf(joined: string | Uint8Array, at: number): number {
  const text = typeof joined === "string";
  const digitAt = (place: number): number => digitOf(text ? joined.charCodeAt(place) : (joined[place] as number));
  return digitAt(at + 51) & HAS_TAIL ? at + FINGERPRINT_LENGTH + 1 + digitAt(at + 56) : at + FINGERPRINT_LENGTH;
}

/** Cuts fingerprints that were joined without a separator. */
export function splitFingerprints(joined: string): Fingerprint[] {
  const fingerprints: Fingerprint[] = [];
  for (let at = 0; at < joined.length; ) {
    const end = endOf(joined, at);
    fingerprints.push(joined.slice(at, end));
    at = end;
  }
  return fingerprints;
}

export function isFingerprint(value: unknown): value is Fingerprint {
  return (
    typeof value === "string" && WELL_FORMED.test(value) && endOf(value, 0) === value.length && slotsOf(value)[0] !== ""
  );
}

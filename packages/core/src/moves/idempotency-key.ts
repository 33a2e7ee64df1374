import type { Reader } from "../identity/identify.ts";
import { goesByText } from "../identity/identity.ts";
import type { Listing } from "../identity/listing.ts";
import type { Standing } from "../verdicts/judge.ts";
import { isRelative } from "../verdicts/same-item.ts";

export function digestOf(parts: readonly unknown[]): string {
  return process.getBuiltinModule("node:crypto").hash("sha256", JSON.stringify(parts)).slice(0, 32);
}

/** What tells apart items that have one key and one id. */
function distinctionOf({ hashes, identity, notes }: Listing): string {
  if (notes.gone) return "gone";
  if (hashes.kind === "id") return hashes.date;
  if (goesByText(hashes)) return identity.fieldsHash ? identity.fieldsHash + hashes.source : "";
  if (hashes.kind !== "url" || hashes.id) return "";
  return notes.shared ? hashes.media + hashes.date + (hashes.title ? "" : hashes.content) : hashes.media;
}

/** Made of nothing but the item and its history, so every machine gives the same one, and a deliberate resend another. */
export function idempotencyKeyOf(
  { name, settings, lens }: Reader,
  listing: Listing,
  standing: Standing,
  queued: boolean,
): string {
  const { hashes, identity, notes } = listing;
  const { key, id, kind } = identity;
  const content = settings.updates === "ignore" ? "" : hashes.content;
  // A row's key may go out with later content, so this content's own last time would not tell its next turn apart.
  const sent = standing.versions.findLast((version) => queued || content === "" || version.content === content);
  const parts = [
    name,
    kind === "title" ? hashes.id : lens.scheme.canonical(key),
    hashes.id && id !== undefined ? lens.scheme.canonical(id) : notes.shared ? hashes.title : "",
    kind === "id" || (kind === "url" && isRelative(key)) ? hashes.source : "",
    content,
    Math.max(standing.tombstone?.time ?? -1, sent?.time ?? -1),
  ];
  const distinction = distinctionOf(listing);
  return digestOf(distinction ? [...parts, distinction] : parts);
}

import type { Consumer } from "../consumer.ts";
import { isRelative } from "../verdicts/same-item.ts";
import type { Held } from "./step.ts";

/** Made of nothing but the item and its history, so every machine and every retry gives the same one. */
export function idempotencyKeyOf({ setup, policy }: Consumer, { candidate, lastSentAt }: Held<unknown>): string {
  const { sighting } = candidate;
  const { key, id } = sighting.identity;
  const parts = [
    setup.name,
    sighting.kind === "title" ? sighting.id : setup.scheme.canonical(key),
    sighting.id && id !== undefined ? setup.scheme.canonical(id) : sighting.shared ? sighting.title : "",
    sighting.kind === "id" || (sighting.kind === "url" && isRelative(key)) ? sighting.source : "",
    policy.updates === "ignore" ? "" : sighting.content,
    lastSentAt,
  ];
  return process.getBuiltinModule("node:crypto").hash("sha256", JSON.stringify(parts)).slice(0, 32);
}

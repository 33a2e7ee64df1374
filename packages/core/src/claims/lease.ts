import { SeenError } from "../errors.ts";
import type { Sighting } from "../identity/sighting.ts";

/** A released lease has no owner. It stays behind to count the attempts. */
export interface Lease {
  readonly attempts: number;
  readonly expires: number;
  readonly owner: string;
}

export function leaseLost(): SeenError {
  return new SeenError("lease_lost", "The lease has ended and another run may have taken over. Stop acting.");
}

export const formatLease = ({ attempts, expires, owner }: Lease): string => `${attempts} ${expires} ${owner}`;

export function parseLease(text: string | undefined): Lease | undefined {
  if (text === undefined) return undefined;
  const [attempts, expires, owner = ""] = text.split(" ");
  return { attempts: Number(attempts) || 0, expires: Number(expires) || 0, owner };
}

export const isHeld = (lease: Lease | undefined, now: number): boolean =>
  lease !== undefined && lease.owner !== "" && lease.expires > now;

/** The leases that cover an item. The first is the most particular, and counts the attempts. */
export function leaseNames(item: Sighting): string[] {
  const { key, id, source, kind, shared, aliases } = item;
  if (kind === "title") return [id];
  const names = id ? [`${id}:${source}`] : kind === "url" && item.title ? [`${key}/${item.title}`] : [];
  if (key && !shared) names.push(key);
  if (!aliases) return names;
  // A run under other URL settings names the same item by other slots.
  return [...new Set([...names, ...(shared ? [] : aliases.keys), ...aliases.ids.map((alias) => `${alias}:${source}`)])];
}

import type { Heritage } from "../identity/hashes.ts";
import { goesByText } from "../identity/identity.ts";
import type { Listing } from "../identity/listing.ts";
import type { Draft } from "../store/draft.ts";

/** A released lease has no owner. It stays behind to count the attempts at an item that is not queued. */
export interface Lease {
  readonly attempts: number;
  readonly expires: number;
  readonly owner: string;
  /** In milliseconds. */
  readonly length?: number | undefined;
}

export interface Owner {
  readonly id: string;
  readonly length: number;
}

export function parseLease(text: string | undefined): Lease | undefined {
  if (text === undefined) return undefined;
  const [attempts, expires, owner = "", length] = text.split(" ");
  return { attempts: Number(attempts) || 0, expires: Number(expires) || 0, owner, length: Number(length) || undefined };
}

export const leaseOn = (draft: Draft, name: string): Lease | undefined => parseLease(draft.lease(name));

function setLease(draft: Draft, name: string, { attempts, expires, owner, length = 0 }: Lease): void {
  draft.setLease(name, `${attempts} ${expires} ${owner} ${length}`);
}

export const isHeld = (lease: Lease | undefined, now: number): lease is Lease =>
  lease !== undefined && lease.owner !== "" && lease.expires > now;

/** The leases that cover an item. The first is the most particular, and counts the attempts. */
export function leaseNames({ hashes, notes: { shared } }: Listing, heritage: Heritage): string[] {
  const { key, id, source, kind } = hashes;
  if (goesByText(hashes)) return [id || key];
  const told = id || kind !== "url" ? "" : shared ? (hashes.title || hashes.content) + hashes.media : hashes.title;
  const names = id ? [`${id}:${source}`] : told ? [`${key}/${told}`] : [];
  if (key && !(shared && names.length > 0)) names.push(key);
  const aliases = hashes.aliasesIn(heritage);
  if (!aliases) return names;
  // A run under other URL settings names the same item by other slots.
  const keys = shared ? [] : aliases.keys.map(({ slot }) => slot);
  return [...new Set([...names, ...keys, ...aliases.ids.map((alias) => `${alias}:${source}`)])];
}

/** Whether another run holds any of these. A lease from a clock that ran ahead is cut to its length from now. */
export function isBusy(draft: Draft, names: readonly string[], owner: Owner): boolean {
  let busy = false;
  for (const name of names) {
    const lease = leaseOn(draft, name);
    if (!isHeld(lease, draft.clock) || lease.owner === owner.id) continue;
    const latest = draft.clock + (lease.length ?? owner.length);
    if (lease.expires > latest) setLease(draft, name, { ...lease, expires: latest });
    busy = true;
  }
  return busy;
}

export function hold(draft: Draft, names: readonly string[], { id, length }: Owner, attempts: number): void {
  for (const name of names) setLease(draft, name, { attempts, expires: draft.clock + length, owner: id, length });
}

/** False if another run has taken any of them over. */
export function renew(draft: Draft, names: readonly string[], owner: Owner, attempts: number): boolean {
  const isOurs = names.every((name) => leaseOn(draft, name)?.owner === owner.id);
  if (isOurs) hold(draft, names, owner, attempts);
  return isOurs;
}

/** A late owner leaves its successor's leases alone. With `attempts`, the leases stay behind to count them. */
export function free(draft: Draft, names: readonly string[], owner: string, attempts = 0): void {
  for (const name of names) {
    if (leaseOn(draft, name)?.owner !== owner) continue;
    if (attempts > 0) setLease(draft, name, { attempts, expires: draft.clock, owner: "" });
    else draft.setLease(name, undefined);
  }
}

import type { Version } from "../identity/fingerprint.ts";
import type { Entry, Sighting } from "../identity/sighting.ts";
import { History } from "./history.ts";

export type Status = "new" | "updated" | "already_seen";

export interface Policy {
  readonly updates: "any" | "latest" | "ignore";
  /** Milliseconds after which a version stops counting. */
  readonly cooldown: number;
}

export interface Verdict {
  readonly status: Status;
  /** The `seen_at` to record it with; undefined when marking it changes nothing. */
  readonly time: number | undefined;
}

const KNOWN: Verdict = { status: "already_seen", time: undefined };

function isComparable(item: Sighting, stored: Version): boolean {
  return stored.hashing === item.hashing && !(item.source && stored.source && item.source !== stored.source);
}

/** Gives the verdicts of one batch, at one moment. This is the only place that does. */
export class Judge {
  readonly #history: History;
  readonly #policy: Policy;
  readonly #now: number;
  /** Assumed items are hashed only when a later item of the batch meets one. */
  #waiting: [Sighting, number][] = [];
  readonly #waitingSlots = new Set<string>();

  constructor(fingerprints: string, policy: Policy, now: number) {
    this.#history = new History(fingerprints);
    this.#policy = policy;
    this.#now = now;
  }

  verdict(item: Sighting): Verdict {
    const slots = this.#slotsOf(item);
    const { versions } = this.#history;
    const forgotten = this.#forgottenAt(item, slots);
    const last = versions.last(item, slots);
    // A version must sort after the earlier ones and the tombstone, even if this machine's clock is behind.
    const time = Math.max(this.#now, forgotten + 1, (last?.time ?? 0) + 1);
    const horizon = Math.max(forgotten, this.#now - this.#policy.cooldown);
    if (last === undefined || last.time <= horizon) return { status: "new", time };

    const { updates } = this.#policy;
    if (updates === "ignore") return KNOWN;
    const comparable = (stored: Version): boolean => stored.time > horizon && isComparable(item, stored);
    if (last.raw !== "" && last.source === item.source && last.raw === item.raw) return KNOWN;
    if (item.content === "") return KNOWN;

    const compared = versions.last(item, slots, comparable);
    // Adopting the hash lets later edits show. It keeps the time at which the item was surfaced.
    if (compared === undefined) return { status: "already_seen", time: last.time || time };
    if (compared.content === item.content) return KNOWN;
    const earlier = updates === "any" ? versions.last(item, slots, undefined, "content") : undefined;
    return earlier !== undefined && earlier.time > horizon ? KNOWN : { status: "updated", time };
  }

  /** Later verdicts take this item as marked. */
  assume(item: Sighting, time: number): void {
    this.#waiting.push([item, time]);
    this.#waitingSlots.add(item.key).add(item.id);
  }

  /** The entries for those of these items that are known and bring a hash to adopt. Later verdicts count them. */
  adopt(items: readonly Sighting[] = []): Entry[] {
    return items.flatMap((item) => {
      const { status, time } = this.verdict(item);
      if (status !== "already_seen" || time === undefined) return [];
      this.assume(item, time);
      return item.entry(time);
    });
  }

  /** When this very version was last surfaced or forgotten. It tells a deliberate resend from a retry. */
  lastSentAt(item: Sighting): number {
    const slots = this.#slotsOf(item);
    const part = this.#policy.updates === "ignore" || item.content === "" ? undefined : "content";
    const sent = this.#history.versions.last(item, slots, undefined, part);
    return Math.max(this.#forgottenAt(item, slots), sent?.time ?? -1);
  }

  /** Whether the store knew the item before this batch, if only as forgotten or expired. */
  hasPast(item: Sighting): boolean {
    const slots = item.slots();
    const stored = this.#history.versions.last(item, slots, ({ time }) => time < this.#now);
    return stored !== undefined || this.#forgottenAt(item, slots) >= 0;
  }

  #forgottenAt(item: Sighting, slots: readonly string[]): number {
    const { tombstones } = this.#history;
    return (tombstones.slots.size > 0 ? tombstones.last(item, slots)?.time : undefined) ?? -1;
  }

  #slotsOf(item: Sighting): string[] {
    const slots = item.slots();
    if (this.#waiting.length > 0 && slots.some((slot) => this.#waitingSlots.has(slot))) {
      for (const [assumed, time] of this.#waiting) this.#history.add(assumed.version(time));
      this.#waiting = [];
      this.#waitingSlots.clear();
    }
    return slots;
  }

  /** The verdicts that the items would get if checked and marked one at a time. */
  batch(items: readonly Sighting[], superseded: ReadonlySet<Sighting> | undefined): Verdict[] {
    return items.map((item) => {
      const verdict = superseded?.has(item) ? KNOWN : this.verdict(item);
      if (verdict.time !== undefined && items.length > 1) this.assume(item, verdict.time);
      return verdict;
    });
  }
}

/** Under `latest`, the items that do not count because they occur again later in the batch. */
export function supersededIn(items: readonly Sighting[], policy: Policy): Set<Sighting> | undefined {
  if (policy.updates !== "latest") return undefined;
  const later = new History("");
  const superseded = new Set<Sighting>();
  for (const [time, item] of items.toReversed().entries()) {
    if (later.versions.last(item, item.slots())) superseded.add(item);
    else later.add(item.version(time));
  }
  return superseded;
}

/** No item's verdict can depend on another's. */
export function areIndependent(items: readonly Sighting[]): boolean {
  const slots = new Set<string>();
  return items.every(({ key, id }) => !slots.has(key) && !slots.has(id) && slots.add(key || id).add(id || key));
}

import { is, TRAITS, type Version } from "../identity/fingerprint.ts";
import type { Listing } from "../identity/listing.ts";
import { compareContent, hasOtherHeadline, type Updates } from "./changes.ts";
import { byTime, type History, type Known } from "./history.ts";
import { bringsEvidence, withoutVague } from "./learning.ts";
import { isSameItem, type Subject } from "./same-item.ts";

export type Status = "new" | "updated" | "gone" | "already_seen";

export interface Policy {
  readonly updates: Updates;
  /** Milliseconds after which a version stops counting. */
  readonly cooldown: number;
  /** When the cooldown of a version without a date began. */
  readonly undatedAt: number;
}

/** What is true of the batch that a listing came in. */
export interface Survey {
  /** In a stream, when it began. A URL or id that it has listed may yet turn out shared. */
  readonly streamStart?: number | undefined;
}

/** What lay under an item's slots when it was judged, whichever item each version was of. */
export interface Baseline {
  /** The time of the newest stored version; -1 without any. */
  readonly after: number;
  /** Earlier listings of its batch were there too. */
  readonly rivalled?: true | undefined;
}

/** Where an item stands in a history. Its lists are oldest first. */
export interface Standing {
  readonly subject: Subject;
  /** Those that no tombstone hides. */
  readonly versions: readonly Known[];
  readonly tombstone: Known | undefined;
  readonly baseline: Baseline;
}

export interface Verdict extends Standing {
  readonly status: Status;
  /** The versions whose cooldown has not ended. */
  readonly live: readonly Known[];
  /** The `seen_at` to record it with. */
  readonly time: number;
  /** It is known, and brings evidence that later verdicts need: a first comparable hash, or anything else. */
  readonly lesson: "hash" | "evidence" | undefined;
}

export type Fresh = Exclude<Status, "already_seen">;

export const isFresh = <V extends { readonly status: string }>(one: V): one is V & { readonly status: Fresh } =>
  one.status === "new" || one.status === "updated" || one.status === "gone";

const NONE: readonly Known[] = [];
const NOTHING: Baseline = { after: -1, rivalled: undefined };

/** Gives the verdicts of one batch, at one moment. This is the only place that does. */
export class Judge {
  readonly history: History;
  readonly policy: Policy;
  readonly #now: number;
  readonly #survey: Survey;

  constructor(history: History, policy: Policy, now: number, survey: Survey = {}) {
    this.history = history;
    this.policy = policy;
    this.#now = now;
    this.#survey = survey;
  }

  /** The item's versions and tombstones, oldest first. With `all`, every one, however many a slot holds. */
  matches(listing: Listing, all = false): { subject: Subject; matches: readonly Known[]; baseline: Baseline } {
    const { history } = this;
    const { hashes, identity, notes } = listing;
    const candidates = history.candidates(listing, all);
    const subject: Subject = {
      evidence: hashes,
      text: identity,
      aliases: hashes.aliasesIn(history.heritage),
      shared: notes.shared === true || history.isShared(listing),
      sharedId: history.isIdShared(listing) ? "remembered" : notes.sharedId ? "in_batch" : undefined,
    };
    if (candidates.length === 0) return { subject, matches: NONE, baseline: NOTHING };

    const baseline = {
      after: candidates.reduce((time, one) => (one.fingerprint ? Math.max(time, one.time) : time), -1),
      rivalled: candidates.some(({ fingerprint }) => !fingerprint) || undefined,
    };
    const same: Known[] = [];
    const others: Known[] = [];
    for (const version of candidates) (this.#isSame(subject, version) ? same : others).push(version);
    const matches = withoutVague(hashes, same, others);
    return { subject, matches: matches.length > 1 ? matches.sort(byTime) : matches, baseline };
  }

  standing(listing: Listing, all = false): Standing {
    const { subject, matches, baseline } = this.matches(listing, all);
    const tombstone = matches.findLast(({ forgotten }) => forgotten);
    if (tombstone === undefined) return { subject, versions: matches, tombstone, baseline };
    // A KEY can name several items, and a tombstone speaks only for its own.
    const itemOf = ({ key, id, source }: Version): string => (listing.hashes.kind === "bare" ? key + id + source : "");
    const buried = new Map(matches.filter(({ forgotten }) => forgotten).map((stone) => [itemOf(stone), stone.time]));
    const versions = matches.filter((one) => !one.forgotten && one.time > (buried.get(itemOf(one)) ?? -1));
    return { subject, versions, tombstone, baseline };
  }

  verdict(listing: Listing, all = false): Verdict {
    const { subject, versions, tombstone, baseline } = this.standing(listing, all);
    const { updates, cooldown, undatedAt } = this.policy;
    // A version must sort after the earlier ones and the tombstone, even if this machine's clock is behind.
    const time = Math.max(this.#now, (tombstone?.time ?? 0) + 1, (versions.at(-1)?.time ?? 0) + 1);
    const live = Number.isFinite(cooldown)
      ? versions.filter((version) => (version.time || undatedAt) > this.#now - cooldown)
      : versions;
    const giving = (status: Status, lesson?: Verdict["lesson"]): Verdict => ({
      subject,
      versions,
      tombstone,
      baseline,
      status,
      live,
      time,
      lesson,
    });

    if (listing.notes.gone) return giving(versions.length > 0 ? "gone" : "already_seen");
    if (live.length === 0) return giving("new");
    const content = updates === "ignore" ? "same" : compareContent(listing.hashes, live, updates);
    if (content === "changed" || (updates !== "ignore" && hasOtherHeadline(subject, live))) return giving("updated");
    if (content === "unknown") return giving("already_seen", "hash");
    return giving("already_seen", bringsEvidence(subject, live) ? "evidence" : undefined);
  }

  /** Later verdicts take the listing as marked. */
  assume(listing: Listing, { status, time, live, lesson }: Verdict): void {
    if (status === "new" || status === "updated") this.history.assume(listing, time);
    else if (lesson) this.history.assume(listing, (live.at(-1) as Known).time, TRAITS.learned);
  }

  #isSame(subject: Subject, version: Known): boolean {
    const { streamStart = Number.POSITIVE_INFINITY } = this.#survey;
    // An item leaves one source's list, and may stay on another's.
    if (is(version, "gone") && version.source !== subject.evidence.source && subject.evidence.kind !== "bare")
      return false;
    if (!isSameItem(subject, version)) return false;
    if (version.listing || version.forgotten || version.time < streamStart) return true;
    return isSameItem({ ...subject, shared: true, sharedId: "in_batch" }, version);
  }
}

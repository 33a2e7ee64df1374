import { is, pack, TRAITS, type Version } from "../identity/fingerprint.ts";
import type { Reader } from "../identity/identify.ts";
import { mergedJson } from "../identity/json.ts";
import type { Listing } from "../identity/listing.ts";
import { type Entry, entryOf, firstReportOf, recordOf } from "../identity/record.ts";
import type { Draft } from "../store/draft.ts";
import { lastComparable } from "../verdicts/changes.ts";
import type { Known } from "../verdicts/history.ts";
import { isFresh, type Judge, type Standing, type Status, type Verdict } from "../verdicts/judge.ts";
import { isSameItem } from "../verdicts/same-item.ts";
import { setFact, valuesFact } from "./facts.ts";
import { idempotencyKeyOf } from "./idempotency-key.ts";
import { isSameVersion, type Progress, revive, rowAt, rowNames, setRow } from "./pending-row.ts";

/** When this very version was last recorded, or for a leaving when the item last left; -1 if never. */
export function recordedAt({ hashes, notes }: Listing, { versions, tombstone }: Standing): number {
  if (notes.gone) return tombstone?.time ?? -1;
  const isIt = (version: Version): boolean => version.content === hashes.content && version.title === hashes.title;
  return versions.findLast((version) => isIt(version) && !is(version, "learned"))?.time ?? -1;
}

/** It is known only by what its own batch taught, or brings a first hash: nobody has recorded this version. */
const isUnrecorded = ({ live, lesson }: Verdict, isUpdate: boolean): boolean =>
  (isUpdate && lesson === "hash") || (live.length > 0 && live.every((version) => is(version, "learned")));

/** A row can outlive its delivery, as when a merge brings it back. */
export function isOwed(
  listing: Listing,
  verdict: Verdict,
  { status, after }: Pick<Progress, "status" | "after">,
): boolean {
  return recordedAt(listing, verdict) <= after && (isFresh(verdict) || isUnrecorded(verdict, status === "updated"));
}

/** Matches what the version matched, and hides every such version up to its time, even one that a merge brings back. */
export function tombstoneOf(version: Version, time: number, traits = 0): Version {
  const content = version.title ? "" : version.content;
  const kept = version.traits & (TRAITS.shared | TRAITS.trimmed | TRAITS.sign);
  return {
    ...version,
    content,
    raw: "",
    headline: "",
    forgotten: true,
    time: Math.max(time, version.time),
    traits: kept | traits,
  };
}

/** The move from pending or claimed to recorded, and what a check learns. Every interface records through this. */
export class Recorder {
  /** Recorded for the first time. */
  readonly added: Listing[] = [];
  /** The record that was written last. */
  last: { readonly entry: Entry; readonly version: Version } | undefined;
  wrote = false;
  readonly #draft: Draft;
  readonly #judge: Judge;
  readonly #reader: Reader;

  constructor(draft: Draft, judge: Judge, reader: Reader) {
    this.#draft = draft;
    this.#judge = judge;
    this.#reader = reader;
  }

  /**
   * Gives the verdict that the listing had. `rows` are the pending rows that were read and may be its own.
   * `claimed`: it was delivered, so it gets a record even if it only brings a first hash.
   */
  record(listing: Listing, rows: (listing: Listing) => readonly string[] = rowNames, claimed = false): Status {
    // Nothing may hide behind a story that was not delivered, or has been forgotten since the check.
    const first = firstReportOf(listing);
    return first && this.#judge.verdict(first).status === "new" ? "already_seen" : this.#record(listing, rows, claimed);
  }

  #record(listing: Listing, rows: (listing: Listing) => readonly string[], claimed: boolean): Status {
    const verdict = this.#judge.verdict(listing);
    let { status } = verdict;
    if (status === "gone") this.#leave(listing, verdict);
    else if (listing.notes.original) status = this.#recordCopy(listing, listing.notes.original, verdict);
    else if (isFresh(verdict) || (claimed && isUnrecorded(verdict, true))) this.#surface(listing, verdict);
    else this.learn(listing, verdict);
    if (listing.notes.shared && !claimed) this.learnShared(listing);
    for (const name of rows(listing)) this.#settle(name, listing, verdict, claimed);
    for (const follower of listing.notes.followers ?? []) this.#record(follower, rows, false);
    for (const report of listing.notes.alsoRecord ?? []) this.record(report, rows);
    return status;
  }

  /** Remembers that this listing's URL is shared, whatever becomes of the listing. */
  learnShared(listing: Listing): void {
    if (this.#draft.history.isShared(listing)) return;
    const sign = { ...listing.version(this.#draft.now, TRAITS.learned | TRAITS.shared | TRAITS.sign), id: "" };
    this.#add({ fingerprint: pack(sign) });
    this.#draft.history.add(sign);
  }

  learn(listing: Listing, { lesson, live, subject }: Verdict): void {
    if (!lesson) return;
    const version = this.#addLearned(listing.with({ shared: subject.shared }), (live.at(-1) as Known).time);
    if (!version || !(subject.noise.id || subject.noise.date)) return;
    // A source that renames its items for each poll leaves one such version, not one for each.
    for (const earlier of live) {
      const isRenamed = (["key", "source", "title", "media", "content"] as const).every(
        (part) => earlier[part] === version[part],
      );
      if (earlier.fingerprint && is(earlier, "learned") && isRenamed) this.#draft.remove(earlier.fingerprint);
    }
  }

  #addLearned(listing: Listing, time: number): Version | undefined {
    const { history } = this.#draft;
    const version = listing.version(time, TRAITS.learned);
    const fingerprint = pack(version);
    if (history.candidates(listing).some((known) => (known.fingerprint ?? pack(known)) === fingerprint))
      return undefined;
    this.#add({ fingerprint });
    history.assume(listing, time, TRAITS.learned);
    this.#keepValues(listing);
    return version;
  }

  #surface(given: Listing, { status, time, live }: Verdict): void {
    const isRetold = given.notes.skipped === "same_story";
    const listing = isRetold ? given.with({}, mergedJson(given.identity.metadata, '{"same_story":true}')) : given;
    const version = listing.version(time);
    this.last = { entry: entryOf(listing, version), version };
    this.#add(this.last.entry);
    this.#draft.history.assume(listing, time);
    if (status === "new") this.added.push(listing);
    const replaced = listing.identity.values !== undefined && lastComparable(listing.hashes, live);
    if (replaced) setFact(this.#draft, valuesFact(replaced), undefined);
    this.#keepValues(listing);
  }

  /** The copy gets the record, and the original stands beside it, so that the source's own text is known next time. */
  #recordCopy(listing: Listing, original: Listing, verdict: Verdict): Status {
    const shown = this.#judge.verdict(original);
    const copy = listing.with({ copy: true });
    const { content } = listing.hashes;
    const isCopy = content === "" || verdict.live.some((known) => known.content === content && is(known, "copy"));
    if (isFresh(verdict) || (isFresh(shown) && isCopy)) {
      const time = Math.max(verdict.time, shown.time);
      this.#surface(copy, { ...verdict, time });
      if (isFresh(shown)) this.#addLearned(original, time);
      return isFresh(shown) ? shown.status : verdict.status;
    }
    // It equals an earlier version, so the caller may be marking just that. If it happens again, it is a copy.
    if (isFresh(shown)) this.#addLearned(copy, (verdict.live.at(-1) as Known).time);
    return verdict.status;
  }

  #leave(listing: Listing, { versions, time }: Verdict): void {
    const stones = versions.map((version) => tombstoneOf(version, time, TRAITS.gone));
    for (const [fingerprint, stone] of new Map(stones.map((one) => [pack(one), one]))) {
      this.#add({ fingerprint });
      this.#draft.history.add(stone);
    }
    if (listing.hashes.content) setFact(this.#draft, valuesFact(listing.hashes), undefined);
  }

  /** Ends a row that this record has paid. One that holds a later version of the item starts afresh. */
  #settle(name: string, listing: Listing, had: Verdict, claimed: boolean): void {
    const draft = this.#draft;
    const row = rowAt(draft, name);
    if (!row) return;
    if (!isSameVersion(row.kept.seen, recordOf(listing))) {
      const waiting = revive(row.kept, this.#reader.lens);
      if (!isSameItem(had.subject, waiting.version(0))) return;
      const isNewer = isFresh(had) && !claimed && !listing.notes.checked;
      const verdict = this.#judge.verdict(waiting);
      if (!isNewer && isOwed(waiting, verdict, row)) {
        const fresh = { attempts: 0, reason: "waiting", last_error: undefined } as const;
        const idempotency_key = idempotencyKeyOf(this.#reader, waiting, verdict, true);
        // Its key has just gone out with the earlier version.
        if (claimed && row.idempotency_key !== idempotency_key)
          setRow(draft, name, { ...row, ...fresh, idempotency_key });
        return;
      }
    }
    draft.setRow("pending", name, undefined);
  }

  #keepValues({ identity, hashes }: Listing): void {
    if (identity.values !== undefined) setFact(this.#draft, valuesFact(hashes), identity.values);
  }

  #add(entry: Entry): void {
    this.#draft.add(entry);
    this.wrote = true;
  }
}

/** The listings whose history a record of these touches. */
export function withCompany(listings: readonly Listing[]): readonly Listing[] {
  if (!listings.some(({ notes }) => notes.followers ?? notes.alsoRecord ?? notes.original ?? notes.story))
    return listings;
  return listings.flatMap((listing) => {
    const { followers = [], alsoRecord = [], original } = listing.notes;
    return [listing, original, firstReportOf(listing), ...followers, ...withCompany(alsoRecord)].filter(
      (one) => one !== undefined,
    );
  });
}

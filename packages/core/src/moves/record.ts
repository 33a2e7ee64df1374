import { is, pack, TRAITS, type Version } from "../identity/fingerprint.ts";
import type { Reader } from "../identity/identify.ts";
import { mergedJson } from "../identity/json.ts";
import type { Listing } from "../identity/listing.ts";
import { type Entry, entryOf, firstReportOf, recordOf } from "../identity/record.ts";
import type { Draft } from "../store/draft.ts";
import { lastComparable } from "../verdicts/changes.ts";
import type { Known } from "../verdicts/history.ts";
import { type Baseline, isFresh, type Judge, type Status, type Verdict } from "../verdicts/judge.ts";
import { isSameItem } from "../verdicts/same-item.ts";
import { memberFact, setFact, setMember, valuesFact } from "./facts.ts";
import { idempotencyKeyOf } from "./idempotency-key.ts";
import { isSameVersion, revive, rowAt, rowNames, setRow } from "./pending-row.ts";

/**
 * A batch's verdict stands until the item is recorded, which gives it a time beyond `after`. A row can outlive that,
 * as when a merge brings it back. The record of a rival, which that verdict had allowed for, must not pass for its own.
 */
export function isOwed({ hashes, notes }: Listing, verdict: Verdict, { after, rivalled }: Baseline): boolean {
  if (notes.gone) return isFresh(verdict) && (verdict.tombstone?.time ?? -1) <= after;
  const later = verdict.versions.filter((version) => version.time > after && !is(version, "learned"));
  const parts = rivalled ? (["content", "title", "id", "date", "media"] as const) : (["content", "title"] as const);
  if (later.some((version) => parts.every((part) => version[part] === hashes[part]))) return false;
  return later.length === 0 || rivalled === true || isFresh(verdict);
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
   * `claimed` is that of the verdict on which it was delivered.
   */
  record(listing: Listing, rows: (listing: Listing) => readonly string[] = rowNames, claimed?: Baseline): Status {
    // Nothing may hide behind a story that was not delivered, or has been forgotten since the check.
    const first = firstReportOf(listing);
    return first && this.#judge.verdict(first).status === "new" ? "already_seen" : this.#record(listing, rows, claimed);
  }

  #record(listing: Listing, rows: (listing: Listing) => readonly string[], claimed?: Baseline): Status {
    const verdict = this.#judge.verdict(listing);
    let { status } = verdict;
    if (status === "gone")
      this.#leave(listing, { ...verdict, time: Math.max(verdict.time, (claimed?.after ?? 0) + 1) });
    else if (listing.notes.original) status = this.#recordCopy(listing, listing.notes.original, verdict);
    else if (claimed && isOwed(listing, verdict, claimed))
      this.#surface(listing, { ...verdict, time: Math.max(verdict.time, claimed.after + 1) });
    else if (isFresh(verdict) && !claimed) this.#surface(listing, verdict);
    else this.learn(listing, verdict);
    if (listing.notes.shared && !claimed) this.learnShared(listing);
    for (const name of rows(listing)) this.#settle(name, listing, verdict, claimed !== undefined);
    for (const follower of listing.notes.followers ?? []) this.#record(follower, rows);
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
    if (lesson) this.#addLearned(listing.with({ shared: subject.shared }), (live.at(-1) as Known).time);
  }

  #addLearned(listing: Listing, time: number): void {
    const { history } = this.#draft;
    const fingerprint = pack(listing.version(time, TRAITS.learned));
    if (history.candidates(listing).some((known) => (known.fingerprint ?? pack(known)) === fingerprint)) return;
    this.#add({ fingerprint });
    history.assume(listing, time, TRAITS.learned);
    this.#keepValues(listing);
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
    // Also when it is marked without a check, as a backlog is, so that its leaving shows all the same.
    const { snapshot, gone } = this.#reader.settings;
    if ((snapshot ?? gone) && !listing.notes.copy && (listing.notes.input || !listing.notes.checked))
      setMember(this.#draft, listing);
  }

  /** The copy gets the record, and the original stands beside it, so that the source's own text is known next time. */
  #recordCopy(listing: Listing, original: Listing, verdict: Verdict): Status {
    const shown = this.#judge.verdict(original);
    const { content, title } = listing.hashes;
    // One that equals an earlier version is that version, unless it is the original with something cut out.
    const isEarlier = verdict.live.some(
      (known) =>
        known.content === content &&
        known.title === title &&
        known.hashOf &&
        !is(known, "copy") &&
        !is(known, "learned"),
    );
    const isCutOut = !!listing.identity.content && original.identity.content?.includes(listing.identity.content);
    const paysOriginal = isFresh(shown) && (!isEarlier || isCutOut);
    if (!paysOriginal && !isFresh(verdict)) return verdict.status;
    const time = Math.max(verdict.time, shown.time);
    this.#surface(listing.with({ copy: paysOriginal }), { ...verdict, time });
    if (paysOriginal) this.#addLearned(original, time);
    return paysOriginal ? shown.status : verdict.status;
  }

  #leave(listing: Listing, { versions, time }: Verdict): void {
    const own = [listing.version(0), ...versions.filter(({ source }) => source === listing.hashes.source)];
    const stones = own.map((version) => tombstoneOf(version, time, TRAITS.gone));
    for (const [fingerprint, stone] of new Map(stones.map((one) => [pack(one), one]))) {
      this.#add({ fingerprint });
      this.#draft.history.add(stone);
    }
    setFact(this.#draft, memberFact(listing), undefined);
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

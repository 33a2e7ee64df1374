import { messageOf, SeenError } from "../errors.ts";
import { is } from "../identity/fingerprint.ts";
import { checkMappedRoles } from "../identity/identify.ts";
import type { Listing } from "../identity/listing.ts";
import { metFact, setFact, setMember } from "../moves/facts.ts";
import { pendingAmong } from "../moves/queue.ts";
import { Recorder } from "../moves/record.ts";
import type { Draft } from "../store/draft.ts";
import type { Known } from "../verdicts/history.ts";
import { isFresh, type Judge, type Survey } from "../verdicts/judge.ts";
import { noiseIn } from "../verdicts/noise.ts";
import { differ } from "../verdicts/same-item.ts";
import type { Checked, PollInput } from "./checked.ts";
import { describeCollision } from "./collisions.ts";
import type { Desk } from "./desk.ts";
import { type MarkOptions, recordAll } from "./mark.ts";
import { oldestFirst, supersededIn } from "./order.ts";
import { hasPrevious, previousValues } from "./previous.ts";
import { repeatsIn, withSharedUrls } from "./shared-urls.ts";
import { describeSkips, isUnknown, skipsIn } from "./skips.ts";
import { settleReturns, turnoverOf } from "./snapshot.ts";
import { EarlierParts } from "./stream.ts";

export interface BatchOptions {
  readonly oldestFirst?: boolean | undefined;
  readonly snapshot?: boolean | undefined;
  readonly dryRun?: boolean | undefined;
  /** The call goes on to write, so what it cannot store is an error and not a warning. */
  readonly acts?: boolean | undefined;
  /** What was read, once it all has been. Absent for a question about one item, which is no poll. */
  readonly inputs?: readonly PollInput[] | undefined;
}

export interface Answer<T> {
  /** In the order to act in, and then the leavings. */
  readonly checked: readonly Checked<T>[];
  /** The same-story reports whose story is recorded already, so that they may be too. */
  readonly told: readonly Listing<T>[];
  readonly survey: Survey;
}

type Write = () => Promise<unknown>;

/** Everything given to one call or command. All that is true of a batch, and not of one item, is decided here. */
export class Batch {
  readonly #desk: Desk;
  readonly #options: BatchOptions;
  #stream: { readonly earlier: EarlierParts; readonly start: number } | undefined;
  #fresh = 0;
  #hasWarned = false;

  constructor(desk: Desk, options: BatchOptions = {}) {
    this.#desk = desk;
    this.#options = options;
  }

  /** Whether nothing can be said of the first item before the last has been read. */
  get needsWhole(): boolean {
    const { updates, sameStory, maxNew, firstPoll } = this.#desk.ledger.setup.settings;
    return (
      updates === "latest" ||
      !!sameStory ||
      (maxNew ?? firstPoll) !== undefined ||
      !!this.#options.oldestFirst ||
      this.#isSnapshot
    );
  }

  /** Records nothing as surfaced, and stores what later verdicts need. Without `isLast`, more parts may follow. */
  async check<T>(given: readonly Listing<T>[], isLast = true): Promise<Answer<T>> {
    const { ledger, stories } = this.#desk;
    const { settings } = ledger.setup;
    const { listings, streamed } = this.#admit(this.#options.oldestFirst ? oldestFirst(given) : given, isLast);
    if (settings.gone && this.#isSnapshot && !this.#options.dryRun)
      await this.#learn([() => settleReturns(this.#desk, listings)]);
    const draft = await ledger.look({ listings });
    this.#stream?.earlier.tell(draft.history, listings);
    const survey = streamed ?? { noise: noiseIn(listings, draft.history) };
    const writes: Write[] = ledger.store.needsUpgrade ? [() => ledger.store.amend(() => ({}))] : [];

    let checked = this.#judge(listings, draft, survey, writes);
    if ((settings.firstPoll ?? settings.publishedWithin) !== undefined)
      checked = await this.#skip(checked, survey, writes);
    // What an earlier check left of a list is no longer the whole of it.
    const isWholeList =
      !streamed && this.#isSnapshot && !(listings.length > 0 && listings.every(({ notes }) => notes.checked));
    if (isWholeList) checked = await this.#compareLists(checked, survey, writes);
    if (checked.some(hasPrevious)) {
      const previous = await previousValues(ledger, checked);
      checked = annotate(checked, (listing) =>
        previous.get(listing) ? listing.with({ previous: previous.get(listing) }) : undefined,
      );
    }
    const retold = stories && (await stories.sort(checked.filter(isUnknown).map(({ listing }) => listing)));
    if (retold) checked = annotate(checked, (listing) => retold.annotated.get(listing));
    if (settings.maxNew !== undefined && this.#options.inputs) await this.#refuseFlood(checked, settings.maxNew);
    if (writes.length > 0 && !this.#options.dryRun) await this.#learn(writes);
    return { checked, told: retold?.told ?? [], survey };
  }

  mark(given: readonly Listing[], isLast = true, claim?: MarkOptions["claim"]): ReturnType<typeof recordAll> {
    const { listings, streamed } = this.#admit(given, isLast);
    for (const listing of isLast ? [] : listings) this.#stream?.earlier.add(listing, undefined);
    return recordAll(this.#desk, listings, { survey: streamed, claim });
  }

  get #isSnapshot(): boolean {
    const { snapshot, gone } = this.#desk.ledger.setup.settings;
    return this.#options.inputs !== undefined && (this.#options.snapshot ?? snapshot ?? gone ?? false);
  }

  /** `streamed` is the survey of a part. It finds no noise, since an item that kept its id may be in another part. */
  #admit<T>(
    given: readonly Listing<T>[],
    isLast: boolean,
  ): { listings: readonly Listing<T>[]; streamed: Survey | undefined } {
    const { setup } = this.#desk.ledger;
    const stream = this.#stream;
    if (!stream) checkMappedRoles(given);
    if (!isLast) this.#stream ??= { earlier: new EarlierParts(), start: setup.now() };
    const repeats = given.length > 1 ? repeatsIn(given) : [];
    const collision = repeats.length > 0 && !this.#hasWarned && describeCollision(given, repeats);
    if (collision) setup.warn("key_collision", collision);
    this.#hasWarned ||= !!collision;
    const listings = withSharedUrls(given, repeats);
    if (!stream) return { listings, streamed: isLast ? undefined : {} };
    return { listings: stream.earlier.withSharedUrls(listings), streamed: { streamStart: stream.start } };
  }

  /** The verdicts that the listings would get if they were checked and marked one at a time. */
  #judge<T>(listings: readonly Listing<T>[], draft: Draft, survey: Survey, writes: Write[]): Checked<T>[] {
    const judge = draft.judge(survey);
    const { ledger } = this.#desk;
    const superseded =
      judge.policy.updates === "latest" && listings.length > 1 ? supersededIn(listings, draft.history) : undefined;
    const newlyShared = listings.filter((one) => one.notes.shared && draft.hasState && !draft.history.isShared(one));
    const teachers: Listing[] = [];
    const checked = listings.map((given): Checked<T> => {
      const verdict = judge.verdict(given);
      const listing = verdict.subject.shared && !given.notes.shared ? given.with({ shared: true }) : given;
      const { item, hashes } = listing;
      if (superseded?.has(given)) return { item, listing, status: "already_seen", standing: verdict };
      if (listings.length > 1) judge.assume(listing, verdict);
      this.#stream?.earlier.add(listing, isFresh(verdict) ? verdict.time : undefined);
      const { status, live, lesson } = verdict;
      if (status !== "already_seen") return { item, listing, status, standing: verdict };
      const isStored = live.some(({ fingerprint }) => fingerprint);
      // What it teaches could hide a fresh listing of its item, should that fail.
      const isRival = (version: Known): unknown =>
        version.listing && !is(version, "learned") && !differ(version.id, hashes.id);
      if (lesson && isStored && !draft.history.candidates(listing).some(isRival)) teachers.push(listing);
      const through = live.find(
        (version) => version.listing && (!isStored || (version.content && version.content === hashes.content)),
      );
      return { item, listing, status, standing: verdict, repeatOf: through?.listing };
    });
    const learn = (
      all: readonly Listing[],
      lesson: (recorder: Recorder, listing: Listing, judge: Judge) => void,
    ): void => {
      for (const chunk of ledger.chunks(all)) {
        const decide = (current: Draft): void => {
          const again = current.judge(survey);
          const recorder = new Recorder(current, again, ledger.setup);
          for (const listing of chunk) lesson(recorder, listing, again);
        };
        writes.push(() => ledger.update({ listings: chunk }, decide));
      }
    };
    const onePerUrl = new Map(newlyShared.map((one) => [one.hashes.key + one.hashes.source, one]));
    learn([...onePerUrl.values()], (recorder, listing) => recorder.learnShared(listing));
    learn(teachers, (recorder, listing, again) => recorder.learn(listing, again.verdict(listing)));
    return checked;
  }

  async #skip<T>(checked: Checked<T>[], survey: Survey, writes: Write[]): Promise<Checked<T>[]> {
    const { ledger } = this.#desk;
    const { inputs, oldestFirst = false } = this.#options;
    const { reasons, met } = await skipsIn(ledger, checked, inputs && { inputs, isOldestFirst: oldestFirst });
    // A later version of a skipped item, in the same batch, is no update of anything that was delivered.
    for (const { listing, status, standing } of reasons.size > 0 ? checked : []) {
      const [reason, ...more] = standing.versions.map((version) => version.listing && reasons.get(version.listing));
      if (status === "updated" && reason && more.every(Boolean)) reasons.set(listing, reason);
    }
    const result = annotate(checked, (listing) =>
      reasons.has(listing) ? listing.with({ skipped: reasons.get(listing) }) : undefined,
    );
    const skipped = result.filter(({ status }) => status === "skipped").map(({ listing }) => listing);
    if (skipped.length > 0) {
      ledger.setup.warn("items_skipped", describeSkips(reasons.values()));
      writes.push(() => recordAll({ ledger, stories: undefined }, skipped, { survey }));
    }
    // After the records, or a crash in between would let the whole back catalogue through.
    if (met.length > 0)
      writes.push(() => ledger.update({}, (draft) => met.map((source) => setFact(draft, metFact(source), "true"))));
    return result;
  }

  async #compareLists<T>(checked: Checked<T>[], survey: Survey, writes: Write[]): Promise<Checked<T>[]> {
    const { ledger } = this.#desk;
    const { left, joined, dropped } = await turnoverOf(ledger, checked, this.#options.inputs ?? [], survey);
    for (const chunk of ledger.chunks(joined))
      writes.push(() => ledger.update({}, (draft) => chunk.map((one) => setMember(draft, one))));
    for (const chunk of ledger.chunks(dropped))
      writes.push(() => ledger.update({}, (draft) => chunk.map((name) => setFact(draft, name, undefined))));
    if (ledger.setup.settings.gone) return [...checked, ...left];
    if (left.length > 0)
      writes.push(() =>
        recordAll(
          this.#desk,
          left.map(({ listing }) => listing),
          { survey },
        ),
      );
    return checked;
  }

  /** Those that are pending have been let through before. */
  async #refuseFlood(checked: readonly Checked[], maxNew: number): Promise<void> {
    const { ledger } = this.#desk;
    const fresh = checked.filter(isFresh).map(({ listing }) => listing);
    this.#fresh += fresh.length;
    if (this.#fresh > maxNew) this.#fresh -= (await pendingAmong(ledger, fresh)).size;
    if (this.#fresh <= maxNew) return;
    throw new SeenError(
      "too_many_new",
      `${this.#fresh} items are new or updated for "${ledger.setup.name}", more than the ${maxNew} allowed, so none was acted on. ` +
        "Check the source and the state; then raise `maxNew`, or skip them with `markSurfaced`.",
    );
  }

  /** The answer stands without these, so a store that cannot be written does not take it away. */
  async #learn(writes: readonly Write[]): Promise<void> {
    try {
      for (const write of writes) await write();
    } catch (error) {
      if (this.#options.acts) throw error;
      const cost = "so a later edit or return of these items may not show";
      this.#desk.ledger.setup.warn(
        "upkeep_failed",
        `What this check learned cannot be stored, ${cost}: ${messageOf(error)}`,
      );
    }
  }
}

/** Replaces some listings by ones with more notes. One that is to be skipped gets the status that says so. */
function annotate<T>(checked: Checked<T>[], better: (listing: Listing<T>) => Listing<T> | undefined): Checked<T>[] {
  return checked.map((one) => {
    const listing = isFresh(one) ? better(one.listing) : undefined;
    if (!listing) return one;
    const { skipped } = listing.notes;
    return { ...one, listing, status: !skipped ? one.status : skipped === "same_story" ? skipped : "skipped" };
  });
}

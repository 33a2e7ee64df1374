import { messageOf, SeenError } from "../errors.ts";
import { checkMappedRoles } from "../identity/identify.ts";
import type { Listing } from "../identity/listing.ts";
import { pendingAmong } from "../moves/queue.ts";
import { isFresh, type Survey } from "../verdicts/judge.ts";
import { annotate, type Checked, type PollInput, type Write } from "./checked.ts";
import { describeCollision } from "./collisions.ts";
import type { Desk } from "./desk.ts";
import { judgeAll } from "./judge-all.ts";
import { lookalikeWarnings } from "./lookalikes.ts";
import { type MarkOptions, recordAll } from "./mark.ts";
import { oldestFirst } from "./order.ts";
import { hasPrevious, withPrevious } from "./previous.ts";
import { repeatsIn, withSharedUrls } from "./shared-urls.ts";
import { isUnknown, withSkips } from "./skips.ts";
import { leavingsOf, settleReturns } from "./snapshot.ts";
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
    const { inputs, dryRun, oldestFirst: isOldestFirst = false } = this.#options;
    const { listings, streamed } = this.#admit(isOldestFirst ? oldestFirst(given) : given, isLast);
    if (settings.gone && this.#isSnapshot && !dryRun) await this.#learn([() => settleReturns(this.#desk, listings)]);
    const draft = await ledger.look({ listings });
    this.#stream?.earlier.tell(draft.history, listings);
    const survey = streamed ?? {};
    const judged = judgeAll(ledger, listings, draft, survey, this.#stream?.earlier);
    for (const warning of lookalikeWarnings(judged.checked, draft.history)) ledger.setup.warn(...warning);
    const { writes } = judged;
    if (ledger.store.needsUpgrade) writes.unshift(() => ledger.store.amend(() => ({})));

    let { checked } = judged;
    if ((settings.firstPoll ?? settings.publishedWithin) !== undefined)
      checked = await withSkips(ledger, checked, survey, writes, inputs && { inputs, isOldestFirst });
    // What an earlier check left of a list is no longer the whole of it.
    const isWholeList =
      !streamed && this.#isSnapshot && !(listings.length > 0 && listings.every(({ notes }) => notes.checked));
    if (isWholeList) checked = [...checked, ...(await leavingsOf(this.#desk, checked, inputs ?? [], survey, writes))];
    if (checked.some(hasPrevious)) checked = await withPrevious(ledger, checked);
    const retold = stories && (await stories.sort(checked.filter(isUnknown).map(({ listing }) => listing)));
    if (retold) checked = annotate(checked, (listing) => retold.annotated.get(listing));
    if (settings.maxNew !== undefined && inputs) await this.#refuseFlood(checked, settings.maxNew);
    if (writes.length > 0 && !dryRun) await this.#learn(writes);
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

  /** `streamed` is the survey of a part. */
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

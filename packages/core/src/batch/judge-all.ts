import { is } from "../identity/fingerprint.ts";
import type { Listing } from "../identity/listing.ts";
import { Recorder } from "../moves/record.ts";
import type { Draft } from "../store/draft.ts";
import type { Ledger } from "../store/ledger.ts";
import type { Known } from "../verdicts/history.ts";
import { isFresh, type Judge, type Survey } from "../verdicts/judge.ts";
import { differ } from "../verdicts/same-item.ts";
import type { Checked, Write } from "./checked.ts";
import { supersededIn } from "./order.ts";
import type { EarlierParts } from "./stream.ts";

/** The verdicts that the listings would get if they were checked and marked one at a time, and what they teach. */
export function judgeAll<T>(
  ledger: Ledger,
  listings: readonly Listing<T>[],
  draft: Draft,
  survey: Survey,
  earlier: EarlierParts | undefined,
): { checked: Checked<T>[]; writes: Write[] } {
  const judge = draft.judge(survey);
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
    earlier?.add(listing, isFresh(verdict) ? verdict.time : undefined);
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
  const onePerUrl = new Map(newlyShared.map((one) => [one.hashes.key + one.hashes.source, one]));
  const writes = [
    ...lessons(ledger, survey, [...onePerUrl.values()], (recorder, listing) => recorder.learnShared(listing)),
    ...lessons(ledger, survey, teachers, (recorder, listing, again) => recorder.learn(listing, again.verdict(listing))),
  ];
  return { checked, writes };
}

/** Each is judged again where it is written, as the store may have changed since the check. */
function lessons(
  ledger: Ledger,
  survey: Survey,
  listings: readonly Listing[],
  learn: (recorder: Recorder, listing: Listing, judge: Judge) => void,
): Write[] {
  return Array.from(ledger.chunks(listings), (chunk) => {
    const decide = (draft: Draft): void => {
      const judge = draft.judge(survey);
      const recorder = new Recorder(draft, judge, ledger.setup);
      for (const listing of chunk) learn(recorder, listing, judge);
    };
    return () => ledger.update({ listings: chunk }, decide);
  });
}

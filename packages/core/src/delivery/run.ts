import { type Answer, Batch } from "../batch/batch.ts";
import type { ConsumerState } from "../batch/consumer-state.ts";
import { SeenError } from "../errors.ts";
import type { Listing } from "../identity/listing.ts";
import type { Owed } from "../outbox/queue.ts";
import { parseRows } from "../outbox/read.ts";
import { isResting } from "../outbox/rest.ts";
import { RANKS } from "../rows/head.ts";
import type { Draft } from "../store/draft.ts";
import { isPending } from "../verdicts/history.ts";
import { Backlog } from "./backlog.ts";
import { type Claimed, type Held, type Holder, take } from "./held.ts";
import { type Listed, takeIn } from "./intake.ts";
import { Leases } from "./leases.ts";
import { Lines } from "./lines.ts";
import { type OnOutcome, Outcomes } from "./outcomes.ts";
import { owedFor } from "./own.ts";
import { type Grouping, Schedule } from "./schedule.ts";
import { Scope } from "./scope.ts";
import { type Fate, Session, type SessionOptions } from "./session.ts";
import { claimantOf, type RunOptions } from "./terms.ts";

/** A call that acts, once its fresh items are safe in the outbox. */
export interface Run<T> {
  readonly terms: RunOptions;
  readonly scope: Scope;
  readonly session: Session<T>;
  readonly schedule: Schedule<T>;
  readonly outcomes: Outcomes<T>;
  readonly onFate: SessionOptions<T>["onFate"];
  /** Claimed in the update that queued them. */
  readonly opening: readonly Held<T>[];
  /** Set if the outbox was too full for some of the fresh items. */
  readonly refusal: SeenError | undefined;
}

export interface Manner {
  readonly grouping: Grouping;
  readonly isDigest: boolean;
  /** How many items can start at once. They are claimed as they are queued, if that is their turn. */
  readonly startsWith?: number;
}

/** Judges the poll. This is the only time that a call which acts does. */
export function checkForRun<T>(
  state: ConsumerState,
  listings: readonly Listing<T>[],
  terms: RunOptions,
): Promise<Answer<T>> {
  const refuse = (problem: string): never => {
    throw new SeenError("invalid_settings", problem);
  };
  if (terms.queue === false && terms.maxAttempts !== undefined)
    refuse("`maxAttempts` needs the queue, or what it gives up would be out of sight.");
  if (terms.queue === false && !terms.inputs) refuse("Nothing is pending under `queue: false`, so pass the items.");
  return new Batch(state, { ...terms, acts: true }).check(listings);
}

export const hasBacklog = ({ backlog }: Answer<unknown>): boolean =>
  backlog?.rows.some(({ rank }) => rank.startsWith(RANKS.offered)) === true;

/** The first of a list's fresh items, for as long as nothing else could have to go before them. */
function claimFirst<T>(draft: Draft, listed: readonly Listed<T>[], count: number, holder: Holder): Claimed<T>[] {
  const claims: Claimed<T>[] = [];
  for (const { owed, verdict } of listed) {
    const isAlone = verdict.all.every((version) => version.fingerprint && !isPending(version));
    if (claims.length >= count || !isAlone || verdict.claims.length > 0) break;
    if (owed?.row) claims.push(take(draft, owed, holder) as Claimed<T>);
  }
  return claims;
}

export async function startRun<T>(
  state: ConsumerState,
  answer: Answer<T>,
  terms: RunOptions,
  { grouping, isDigest, startsWith = 0 }: Manner,
  onOutcome: OnOutcome<T>,
): Promise<Run<T>> {
  const { ledger } = state;
  const scope = new Scope(answer.checked, terms);
  const holder = {
    ...claimantOf(state, terms, scope.isGuard || terms.queue === false),
    recordFirst: terms.delivery === "at-most-once",
  };
  const isListOrder = !state.stories && !((terms.oldestFirst || terms.stopOnFailure) && hasBacklog(answer));
  const listed: Listed<T>[] = [];
  let opening: Claimed<T>[] = [];
  const refusal = await takeIn(state, answer, terms, {
    onListed: (one) => listed.push(one),
    alongside(draft, all) {
      opening = claimFirst(draft, all, isListOrder ? startsWith : 0, holder);
    },
  });

  const [lines, outcomes] = [new Lines(), new Outcomes(answer, onOutcome)];
  const known = parseRows(answer.backlog?.rows ?? []);
  const own = await owedFor(ledger, listed, {
    scope,
    lines,
    known,
    onSettled: (one) => outcomes.noteOwn(one, "already_seen"),
  });
  const reports = new Map(state.stories ? own.map((owed) => [owed.listing.hashes, owed]) : []);
  const onTold = (owed: Owed<T>): void => outcomes.note(owed, "same_story");
  const backlog = new Backlog(state, {
    terms,
    scope,
    lines,
    own,
    claimed: opening.length,
    first: answer.backlog,
    patience: holder,
    onTold,
  });
  const onFate = (owed: Owed<T>, fate: Fate, error?: unknown): void => {
    if (fate === "done" || fate === "already_seen" || fate === "skipped") backlog.drop(owed);
    if (fate !== "unstarted") outcomes.note(owed, fate, error);
    if (fate !== "done") return;
    for (const listing of (owed.listing.notes.followers ?? []) as Listing<T>[])
      onTold({ ...owed, listing, own: reports.get(listing.hashes)?.own });
  };
  const schedule: Schedule<T> = new Schedule(backlog.pages(), lines, grouping, {
    isResting: (head) => isResting(head, ledger.setup.now(), holder),
    onResting(owed) {
      onFate(owed as Owed<T>, "deferred");
      if (terms.stopOnFailure) schedule.close();
    },
  });
  const leases = new Leases<T>(ledger, holder, terms.interrupt);
  const session = new Session(state, leases, { terms, schedule, isDigest, onFate });
  return {
    terms,
    scope,
    session,
    schedule,
    outcomes,
    onFate,
    refusal,
    opening: opening.map((claimed) => session.hold([claimed])),
  };
}

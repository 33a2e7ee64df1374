import { type Answer, Batch } from "../batch/batch.ts";
import type { Desk } from "../batch/desk.ts";
import { parseDuration } from "../duration.ts";
import { SeenError } from "../errors.ts";
import type { Listing } from "../identity/listing.ts";
import { Agenda } from "./agenda.ts";
import { Backlog } from "./backlog.ts";
import { type Queued, takeIn } from "./intake.ts";
import { type OnOutcome, Outcomes } from "./outcomes.ts";
import { Session } from "./session.ts";
import { type RunOptions, termsOf } from "./terms.ts";

/** What `process`, `claim` and `filter` all begin with: a session over a batch's fresh items and the backlog. */
export class Plan<T> {
  readonly session: Session<T>;
  readonly agenda: Agenda<T>;
  readonly outcomes: Outcomes<T>;
  readonly terms: RunOptions;
  readonly limit: number;
  readonly refusal: SeenError | undefined;

  /** Checks the batch, and stores its fresh items before anything acts on the first. */
  static async make<T>(
    desk: Desk,
    listings: readonly Listing<T>[],
    options: RunOptions,
    onOutcome: OnOutcome<T>,
    oneByOne = false,
  ) {
    const terms = termsOf(desk, options);
    if (terms.queue === false && terms.maxAttempts !== undefined) {
      throw new SeenError(
        "invalid_settings",
        "`maxAttempts` needs the queue, or what it gives up would be out of sight.",
      );
    }
    const answer = await new Batch(desk, { ...terms, acts: true }).check(listings);
    return new Plan(desk, answer, await takeIn(desk, answer, terms), terms, onOutcome, oneByOne);
  }

  constructor(
    desk: Desk,
    answer: Answer<T>,
    queued: Queued<T>,
    terms: RunOptions,
    onOutcome: OnOutcome<T>,
    oneByOne = false,
  ) {
    const {
      limit = Number.POSITIVE_INFINITY,
      dryRun = false,
      oldestFirst = false,
      stopOnFailure: strict = false,
    } = terms;
    const limited = Number.isFinite(limit);
    const hasOthers = queued.total > queued.owed.filter(({ name }) => name !== undefined).length;
    const drains = (terms.queue ?? !terms.lone) && (hasOthers || (strict && queued.total > 0));
    const backlog = new Backlog(desk, queued.owed, { drains, limited, oldestFirst, strict, dryRun });
    this.terms = terms;
    this.limit = limit;
    this.refusal = queued.refusal;
    this.outcomes = new Outcomes(answer, onOutcome);
    this.agenda = new Agenda(backlog.pages(), oneByOne);
    this.session = new Session(desk, {
      agenda: this.agenda,
      length: parseDuration(terms.lease ?? "60s"),
      recordFirst: terms.delivery === "at-most-once",
      maxAttempts: terms.maxAttempts ?? Number.POSITIVE_INFINITY,
      mayScatter: !limited && !oldestFirst && !strict,
      strict,
      dryRun,
      onFate: (owed, fate, error) => {
        if (fate === "done" || fate === "already_seen") backlog.paid(owed);
        if (fate !== "unstarted") this.outcomes.note(owed, fate, error);
      },
    });
  }
}

import { type Answer, Batch } from "../batch/batch.ts";
import type { Checked, PollInput } from "../batch/checked.ts";
import type { Desk } from "../batch/desk.ts";
import { recordAll } from "../batch/mark.ts";
import { parseDuration } from "../duration.ts";
import { SeenError } from "../errors.ts";
import type { Listing } from "../identity/listing.ts";
import { leaseOn } from "../moves/lease.ts";
import { enqueue, type Owed, unqueued } from "../moves/queue.ts";
import type { Options } from "../options.ts";
import { mergeSettings } from "../settings.ts";
import { isFresh } from "../verdicts/judge.ts";
import { Agenda } from "./agenda.ts";
import { Backlog } from "./backlog.ts";
import { type Fate, Session } from "./session.ts";

const MAX_PENDING = 1_000_000;

/** What an interface knows about a call, beyond the user's options. */
export interface Poll {
  /** What was read. Absent if nothing was, as when only the pending items are wanted. */
  readonly inputs?: readonly PollInput[] | undefined;
  /** One item, given as such. Its handler may be ignoring its argument, so it is handed no other. */
  readonly lone?: boolean | undefined;
  readonly dryRun?: boolean | undefined;
}

export type RunOptions = Options<"process"> & Poll;

/** What became of a listing, in the end. `interrupted` and `failed` come with an error. */
export type Outcome = Exclude<Fate, "unstarted"> | "deferred" | "same_story" | "skipped";
export type OnOutcome<T> = (listing: Listing<T>, outcome: Outcome, error?: unknown, wasPending?: boolean) => void;

/** The fresh items of a batch, once they are safe. */
export interface Queued<T> {
  readonly owed: Owed<T>[];
  /** How many of them were not pending before. */
  readonly added: number;
  /** How many items are pending now. */
  readonly total: number;
  /** Set if the queue is full. Those that it refused are not among `owed`. */
  readonly refusal?: SeenError | undefined;
}

/** Stores a batch's fresh items as pending. With `refreshOnly`, only those that are pending already. */
export async function queue<T>(
  { ledger }: Desk,
  { checked, survey }: Answer<T>,
  options: RunOptions,
  refreshOnly = false,
): Promise<Queued<T>> {
  const fresh = checked.filter(isFresh);
  const before = options.queue === false ? 0 : (await ledger.store.raw.totals()).pending;
  if (options.queue === false || (refreshOnly && before === 0)) {
    const owed = fresh.map((one) => unqueued(ledger, one));
    if (owed.length <= (options.limit ?? owed.length)) return { owed, added: 0, total: 0 };
    const draft = await ledger.look({ leases: owed.map(({ leases }) => leases[0] as string) });
    const attemptsAt = (at: number): number | undefined => leaseOn(draft, owed[at]?.leases[0] as string)?.attempts;
    return { owed: fresh.map((one, at) => unqueued(ledger, one, attemptsAt(at))), added: 0, total: 0 };
  }
  const room = refreshOnly ? 0 : MAX_PENDING - before;
  const { owed, added } = await enqueue(ledger, fresh, { survey, room, dryRun: options.dryRun });
  const stored = refreshOnly || added < room ? owed : owed.filter(({ name }) => name !== undefined);
  const message =
    `${MAX_PENDING} items are pending for "${ledger.setup.name}", which is the limit, so ${owed.length - stored.length} ` +
    "new ones were refused. They stay new while their source lists them. See `pending` for why so many wait.";
  const refusal = stored.length < owed.length ? new SeenError("limit_exceeded", message) : undefined;
  return { owed: stored, added, total: before + added, refusal };
}

/** Said before any is acted on, since a run that dies says nothing more. */
export function warnOfPartial({ ledger }: Desk, owed: readonly Owed<unknown>[]): void {
  const partial = owed.filter(({ name, row }) => name !== undefined && row.kept.item === undefined);
  if (!partial[0]) return;
  const what = `${partial.length} items, such as ${partial[0].listing.identity.key}, are over 1 MiB or hold what JSON would change, such as a Date or a class`;
  ledger.setup.warn(
    "identity_only",
    `${what}. Any that is not delivered now comes only when a run lists it again, so pass plain data.`,
  );
}

/** A call's options over the consumer's settings. */
export const termsOf = ({ ledger }: Desk, options: RunOptions): RunOptions =>
  mergeSettings(ledger.setup.settings, options);

/** What `process`, `claim` and `filter` all begin with: a session over a batch's fresh items and the backlog. */
export class Plan<T> {
  readonly session: Session<T>;
  readonly agenda: Agenda<T>;
  readonly terms: RunOptions;
  readonly limit: number;
  readonly refusal: SeenError | undefined;
  readonly #checked: readonly Checked<T>[];
  readonly #onOutcome: OnOutcome<T>;
  /** Of this call's own items, by their hashes, which every copy of a listing shares. */
  readonly #fates = new Map<object, { readonly fate: Outcome; readonly error?: unknown }>();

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
    const queued = await queue(desk, answer, terms);
    warnOfPartial(desk, queued.owed);
    if (answer.told.length > 0 && !terms.dryRun) await recordAll(desk, answer.told, answer);
    return new Plan(desk, answer, queued, terms, onOutcome, oneByOne);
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
    this.#checked = answer.checked;
    this.#onOutcome = onOutcome;
    this.agenda = new Agenda(backlog.pages(), oneByOne);
    for (const { hashes } of answer.told) this.#fates.set(hashes, { fate: "same_story" });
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
        if (fate !== "unstarted") this.note(owed, fate, error);
      },
    });
  }

  /** A pending item's outcome is passed on at once, so that a long backlog takes no memory. */
  note({ listing, own }: Pick<Owed<T>, "listing" | "own">, fate: Outcome, error?: unknown): void {
    if (own && !this.#fates.has(listing.hashes)) this.#fates.set(listing.hashes, { fate, error });
    else if (fate !== "busy" && fate !== "already_seen") this.#onOutcome(listing, fate, error, true);
    if (fate !== "done") return;
    for (const follower of (listing.notes.followers ?? []) as Listing<T>[]) {
      if (own) this.#fates.set(follower.hashes, { fate: "same_story" });
      else this.#onOutcome(follower, "same_story");
    }
  }

  refusalOf({ hashes }: Listing<T>): "given_up" | "busy" | undefined {
    const fate = this.#fates.get(hashes)?.fate;
    return fate === "given_up" || fate === "busy" ? fate : undefined;
  }

  /** Gives the outcome of each listing of the batch, in order. */
  report(): void {
    for (const { listing, status, repeatOf } of this.#checked) {
      const { fate = "deferred", error } = this.#fates.get((repeatOf ?? listing).hashes) ?? {};
      // A repeat is known only if what it repeats was delivered.
      if (repeatOf)
        this.#onOutcome(
          listing,
          fate === "done" || fate === "already_seen" ? "already_seen" : fate === "busy" ? fate : "deferred",
        );
      else this.#onOutcome(listing, status === "already_seen" || status === "skipped" ? status : fate, error);
    }
  }
}

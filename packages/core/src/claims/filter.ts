import { type Answer, Batch } from "../batch/batch.ts";
import type { Checked } from "../batch/checked.ts";
import type { Desk } from "../batch/desk.ts";
import { recordAll } from "../batch/mark.ts";
import { gathered, type Parts } from "../batch/stream.ts";
import type { Listing } from "../identity/listing.ts";
import { isFresh } from "../verdicts/judge.ts";
import { ownInTurn } from "./backlog.ts";
import { queueFresh, refreshPending, takeIn } from "./intake.ts";
import { Plan } from "./plan.ts";
import type { Held } from "./session.ts";
import { type RunOptions, termsOf } from "./terms.ts";

export interface FilterOptions extends RunOptions {
  /** Records the items once `emit` has had them, queues those that are deferred, and offers the pending ones. */
  readonly mark?: boolean | undefined;
  /** Calls `emit` once, however long the input. */
  readonly whole?: boolean | undefined;
}

export interface Filtered<T> {
  readonly listing: Listing<T>;
  readonly status: Checked["status"];
  /** Fresh, and beyond the limit. */
  readonly deferred?: boolean;
  /** Set, beside `deferred`, if a later run will not simply take it. */
  readonly refusal?: "given_up" | "busy" | undefined;
}

const NOTHING: Answer<never> = { checked: [], told: [], survey: {} };
const DRAIN_SIZE = 1000;

/** Gives a batch's verdicts to `emit`, in one part unless it is too long to hold. It claims none of its own items. */
export async function filterAll<T>(
  desk: Desk,
  parts: Parts<T>,
  options: FilterOptions,
  emit: (filtered: readonly Filtered<T>[]) => unknown,
): Promise<void> {
  const { mark = false, whole = false } = options;
  const terms = termsOf(desk, options);
  const batch = new Batch(desk, { ...terms, acts: mark });
  let allowed = terms.limit ?? Number.POSITIVE_INFINITY;
  let refusal: unknown;
  for await (const { listings, isLast } of gathered(parts, whole || batch.needsWhole)) {
    const answer = await batch.check(listings, isLast);
    const fresh = answer.checked.filter(isFresh);
    // Printing most items is no reason to store them, unless they have to be ordered among the pending ones.
    const hasBacklog =
      terms.queue !== false && (fresh.length > 0 || mark) && (await desk.ledger.store.raw.totals()).pending > 0;
    const limited = { ...terms, limit: Number.isFinite(allowed) ? allowed : undefined, lone: options.lone || !isLast };
    if (mark && hasBacklog && isLast) return drain(desk, answer, limited, whole, emit);

    const isOrdered = hasBacklog || fresh.length > allowed;
    const due = isOrdered ? await inTurn(desk, answer, limited) : fresh.map(({ listing }) => listing);
    const taken = new Set(due.slice(0, allowed).map(({ hashes }) => hashes));
    allowed -= taken.size;
    const isDeferred = (one: Checked<T>): boolean => isFresh(one) && !taken.has(one.listing.hashes);
    const printed = fresh.filter((one) => !isDeferred(one)).map(({ listing }) => listing);
    if (mark && printed.length < fresh.length)
      refusal ??= (await queueFresh(desk, { ...answer, checked: fresh.filter(isDeferred) }, terms)).refusal;
    // Without `mark`, the reports of stories that were told earlier reach the store inside any printed item.
    const carrier = !mark && answer.told.length > 0 && printed.find(({ item }) => typeof item !== "string");
    await emit(
      answer.checked.map((one) => {
        if (one.listing === carrier) return { ...one, listing: carrier.with({ alsoRecord: answer.told }) };
        return isDeferred(one) ? { ...one, deferred: true } : one;
      }),
    );
    if (mark && printed.length + answer.told.length > 0)
      await recordAll(desk, [...printed, ...answer.told], { survey: { streamStart: answer.survey.streamStart } });
  }
  if (refusal) throw refusal;
}

/** The fresh listings in the order that a run under a limit would take them. */
async function inTurn<T>(desk: Desk, answer: Answer<T>, terms: RunOptions): Promise<Listing<T>[]> {
  const owed = await refreshPending(desk, answer, terms);
  return ownInTurn(owed, { limited: true, strict: terms.stopOnFailure ?? false })
    .flat()
    .map(({ listing }) => listing);
}

/** The last part of a `filter` that marks, when items are pending: it is a run like any other, whose action is to emit. */
async function drain<T>(
  desk: Desk,
  answer: Answer<T>,
  terms: RunOptions,
  whole: boolean,
  emit: (filtered: Filtered<T>[]) => unknown,
) {
  const queued = await takeIn(desk, answer, terms);
  const plan = new Plan(desk, NOTHING, queued, { ...terms, delivery: "at-least-once" }, () => {});
  const { session } = plan;
  const size = whole ? Number.POSITIVE_INFINITY : Math.max(DRAIN_SIZE, queued.owed.length);
  const deliver = async (held: readonly Held<T>[], rest: readonly Filtered<T>[]): Promise<void> => {
    try {
      await session.during(held, () => emit([...held.map(({ listing, status }) => ({ listing, status })), ...rest]));
    } catch (error) {
      await session.turn(held.map((one) => ({ held: one, how: "interrupted", error })));
      throw error;
    }
    await session.turn(held.map((one) => ({ held: one, how: "done" })));
  };
  const taken = new Set<object>();
  for (let allowed = plan.limit; ; ) {
    const held = await session.turn([], Math.min(size, allowed));
    allowed -= held.length;
    for (const { listing, owed } of held) if (owed.own) taken.add(listing.hashes);
    const isLast = held.length < size || allowed === 0;
    const rest = isLast ? answer.checked.filter(({ listing }) => !taken.has(listing.hashes)) : [];
    await deliver(
      held,
      rest.map((one) => ({ ...one, deferred: isFresh(one), refusal: plan.outcomes.refusalOf(one.listing) })),
    );
    if (isLast) break;
  }
  await session.upkeep();
  if (plan.refusal) throw plan.refusal;
}

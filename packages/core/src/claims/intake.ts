import type { Answer } from "../batch/batch.ts";
import type { Desk } from "../batch/desk.ts";
import { recordAll } from "../batch/mark.ts";
import { SeenError } from "../errors.ts";
import { leaseOn } from "../moves/lease.ts";
import { enqueue, type Owed, type Shown, unqueued } from "../moves/queue.ts";
import type { Ledger } from "../store/ledger.ts";
import { isFresh } from "../verdicts/judge.ts";
import type { RunOptions } from "./terms.ts";

const MAX_PENDING = 1_000_000;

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

/** Makes a checked batch safe before anything acts: its fresh items pending, and the reports of told stories recorded. */
export async function takeIn<T>(desk: Desk, answer: Answer<T>, terms: RunOptions): Promise<Queued<T>> {
  const queued = await queueFresh(desk, answer, terms);
  warnOfPartial(desk.ledger, queued.owed);
  if (answer.told.length > 0 && !terms.dryRun) await recordAll(desk, answer.told, answer);
  return queued;
}

export async function queueFresh<T>({ ledger }: Desk, answer: Answer<T>, terms: RunOptions): Promise<Queued<T>> {
  const fresh = answer.checked.filter(isFresh);
  if (terms.queue === false) return { owed: await withoutQueue(ledger, fresh, terms.limit), added: 0, total: 0 };
  const before = (await ledger.store.raw.totals()).pending;
  const room = MAX_PENDING - before;
  const { owed, added } = await enqueue(ledger, fresh, { room, dryRun: terms.dryRun });
  const stored = added < room ? owed : owed.filter(({ name }) => name !== undefined);
  const message =
    `${MAX_PENDING} items are pending for "${ledger.setup.name}", which is the limit, so ${owed.length - stored.length} ` +
    "new ones were refused. They stay new while their source lists them. See `pending` for why so many wait.";
  const refusal = stored.length < owed.length ? new SeenError("limit_exceeded", message) : undefined;
  return { owed: stored, added, total: before + added, refusal };
}

/** The fresh items with their attempts so far. It brings those that are pending up to date, and queues no other. */
export async function refreshPending<T>({ ledger }: Desk, answer: Answer<T>, terms: RunOptions): Promise<Owed<T>[]> {
  const fresh = answer.checked.filter(isFresh);
  if (terms.queue === false || (await ledger.store.raw.totals()).pending === 0)
    return withoutQueue(ledger, fresh, terms.limit);
  return (await enqueue(ledger, fresh, { room: 0, dryRun: terms.dryRun })).owed;
}

/** Leases then count the attempts, which matter only when a limit leaves some items out. */
async function withoutQueue<T>(ledger: Ledger, fresh: readonly Shown<T>[], limit = fresh.length): Promise<Owed<T>[]> {
  const owed = fresh.map((one) => unqueued(ledger, one));
  if (owed.length <= limit) return owed;
  const counters = owed.map(({ leases }) => leases[0] as string);
  const draft = await ledger.look({ leases: counters });
  return fresh.map((one, at) => unqueued(ledger, one, leaseOn(draft, counters[at] as string)?.attempts));
}

/** Said before any is acted on, since a run that dies says nothing more. */
function warnOfPartial(ledger: Ledger, owed: readonly Owed<unknown>[]): void {
  const partial = owed.filter(({ name, row }) => name !== undefined && row.kept.item === undefined);
  if (!partial[0]) return;
  const what = `${partial.length} items, such as ${partial[0].listing.identity.key}, are over 1 MiB or hold what JSON would change, such as a Date or a class`;
  ledger.setup.warn(
    "identity_only",
    `${what}. Any that is not delivered now comes only when a run lists it again, so pass plain data.`,
  );
}

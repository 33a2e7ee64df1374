import { setTimeout as sleep } from "node:timers/promises";
import type { Desk } from "../batch/desk.ts";
import { parseExact } from "../identity/json.ts";
import type { Listing } from "../identity/listing.ts";
import type { SeenRecord } from "../identity/record.ts";
import { unqueued } from "../moves/queue.ts";
import type { Job } from "./job.ts";
import type { Outcome } from "./outcomes.ts";
import { Plan } from "./plan.ts";
import { processPlan } from "./process.ts";
import { type ProcessTerms, termsOf } from "./terms.ts";

/** On a repeat, the first call's result as JSON gave it back; undefined once its record is pruned. */
export type OnceResult<Value> =
  { readonly value: Value; readonly repeated: false } | { readonly value: Value | undefined; readonly repeated: true };

const FIRST_WAIT = 4;
const LONGEST_WAIT = 250;

async function storedResult({ ledger }: Desk, fingerprints: readonly string[]): Promise<unknown> {
  let last: SeenRecord | undefined;
  for await (const page of ledger.store.raw.records(fingerprints)) {
    for (const { record } of page) {
      const parsed = parseExact<SeenRecord>(record);
      if (!last || String(parsed.seen_at) > String(last.seen_at)) last = parsed;
    }
  }
  return (last?.metadata as { result?: unknown } | undefined)?.result;
}

/** Guards one event. It queues nothing, as the event's sender retries, and it waits for another holder. */
export async function once<Value>(
  desk: Desk,
  listing: Listing,
  act: (job: Job<unknown>) => Value | Promise<Value>,
  options: ProcessTerms,
): Promise<OnceResult<Value>> {
  const { ledger } = desk;
  const terms = { ...termsOf(desk, options), queue: false, maxAttempts: undefined, delay: undefined };
  let value: Value | undefined;
  const handler = async (job: Job<unknown>): Promise<void> => {
    value = await act(job);
    if (value !== undefined) job.record({ result: value });
  };
  for (let wait = FIRST_WAIT; ; wait = Math.min(2 * wait, LONGEST_WAIT)) {
    terms.signal?.throwIfAborted();
    const standing = (await ledger.look({ listings: [listing] })).judge().verdict(listing);
    if (standing.status === "already_seen") {
      const fingerprints = standing.live.flatMap(({ fingerprint }) => fingerprint ?? []);
      return { value: (await storedResult(desk, fingerprints)) as Value | undefined, repeated: true };
    }
    const { status } = standing;
    const answer = { checked: [{ item: listing.item, listing, status, standing }], told: [], survey: {} };
    const queued = { owed: [unqueued(ledger, { listing, status, standing })], added: 0, total: 0 };
    const end: { outcome?: Outcome; error?: unknown } = {};
    await processPlan(
      new Plan(desk, answer, queued, terms, (_, outcome, error) => Object.assign(end, { outcome, error })),
      handler,
    );
    if (end.outcome === "done") return { value: value as Value, repeated: false };
    if (end.outcome === "failed" || end.outcome === "interrupted") throw end.error;
    if (end.outcome === "busy") await sleep(wait);
  }
}

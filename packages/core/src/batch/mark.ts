import { chunksOf } from "../collections.ts";
import type { Listing } from "../identity/listing.ts";
import { free, leaseNames } from "../moves/lease.ts";
import { rowNames } from "../moves/pending-row.ts";
import { Recorder, withCompany } from "../moves/record.ts";
import type { History } from "../verdicts/history.ts";
import type { Survey } from "../verdicts/judge.ts";
import { type Desk, upkeep } from "./desk.ts";
import { supersededIn } from "./order.ts";

/** A leaving counts as an update. */
export type MarkCounts = Record<"new" | "updated" | "already_seen", number>;

export const noCounts = (): MarkCounts => ({ new: 0, updated: 0, already_seen: 0 });

export interface MarkOptions {
  readonly survey?: Survey | undefined;
  /** The id of a claim, made by any process, whose leases on these items end with their records. */
  readonly claim?: string | undefined;
}

/** Up to this many, asking for their rows costs less than asking whether there are any. */
const FEW = 16;

const MAX_CROWDING = 10;

/** Each update reads its slots whole, so listings that crowd a few slots go in fewer, larger ones. */
function updateSize(listings: readonly Listing[], usual: number): number {
  if (listings.length <= usual) return usual;
  const slots = new Set(listings.map(({ hashes }) => hashes.key || hashes.id)).size;
  return usual * Math.min(Math.floor(listings.length / slots), MAX_CROWDING);
}

/** Judges and records listings, in as few atomic updates as the store allows. Gives the verdicts that they had. */
export async function recordAll(desk: Desk, listings: readonly Listing[], options: MarkOptions = {}) {
  const { ledger } = desk;
  const { setup, store } = ledger;
  const { updates } = setup.settings;
  const chunks = [...chunksOf(listings, updateSize(listings, store.raw.batchSize))];
  if (listings.length === 0 || listings.length > FEW) await store.prepare();
  const rows = listings.length <= FEW || (await store.raw.totals()).pending > 0 ? rowNames : () => [];
  const supersededBy = (history: History) => (updates === "latest" ? supersededIn(listings, history) : undefined);
  // One update sees all that it takes; several need a look at the whole first.
  const needsLook = chunks.length > 1 && updates === "latest";
  const whole = needsLook ? supersededBy((await ledger.look({ listings })).history) : undefined;

  const statuses: (keyof MarkCounts)[] = [];
  const recorders: Recorder[] = [];
  for (const chunk of chunks) {
    const all = withCompany(chunk);
    const leases = options.claim ? chunk.flatMap((listing) => leaseNames(listing, store.heritage)) : [];
    const outcome = await ledger.update({ listings: all, pending: all.flatMap(rows), leases }, (draft) => {
      const superseded = whole ?? supersededBy(draft.history);
      const recorder = new Recorder(draft, draft.judge(options.survey), setup);
      const had = chunk.map((listing) => (superseded?.has(listing) ? "already_seen" : recorder.record(listing, rows)));
      if (options.claim) free(draft, leases, options.claim);
      return { recorder, had };
    });
    for (const status of outcome.had) statuses.push(status === "gone" ? "updated" : status);
    recorders.push(outcome.recorder);
  }
  if (recorders.some(({ wrote }) => wrote))
    await upkeep(desk, desk.stories ? recorders.flatMap(({ added }) => added) : []);
  return statuses;
}

import { type Listing, SeenError } from "@seen/core";
import { type Consumer, isFresh, messageOf } from "@seen/core/app";
import * as z from "zod";
import { type Batch, type Entry, stampedItem } from "../batches/batch.ts";
import { BatchFolder } from "../batches/batch-folder.ts";
import { ADDS, count, defineTool, jsonObject, NOT_RECORDED } from "../tool.ts";

type Metadata = Record<string, unknown>;

/** In the order of the check, which decides the last version of an item that was listed twice. */
function chosenFrom({ entries }: Batch, surfaced: ReadonlySet<number>, declined: ReadonlySet<number>): Entry[] {
  for (const n of [...surfaced, ...declined]) {
    const problem =
      entries[n - 1] === undefined
        ? `is not in this batch, which has ${entries.length} items`
        : surfaced.has(n) && declined.has(n) && "is both surfaced and declined";
    if (problem) throw new SeenError("invalid_input", `Item ${n} ${problem}. Nothing was recorded: correct the call.`);
  }
  return entries.filter(({ n }) => surfaced.has(n) || declined.has(n));
}

function listingsOf(service: Consumer, entries: readonly Entry[], added: (entry: Entry) => Metadata): Listing[] {
  const items = entries.map((entry) => stampedItem(entry, added(entry)));
  // Without the consumer's `fields`: they describe the source's items, not these.
  const { valid, invalid } = service.identify(items, { trustSeen: true, fields: {} });
  if (invalid[0]) throw new SeenError("invalid_item", `Item ${entries[invalid[0].index]?.n} ${invalid[0].reason}.`);
  return valid;
}

/** Records the same-story items whose story's first item is recorded, and returns their numbers. */
async function recordRetold(service: Consumer, open: readonly Entry[]): Promise<number[]> {
  const untold = new Set<number | undefined>(open.map(({ n }) => n));
  const due = open.flatMap(({ retold, ...entry }) =>
    retold && !untold.has(retold.first) ? { ...entry, stamp: retold.stamp } : [],
  );
  if (due.length > 0) await service.mark(listingsOf(service, due, () => ({})));
  return due.map(({ n }) => n);
}

const numbers = z.array(z.int().positive()).default([]);

export const commit = defineTool({
  name: "seen_commit",
  title: "Record a batch's items",
  description:
    "Records items of a seen_filter batch exactly as they were checked. Call it after delivery. Surfaced and " +
    "declined items do not come back; the rest stay new. It can be called in parts, or again, for a week.",
  hints: ADDS,
  input: z.strictObject({
    batch: z.string().describe("As seen_filter returned it"),
    surfaced: numbers.describe("The `n` of each item that was delivered"),
    declined: numbers.describe("The `n` of each item that you judged not worth delivering"),
    metadata: jsonObject.optional().describe("Stored with each of these records"),
  }),
  output: z.object({
    consumer: z.string(),
    surfaced: count,
    declined: count,
    already_committed: count.optional().describe("Named in an earlier commit of this batch, which stands"),
    same_story: count.optional().describe("Recorded too, now that their story's first item is"),
    still_new: count.describe("New and updated items of this batch that no commit has named"),
  }),
  onFailure: NOT_RECORDED,
  async run({ batch: name, metadata, ...given }, { project, warn }) {
    const { tracker } = project;
    const folder = new BatchFolder(project.stateDir);
    const batch = folder.load(name);
    const { consumer } = batch;
    const declined = new Set(given.declined);
    const chosen = chosenFrom(batch, new Set(given.surfaced), declined);
    // Marking again is not harmless: it would undo a forget, or under `latest` put an old version back on top.
    const committed = folder.committed(name);
    const due = chosen.filter(({ n }) => !committed.has(n));
    const added = ({ n }: Entry): Metadata => (declined.has(n) ? { ...metadata, declined: true } : { ...metadata });
    const service = await tracker.service(consumer);
    await service.mark(listingsOf(service, due, added));

    const recorded = new Set(due.map(({ n }) => n));
    const open = batch.entries.filter(({ n }) => !committed.has(n) && !recorded.has(n));
    let retold: number[] = [];
    try {
      folder.noteCommitted(name, [...recorded]);
      retold = await recordRetold(service, open);
      folder.noteCommitted(name, retold);
    } catch (error) {
      warn("upkeep_failed", `The items are recorded, but upkeep failed: ${messageOf(error)}`);
    }
    const declinedNow = due.filter(({ n }) => declined.has(n)).length;
    return {
      consumer,
      surfaced: due.length - declinedNow,
      declined: declinedNow,
      already_committed: chosen.length - due.length || undefined,
      same_story: retold.length || undefined,
      still_new: open.filter(isFresh).length,
    };
  },
});

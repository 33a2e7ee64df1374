import { SeenError } from "@seen/core";
import { messageOf } from "@seen/core/app";
import * as z from "zod";
import { batchOf } from "../batches/batch.ts";
import { BatchFolder } from "../batches/batch-folder.ts";
import { type Page, pageOf, pageSchema, parseCursor } from "../batches/page.ts";
import { itemsInput, readInput } from "../input/read-input.ts";
import { ADDS, type Call, count, defineTool, NO_ANSWER } from "../tool.ts";

const input = itemsInput.extend({
  cursor: z.string().optional().describe("Instead of items or file: lists the next part of an earlier result"),
});
type Input = z.infer<typeof input>;

async function firstPage(given: Input, folder: BatchFolder, call: Call): Promise<Page & { invalid?: number }> {
  const { service, reader, listings, invalid } = await readInput(given, call);
  const batch = batchOf(service, await service.check(listings, { inputs: reader.inputs }));
  const name = folder.save(batch);
  try {
    folder.removeExpired(call.now);
  } catch (error) {
    call.warn("upkeep_failed", `Old batches could not be removed: ${messageOf(error)}`);
  }
  return { ...pageOf(name, batch, 0), invalid };
}

function laterPage({ consumer, cursor = "", items, file }: Input, folder: BatchFolder): Page {
  const place = (items ?? file) === undefined ? parseCursor(cursor) : undefined;
  const batch = place && folder.load(place.name);
  if (batch?.consumer === consumer && place && place.after < batch.entries.length) {
    return pageOf(place.name, batch, place.after);
  }
  const fix = "Pass `cursor` as seen_filter returned it, with the same consumer and without items or file";
  throw new SeenError("invalid_input", `The cursor cannot be used. ${fix}.`);
}

export const filter = defineTool({
  name: "seen_filter",
  title: "Find the new items",
  description:
    "Lists the new and updated items of a poll, numbered; known items are only counted. Call it before acting. " +
    "It records nothing: after delivery, pass `batch` and the numbers to seen_commit.",
  // It changes no verdict, but each call saves another batch file.
  hints: { ...ADDS, idempotentHint: false },
  input,
  output: pageSchema.extend({ invalid: count.optional().describe("Items that were left out; a warning names them") }),
  onFailure: NO_ANSWER,
  async run(given, call) {
    const folder = new BatchFolder(call.project.stateDir);
    const page = given.cursor === undefined ? await firstPage(given, folder, call) : laterPage(given, folder);
    if (page.more) {
      const advice = "Call seen_filter with `cursor` to list them, or tell the user how many you left.";
      call.warn("more_items", `${page.more} more items are not listed yet. ${advice}`);
    }
    return page;
  },
});

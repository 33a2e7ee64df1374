import { settingsSchema } from "@seen/core/app";
import * as z from "zod";
import { consumer, count, defineTool, dryRun, NOT_FINISHED, REMOVES } from "../tool.ts";

const { keep, maxAge } = settingsSchema().shape;

export const prune = defineTool({
  name: "seen_prune",
  title: "Shrink old records",
  description:
    "Shrinks old records to fingerprints: their titles and metadata go, but the items stay seen. Call it at the " +
    "end of a run. By default it keeps the consumer's configured number of records, or 1000.",
  hints: REMOVES,
  input: z.strictObject({ consumer, keep, max_age: maxAge, dry_run: dryRun }),
  output: z.object({ kept: count, dropped: count }),
  onFailure: NOT_FINISHED,
  run: ({ consumer, keep, max_age, dry_run }, { project }) =>
    project.tracker.prune(consumer, { keep, maxAge: max_age, dryRun: dry_run }),
});

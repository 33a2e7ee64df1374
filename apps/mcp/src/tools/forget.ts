import * as z from "zod";
import { consumer, count, defineTool, dryRun, idSource, item, NOT_FINISHED, REMOVES } from "../tool.ts";

export const forget = defineTool({
  name: "seen_forget",
  title: "Make items new again",
  description:
    "Deletes what is stored about items, so that they are offered again. A string matches a key, a URL or an id. " +
    "Use it only when the user wants an item again, or when one was recorded by mistake.",
  hints: REMOVES,
  input: z.strictObject({ consumer, items: z.array(item).min(1), source: idSource, dry_run: dryRun }),
  output: z.object({ forgotten: count, unknown: z.array(z.unknown()).describe("Nothing stored matched these") }),
  onFailure: NOT_FINISHED,
  async run({ consumer, items, source, dry_run }, { project }) {
    const result = await project.tracker.forget<(typeof items)[number]>(consumer, items, { source, dryRun: dry_run });
    return { forgotten: result.forgotten.length, unknown: result.unknown };
  },
});

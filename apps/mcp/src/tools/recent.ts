import * as z from "zod";
import { consumer, defineTool, NO_ANSWER, READS } from "../tool.ts";
import { record, recordOf } from "../views.ts";

export const recent = defineTool({
  name: "seen_recent",
  title: "List recent records",
  description: "Lists what a consumer has recorded, newest first. To learn whether an item is new, use seen_filter.",
  hints: READS,
  input: z.strictObject({
    consumer,
    since: z.string().optional().describe("A duration such as 7d, or a date such as 2026-06-20"),
    source: z.string().optional().describe("Only this source_id"),
    search: z.string().optional().describe("Only records with this in their key, id or title"),
    limit: z.int().min(1).max(1000).default(20).describe("1 to 1000; 20 by default"),
  }),
  output: z.object({ records: z.array(record), has_more: z.boolean().describe("Older records match too") }),
  onFailure: NO_ANSWER,
  async run({ consumer, limit, ...options }, { project }) {
    const found = await project.tracker.list(consumer, { ...options, limit: limit + 1 });
    return { records: found.reverse().slice(0, limit).map(recordOf), has_more: found.length > limit };
  },
});

import * as z from "zod";
import { excerptOf } from "../excerpt.ts";
import { consumer, defineTool, NO_ANSWER, READS } from "../tool.ts";
import { clipped, excerpt, pending as pendingItem, shownItem } from "../views.ts";

export const pending = defineTool({
  name: "seen_pending",
  title: "List the items that are owed",
  description:
    "Lists the items that runs were shown and have not delivered, oldest first. To deliver them, call seen_filter " +
    "with `claim` and no input. seen_why shows one whole.",
  hints: READS,
  input: z.strictObject({ consumer, limit: z.int().min(1).max(1000).default(20).describe("1 to 1000; 20 by default") }),
  output: z.object({
    pending: z.array(pendingItem.extend({ excerpt })),
    has_more: z.boolean().describe("Later ones are pending too"),
  }),
  onFailure: NO_ANSWER,
  async run({ consumer, limit }, { project }) {
    const found = await project.tracker.pending(consumer, { limit: limit + 1 });
    const listed = found.slice(0, limit).map((one) => ({
      ...one,
      title: clipped(one.title),
      excerpt: one.title ? undefined : excerptOf(shownItem(one.item), one),
    }));
    return { pending: listed, has_more: found.length > limit };
  },
});

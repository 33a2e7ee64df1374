import * as z from "zod";
import { itemsInput, readInput } from "../input/read-input.ts";
import { ADDS, count, defineTool, NOT_RECORDED } from "../tool.ts";

export const mark = defineTool({
  name: "seen_mark",
  title: "Record items",
  description:
    "Records items as handled without a batch: one item after acting on it, or a whole file to skip a backlog. " +
    "Counts the verdicts that they had. After seen_filter use seen_commit instead.",
  hints: ADDS,
  input: itemsInput,
  output: z.object({ new: count, updated: count, already_seen: count, invalid: count.optional() }),
  onFailure: NOT_RECORDED,
  async run(given, call) {
    const { service, listings, invalid } = await readInput(given, call, { trustSeen: true });
    return { ...(await service.mark(listings)), invalid };
  },
});

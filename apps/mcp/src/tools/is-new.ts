import type { Checked } from "@seen/core/app";
import { isFresh } from "@seen/core/app";
import * as z from "zod";
import { readInput } from "../input/read-input.ts";
import { consumer, defineTool, item, NO_ANSWER, READS } from "../tool.ts";
import { storyMatch } from "../views.ts";

export const isNew = defineTool({
  name: "seen_is_new",
  title: "Check one item",
  description:
    "Says whether one item is new or updated. A string matches a key, a URL or an id. Records nothing: " +
    "call seen_mark after acting. For several items use seen_filter.",
  hints: READS,
  input: z.strictObject({ consumer, item }),
  output: z.object({
    is_new: z.boolean(),
    status: z.enum(["new", "updated", "gone", "already_seen", "same_story", "skipped"]),
    story: storyMatch.optional().describe("The match for same_story; a likely one for new"),
  }),
  onFailure: NO_ANSWER,
  async run({ consumer, item }, call) {
    const { tracker } = call.project;
    if (typeof item === "string") {
      const status = await tracker.statusOf(consumer, item);
      return { is_new: isFresh({ status }), status };
    }
    const { service, listings } = await readInput({ consumer, items: [item] }, call);
    const { status, listing } = (await service.check(listings))[0] as Checked;
    return { is_new: isFresh({ status }), status, story: listing.notes.story };
  },
});

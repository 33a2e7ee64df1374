import type { Checked } from "@seen/core/app";
import { isFresh } from "@seen/core/app";
import * as z from "zod";
import { readInput } from "../input/read-input.ts";
import { ADDS, consumer, defineTool, idSource, item, NO_ANSWER } from "../tool.ts";
import { matchOf, shownJson, storyMatch } from "../views.ts";

export const isNew = defineTool({
  name: "seen_is_new",
  title: "Check one item",
  description:
    "Says whether one item is new or updated. A string matches a key, a URL or an id. It is not recorded as handled: " +
    "call seen_mark after acting. For several items use seen_filter.",
  // A check stores what later verdicts need.
  hints: ADDS,
  input: z.strictObject({ consumer, item, source: idSource }),
  output: z.object({
    is_new: z.boolean(),
    status: z.enum(["new", "updated", "gone", "already_seen", "same_story", "skipped"]),
    story: storyMatch.optional().describe("The match for same_story; a likely one for new"),
    previous: z.unknown().optional().describe("On an update, the last values of the named content fields"),
  }),
  onFailure: NO_ANSWER,
  async run({ consumer, item, source }, call) {
    const { tracker } = call.project;
    if (typeof item === "string") {
      const status = await tracker.statusOf(consumer, item, { source });
      return { is_new: isFresh({ status }), status };
    }
    const { service, listings } = await readInput({ consumer, items: [item], source }, call);
    const { status, listing } = (await service.check(listings))[0] as Checked;
    return {
      is_new: isFresh({ status }),
      status,
      story: matchOf(listing.notes.story),
      previous: shownJson(listing.notes.previous),
    };
  },
});

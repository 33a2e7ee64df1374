import type { Explanation } from "@seen/core";
import { printable } from "@seen/core/app";
import { type Command, EXIT, JSON_FLAG } from "../command.ts";
import { counted, print, printJson, say } from "../terminal/output.ts";
import { bold, minuteOf, printTable } from "../terminal/table.ts";
import { printStory } from "./stories.ts";

function verdictOf({ status, matches, forgotten_at }: Explanation): string {
  if (status !== "new") return status === "updated" ? "updated" : "already seen";
  if (matches.length > 0) return "new again: resurfaceAfter has passed";
  return forgotten_at ? `new: forgotten at ${minuteOf(forgotten_at)}` : "new: no stored key, URL or id matches";
}

export const command: Command = {
  usage: "CONSUMER KEY",
  summary: "Say what is known about a key, URL or id, and since when",
  flags: JSON_FLAG,
  examples: ["seen why news https://example.com/post", "seen why cves CVE-2026-1234 --json"],
  async run({ project, consumer, args, flags }) {
    const why = await project.tracker.why(consumer, args[0] as string);
    if (flags.on("json")) {
      printJson(why);
      return EXIT.done;
    }
    print(`${printable(why.key)} is ${bold(verdictOf(why))}\n`);
    const rows = why.matches.map(({ seen_at, matched, source_id, record }) => [
      minuteOf(seen_at),
      matched.replace("_", " "),
      source_id,
      record?.key ?? "(pruned)",
      record?.title,
    ]);
    if (rows.length > 0) printTable(["SEEN", "MATCHED BY", "SOURCE", "STORED AS", "TITLE"], rows);
    if (why.claim) {
      const { attempts, held_until } = why.claim;
      print(`${counted(attempts, "attempt")} so far${held_until ? `; a run holds it until ${held_until}` : ""}.\n`);
    }
    if (why.story) printStory(why.story);
    if (why.matches.length > 0 || why.forgotten_at) return EXIT.done;
    // "New" would mislead someone who is asking why an item was skipped.
    if (/\s/.test(why.key)) say(`to look for a title, use \`seen list ${consumer} --search TEXT\`.`);
    else if (project.tracker.settingsOf(consumer).sameStory)
      say("it may still be held back as the same story: `seen filter --json` on its source shows that.");
    return EXIT.done;
  },
};

import type { Story } from "@seen/core";
import { printable } from "@seen/core/app";
import { CONSUMER, type Command, EXIT, JSON_FLAG } from "../command.ts";
import { print, printJson, say, withoutPasswords } from "../terminal/output.ts";
import { minuteOf, printTable } from "../terminal/table.ts";

export function printStory({ first, others }: Story): void {
  print(`\nStory: ${withoutPasswords(printable(first.title ?? first.key))}\n`);
  const rows = others.map(({ seen_at, source_id, key, score, reason }) => [
    minuteOf(seen_at),
    source_id,
    key,
    `${score?.toFixed(2)} ${reason}`,
  ]);
  printTable(
    ["SEEN", "SOURCE", "KEY", "MATCH"],
    [[minuteOf(first.seen_at), first.source_id, first.key, "first"], ...rows],
  );
}

export const command: Command = {
  takes: [CONSUMER],
  summary: "Show the stories that several sources have told",
  flags: JSON_FLAG,
  examples: ["seen stories digest"],
  async run({ project, consumer, flags }) {
    const stories = await project.tracker.stories(consumer);
    if (flags.on("json")) printJson(stories);
    else if (stories.length > 0) stories.forEach(printStory);
    else say("no story has been recorded from two sources. Stories are kept only under --same-story.");
    return EXIT.done;
  },
};

import { CONSUMER, type Command, EXIT } from "../command.ts";
import { printLines } from "../terminal/output.ts";

export const command: Command = {
  takes: [CONSUMER],
  summary: "Print a consumer's whole state as JSON Lines, for `seen import`",
  flags: { backup: { help: "Read the copy that a migration left behind in this backend" } },
  examples: ["seen export news > news.jsonl"],
  async run({ project, consumer, flags }) {
    for await (const lines of project.tracker.export(consumer, { backup: flags.on("backup") })) printLines(lines);
    return EXIT.done;
  },
};

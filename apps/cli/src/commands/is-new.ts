import { type Command, EXIT } from "../command.ts";

export const command: Command = {
  usage: "CONSUMER KEY",
  summary: "Exit with 0 if a key, URL or id is new, and with 1 if it is seen",
  examples: ["seen is-new news https://example.com/post; echo $?     # 2 is an error, not an answer"],
  async run({ project, consumer, args }) {
    return (await project.tracker.statusOf(consumer, args[0] as string)) === "already_seen" ? EXIT.no : EXIT.done;
  },
};

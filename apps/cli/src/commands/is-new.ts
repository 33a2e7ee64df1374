import { CONSUMER, type Command, EXIT, KEY, SOURCE_FLAG } from "../command.ts";

export const command: Command = {
  takes: [CONSUMER, KEY],
  summary: "Exit with 0 if a key, URL or id is new, and with 1 if it is seen",
  flags: SOURCE_FLAG,
  examples: ["seen is-new news https://example.com/post; echo $?     # 2 is an error, not an answer"],
  async run({ project, consumer, args, flags }) {
    const status = await project.tracker.statusOf(consumer, args[0] as string, { source: flags.text("source") });
    return status === "already_seen" ? EXIT.no : EXIT.done;
  },
};

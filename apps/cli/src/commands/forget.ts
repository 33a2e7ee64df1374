import { CONSUMER, type Command, DRY_RUN_FLAG, EXIT, JSON_FLAG, KEYS, SOURCE_FLAG } from "../command.ts";
import { counted, printJson, say } from "../terminal/output.ts";

export const command: Command = {
  takes: [CONSUMER, KEYS],
  summary: "Make items new again, by key, URL or id",
  flags: { ...SOURCE_FLAG, ...DRY_RUN_FLAG, ...JSON_FLAG },
  examples: ["seen forget news https://example.com/post"],
  async run({ project, consumer, args, flags }) {
    const dryRun = flags.on("dry-run");
    const result = await project.tracker.forget(consumer, args, { dryRun, source: flags.text("source") });
    if (flags.on("json")) printJson(result);
    for (const key of result.unknown) say(`nothing stored matches ${key}`);
    if (result.forgotten.length > 0)
      say(`${dryRun ? "would forget" : "forgot"} ${counted(result.forgotten.length, "item")}.`);
    return EXIT.done;
  },
};

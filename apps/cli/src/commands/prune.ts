import { CONSUMER, type Command, DRY_RUN_FLAG, EXIT, JSON_FLAG } from "../command.ts";
import { keepHeapSmall } from "../heap.ts";
import { settingFlags } from "../setting-flags.ts";
import { counted, isTerminal, printJson, say } from "../terminal/output.ts";

export const command: Command = {
  takes: [CONSUMER],
  summary: "Shrink old records to fingerprints, which changes no verdict",
  flags: {
    ...Object.fromEntries(Object.entries(settingFlags()).filter(([name]) => name === "keep" || name === "max-age")),
    forget: { help: "Make the dropped items new again, those pruned earlier too" },
    ...DRY_RUN_FLAG,
    ...JSON_FLAG,
  },
  examples: ["seen prune news     # keeps 1000, or the consumer's `keep`", "seen prune news --max-age 90d --dry-run"],
  async run({ project, consumer, flags }) {
    const [dryRun, forget] = [flags.on("dry-run"), flags.on("forget")];
    keepHeapSmall();
    const result = await project.tracker.prune(consumer, { dryRun, forget });
    const verb = dryRun ? `would ${forget ? "forget" : "prune"}` : forget ? "forgot" : "pruned";
    if (flags.on("json")) printJson(result);
    else if (dryRun || forget || isTerminal(2))
      say(`${verb} ${counted(result.dropped, "record")}, keeping ${result.kept}.`);
    return EXIT.done;
  },
};

import type { MigrateOptions } from "@seen/core";
import { type Command, DRY_RUN_FLAG, EXIT, usageError } from "../command.ts";
import { counted, isTerminal, say } from "../terminal/output.ts";

const BAR_WIDTH = 30;
const CLEAR_LINE = "\r\u001b[K";

const showProgress: MigrateOptions["onProgress"] = ({ phase, done, total }) => {
  const bar = "█".repeat(Math.min(Math.round((done / (total || 1)) * BAR_WIDTH), BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
  process.stderr.write(`${CLEAR_LINE}${phase.padEnd(9)} ${bar} ${done}/${total}`);
};

export const command: Command = {
  usage: "[CONSUMER] --to BACKEND",
  summary: "Copy a consumer to another backend, verify it and switch the config",
  flags: {
    to: { value: "BACKEND", help: "jsonl, sqlite, a redis:// URL, or a variable that holds one" },
    all: { help: "Every consumer that has state" },
    ...DRY_RUN_FLAG,
  },
  // biome-ignore lint/suspicious/noTemplateCurlyInString: this is the config's own syntax
  examples: ["seen migrate news --to sqlite", "seen migrate --all --to '${REDIS_URL}'"],
  async run({ project, consumer, flags }) {
    const [to, all, dryRun] = [flags.text("to"), flags.on("all"), flags.on("dry-run")];
    if (!to || Boolean(all) === Boolean(consumer)) throw usageError("Usage: seen migrate CONSUMER|--all --to BACKEND");
    const onProgress = isTerminal(2) ? showProgress : undefined;
    for (const name of all ? await project.consumers() : [consumer]) {
      if (all && !(await project.hasState(name))) continue;
      const result = await project.migrate(name, to, { dryRun, onProgress }).finally(() => {
        if (onProgress) process.stderr.write(CLEAR_LINE);
      });
      if (!result) say(`${name} is there already.`);
      else {
        const what = `${counted(result.records, "record")} and ${counted(result.fingerprints, "fingerprint")}`;
        say(`${name}: ${dryRun ? "would move" : "moved"} ${what} to ${result.to}. ${result.from} stays as a backup.`);
      }
    }
    if (project.overridden && !dryRun)
      say("the config is switched; drop --backend or SEEN_BACKEND, which override it.");
    return EXIT.done;
  },
};

import type { MigrateOptions } from "@seen/core";
import { ANY_CONSUMER, type Call, type Command, DRY_RUN_FLAG, EXIT, statusOf, usageError } from "../command.ts";
import { keepHeapSmall } from "../heap.ts";
import { counted, isTerminal, say } from "../terminal/output.ts";
import { errorInFlags } from "../terminal/wording.ts";

const BAR_WIDTH = 30;
const CLEAR_LINE = "\r\u001b[K";

const showProgress: MigrateOptions["onProgress"] = ({ phase, done, total }) => {
  const bar = "█".repeat(Math.min(Math.round((done / (total || 1)) * BAR_WIDTH), BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
  process.stderr.write(`${CLEAR_LINE}${phase.padEnd(9)} ${bar} ${done}/${total}`);
};

async function migrateOne({ project, flags }: Call, consumer: string, to: string): Promise<void> {
  const dryRun = flags.on("dry-run");
  const onProgress = isTerminal(2) ? showProgress : undefined;
  const result = await project.migrate(consumer, to, { dryRun, onProgress }).finally(() => {
    if (onProgress) process.stderr.write(CLEAR_LINE);
  });
  if (!result) return say(`${consumer} is there already.`);
  const what = `${counted(result.records, "record")} and ${counted(result.fingerprints, "fingerprint")}`;
  say(`${consumer}: ${dryRun ? "would move" : "moved"} ${what} to ${result.to}. ${result.from} stays as a backup.`);
}

/** One consumer that cannot move does not hold back the others. */
async function migrateAll(call: Call, to: string): Promise<number> {
  let [done, failed] = [0, 0];
  for (const consumer of await call.project.consumers()) {
    try {
      if (!(await call.project.hasState(consumer))) continue;
      await migrateOne(call, consumer, to);
      done++;
    } catch (error) {
      say(`failed: ${consumer}: ${errorInFlags(error, consumer)}`);
      failed++;
    }
  }
  if (done + failed === 0) say(`There is no state in ${call.project.stateDir}.`);
  return statusOf(done, failed);
}

export const command: Command = {
  takes: [ANY_CONSUMER],
  summary: "Copy a consumer to another backend, verify it and switch the config",
  flags: {
    to: { value: "BACKEND", help: "jsonl, sqlite, a redis:// or postgres:// URL, or a variable that holds one" },
    all: { help: "Every consumer that has state" },
    ...DRY_RUN_FLAG,
  },
  // biome-ignore lint/suspicious/noTemplateCurlyInString: this is the config's own syntax
  examples: ["seen migrate news --to sqlite", "seen migrate --all --to '${REDIS_URL}'"],
  async run(call) {
    keepHeapSmall();
    const { consumer, flags, project } = call;
    const [to, all] = [flags.text("to"), flags.on("all")];
    if (!to || Boolean(all) === Boolean(consumer)) throw usageError("Usage: seen migrate CONSUMER|--all --to BACKEND");
    const status = all ? await migrateAll(call, to) : await migrateOne(call, consumer, to).then(() => EXIT.done);
    if (project.overridden && !flags.on("dry-run") && status !== EXIT.error) {
      say("the config is switched; drop --backend or SEEN_BACKEND, which override it.");
    }
    return status;
  },
};

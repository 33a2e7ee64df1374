import { constants } from "node:os";
import type { ProcessResult } from "@seen/core";
import { messageOf, parseDuration } from "@seen/core/app";
import { type Call, type Command, EXIT, usageError } from "../command.ts";
import { INPUT_FLAGS, Input, type Read } from "../input.ts";
import { SELECTION_FLAGS, sayDeferred, saySameStory } from "../items-out.ts";
import { Program } from "../run/program.ts";
import { runBatch } from "../run/run-batch.ts";
import { runEach } from "../run/run-each.ts";
import { checkStartable } from "../run/startable.ts";
import { counted, say } from "../terminal/output.ts";
import { filter } from "./filter.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

function report({ failed, busy, deferred, same_story = [] }: ProcessResult<Read>, final: boolean): void {
  for (const entry of same_story) saySameStory(entry.item, entry);
  for (const { item, error } of failed) say(`failed: ${item.sighting.identity.key}: ${messageOf(error)}`);
  if (final && failed.length > 0)
    say("under at-most-once, failed items stay recorded; `seen forget` offers them again.");
  if (busy.length > 0) say(`${counted(busy.length, "item")} busy in another run.`);
  sayDeferred(deferred.length);
}

async function run(call: Call): Promise<number> {
  const { flags } = call;
  if (call.rest.length === 0)
    throw usageError("Put the command after --, as in `seen run news feed.xml -- ./notify.sh`.");
  if (flags.on("batch") && flags.text("concurrency") !== undefined)
    throw usageError("--batch runs the command once, so it takes no --concurrency.");
  const timeout = flags.text("timeout");
  const program = new Program(call.rest, timeout === undefined ? undefined : parseDuration(timeout, "--timeout"));
  await checkStartable(call.rest[0] as string);
  if (flags.on("dry-run")) return filter(call);
  const input = new Input(call);
  const reads = await input.all();

  let interrupt: (typeof SIGNALS)[number] | undefined;
  for (const name of SIGNALS) {
    process.on(name, () => {
      interrupt = name;
      program.stop.abort(new Error(`stopped by ${name}`));
    });
  }
  const result = await (flags.on("batch") ? runBatch : runEach)(call, reads, program);
  // Under at-most-once a failed item is gone for good, so it is named even when the command never started.
  const final = call.project.tracker.settingsOf(call.consumer).delivery === "at-most-once";
  if (final || !program.startError) report(result, final);
  if (program.startError) throw program.startError;
  if (interrupt) return 128 + constants.signals[interrupt];
  return result.failed.length > 0 ? EXIT.partial : input.status;
}

export const command: Command = {
  usage: "CONSUMER [FILE…] -- COMMAND…",
  summary: "Run a command for each fresh item, and record those for which it succeeds",
  flags: {
    batch: { help: "Run it once, with all the fresh items on its standard input" },
    concurrency: { value: "N", help: "How many to run at once (default 1)" },
    timeout: { value: "DURATION", help: "Stop a command that takes longer, and count it as failed" },
    "dry-run": { help: "Print the fresh items, and run nothing" },
    ...SELECTION_FLAGS,
    ...INPUT_FLAGS,
  },
  examples: [
    'curl -fsS "$FEED" | seen run news --limit 5 -- ./notify.sh     # the item is on its standard input',
    `seen run news feed.xml -- sh -c 'echo "$SEEN_STATUS $SEEN_TITLE $SEEN_URL"'`,
    "seen run digest *.xml --batch -- python3 send_digest.py",
  ],
  run,
};

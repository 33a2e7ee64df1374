import { Project } from "@seen/config";
import type { MarkCounts, Tracker } from "@seen/core";
import { type Call, type Command, JSON_FLAG } from "../command.ts";
import { INPUT_FLAGS, Input, type Read } from "../input.ts";
import { flagsOf, ridersOf, settingsIn } from "../stamp.ts";
import { isTerminal, printJson, say } from "../terminal/output.ts";

/** In order, and always one run, so that a store that is down is an error even without items. */
function runsByFlags(part: Read[]): { flags: string; reads: Read[] }[] {
  const runs = [{ flags: part[0] ? flagsOf(part[0]) : "", reads: [] as Read[] }];
  for (const read of part) {
    const flags = flagsOf(read);
    if (runs.at(-1)?.flags !== flags) runs.push({ flags, reads: [] });
    runs.at(-1)?.reads.push(read);
  }
  return runs;
}

async function run(call: Call): Promise<number> {
  const { consumer, projectOptions } = call;
  const input = new Input(call, { trustSeen: true });
  const total: MarkCounts = { new: 0, updated: 0, already_seen: 0 };
  // Under other settings than the check's, a surfaced item can count as seen and go unrecorded.
  const asChecked = new Map<string, Project>();
  const trackerFor = (flags: string): Tracker => {
    if (flags === "") return call.project.tracker;
    const project =
      asChecked.get(flags) ??
      new Project({ ...projectOptions, settings: { ...projectOptions.settings, ...settingsIn(flags) } });
    asChecked.set(flags, project);
    return project.tracker;
  };
  try {
    for await (const part of input.parts()) {
      for (const { flags, reads } of runsByFlags(part)) {
        const tracker = trackerFor(flags);
        const items = reads.map(({ input, sighting }) => (flags === "" ? sighting : input.value));
        const { valid } = await tracker.identify(consumer, items, { trustSeen: true });
        const counts = await tracker.markSurfaced(consumer, valid);
        for (const status of ["new", "updated", "already_seen"] as const) total[status] += counts[status];
        // After their stories, so that a crash in between hides nothing.
        const riders = await tracker.identify(consumer, reads.flatMap(ridersOf), { trustSeen: true });
        if (riders.valid.length > 0) await tracker.markSurfaced(consumer, riders.valid);
      }
    }
  } finally {
    await Promise.all(Array.from(asChecked.values(), (project) => project.close()));
  }
  if (call.flags.on("json")) printJson(total);
  // Under cron, any output becomes an e-mail.
  else if (isTerminal(2) && total.new + total.updated > 0)
    say(`recorded ${total.new} new and ${total.updated} updated.`);
  return input.status;
}

export const command: Command = {
  usage: "CONSUMER [FILE…]",
  summary: "Record items as handled",
  flags: { ...JSON_FLAG, ...INPUT_FLAGS },
  examples: [
    "seen mark news fresh.jsonl     # what `seen filter` printed",
    "seen mark news feed.xml        # skip a backlog",
    "echo order-1041 | seen mark mailer",
  ],
  run,
};

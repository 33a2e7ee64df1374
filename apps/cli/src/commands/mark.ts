import type { MarkCounts } from "@seen/core";
import { type Command, JSON_FLAG } from "../command.ts";
import { INPUT_FLAGS, Input } from "../input.ts";
import { isTerminal, printJson, say } from "../terminal/output.ts";

export const command: Command = {
  usage: "CONSUMER [FILE…]",
  summary: "Record items as handled",
  flags: { ...JSON_FLAG, ...INPUT_FLAGS },
  examples: [
    "seen mark news fresh.jsonl     # what `seen filter` printed",
    "seen mark news feed.xml        # skip a backlog",
    "echo order-1041 | seen mark mailer",
  ],
  async run(call) {
    const input = new Input(call, { trustSeen: true });
    const total: MarkCounts = { new: 0, updated: 0, already_seen: 0 };
    for await (const part of input.parts()) {
      const counts = await call.project.tracker.markSurfaced(
        call.consumer,
        part.map(({ sighting }) => sighting),
      );
      for (const status of ["new", "updated", "already_seen"] as const) total[status] += counts[status];
    }
    if (call.flags.on("json")) printJson(total);
    // Under cron, any output becomes an e-mail.
    else if (isTerminal(2) && total.new + total.updated > 0)
      say(`recorded ${total.new} new and ${total.updated} updated.`);
    return input.status;
  },
};

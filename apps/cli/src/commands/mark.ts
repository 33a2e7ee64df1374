import type { Listing } from "@seen/core";
import { mergedJson } from "@seen/core/app";
import { type Call, CONSUMER, type Command, FILES, JSON_FLAG, usageError } from "../command.ts";
import { INPUT_FLAGS, inputOf, sizeOf, statusAfter, streamOf } from "../input.ts";
import { isTerminal, printJson, say } from "../terminal/output.ts";
import { quoted } from "../terminal/wording.ts";

async function* asDeclined(parts: AsyncIterable<Listing[]>): AsyncGenerator<Listing[]> {
  for await (const part of parts)
    yield part.map((listing) => listing.with({}, mergedJson(listing.identity.metadata, '{"declined":true}')));
}

async function run(call: Call): Promise<number> {
  const url = call.args.find((file) => /^https?:\/\//i.test(file) && sizeOf(file) === undefined);
  if (url !== undefined) {
    throw usageError(
      `mark takes files. To record this URL, pipe it in: echo ${quoted(url)} | seen mark ${call.consumer}`,
    );
  }
  const { consumer, reader } = await inputOf(call, "mark");
  const parts = streamOf(reader);
  const counts = await consumer.markAll(call.flags.on("declined") ? asDeclined(parts) : parts);
  if (call.flags.on("json")) printJson(counts);
  // Under cron, any output becomes an e-mail.
  else if (isTerminal(2) && counts.new + counts.updated > 0)
    say(`recorded ${counts.new} new and ${counts.updated} updated.`);
  return statusAfter(reader);
}

export const command: Command = {
  takes: [CONSUMER, FILES],
  summary: "Record items as handled",
  flags: {
    declined: { help: "Note in their metadata that they were judged not worth delivering" },
    ...JSON_FLAG,
    ...INPUT_FLAGS,
  },
  examples: [
    "seen mark news fresh.jsonl     # what `seen filter` printed",
    "seen mark news feed.xml        # skip a backlog",
    "echo order-1041 | seen mark mailer",
  ],
  run,
};

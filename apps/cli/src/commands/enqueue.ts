import { CONSUMER, type Command, FILES, JSON_FLAG } from "../command.ts";
import { INPUT_FLAGS, inputOf, statusAfter, streamOf } from "../input.ts";
import { ORDER_FLAG } from "../selection.ts";
import { counted, isTerminal, printJson, say } from "../terminal/output.ts";

export const command: Command = {
  takes: [CONSUMER, FILES],
  summary: "Make the fresh items pending, for a later run to deliver",
  flags: { ...JSON_FLAG, ...ORDER_FLAG, ...INPUT_FLAGS },
  settings: ["firstPoll", "updates", "gone", "goneAfter"],
  examples: ["seen enqueue digest *.xml     # hourly; then daily: seen run digest --pending --batch -- ./send.py"],
  async run(call) {
    const { consumer, reader } = await inputOf(call, "deliver");
    const counts = await consumer.enqueue(streamOf(reader), {
      inputs: reader.inputs,
      oldestFirst: call.flags.on("oldest-first"),
    });
    if (call.flags.on("json")) printJson(counts);
    else if (isTerminal(2) && counts.queued > 0) say(`queued ${counted(counts.queued, "item")}.`);
    return statusAfter(reader);
  },
};

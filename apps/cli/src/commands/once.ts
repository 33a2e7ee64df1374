import { SeenError } from "@seen/core";
import { type Held, messageOf, serviceOf } from "@seen/core/app";
import { CONSUMER, type Command, EXIT, KEY } from "../command.ts";
import { Program, variablesOf } from "../run/program.ts";
import { isTerminal, say } from "../terminal/output.ts";

export const command: Command = {
  takes: [CONSUMER, KEY],
  runsProgram: true,
  summary: "Run a command unless it has succeeded for this key before",
  settings: ["timeout", "lease"],
  examples: ['seen once reports "$(date +%F)" -- ./send-report.sh'],
  async run({ project, consumer: name, args, rest }) {
    const program = await Program.find(rest, "seen once reports 2026-06-20 -- ./send.sh");
    const consumer = await serviceOf(project.tracker, name);
    const {
      valid: [listing],
      invalid,
    } = consumer.identify(args);
    if (!listing) throw new SeenError("invalid_item", `The key ${invalid[0]?.reason}.`);
    try {
      const { repeated } = await consumer.once(
        listing,
        ({ held, signal }) => program.call(undefined, variablesOf(held[0] as Held<unknown>), signal),
        { signal: program.untilSignalled(), patient: true },
      );
      if (repeated && isTerminal(2)) say(`${listing.identity.key} was done before.`);
      return EXIT.done;
    } catch (error) {
      if (program.startError || error instanceof SeenError) throw program.startError ?? error;
      say(`failed: ${listing.identity.key}: ${messageOf(error)}`);
      return program.signalStatus ?? EXIT.partial;
    }
  },
};

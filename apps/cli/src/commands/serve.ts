import { setTimeout as sleep } from "node:timers/promises";
import { type Command, EXIT } from "../command.ts";
import { Server } from "../serve/server.ts";

/** Time to release the claims. A store that is out of reach must not leave a process behind. */
const LONGEST_ENDING = 20_000;
/** The part of that in which open jobs can still be answered after a signal. */
const GRACE = 10_000;
/** SIGBREAK is Ctrl-Break on Windows. */
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"];

/** Resolves when the client has gone. */
function listen(server: Server): Promise<unknown> {
  return new Promise((resolve) => {
    process.stdout.on("error", resolve);
    process.stdin
      .setEncoding("utf8")
      .on("data", (text: string) => server.channel.receive(text))
      .on("end", () => resolve(server.channel.receive("\n")))
      .on("error", resolve);
  });
}

export const command: Command = {
  takes: [],
  summary: "Serve the library to a program in any language, as JSON-RPC on standard input and output",
  flags: { "ignore-signals": { help: "Stop only when the input ends, for a client that handles signals itself" } },
  examples: [`echo '{"jsonrpc":"2.0","id":1,"method":"is_new","params":{"consumer":"news","item":"a"}}' | seen serve`],
  async run({ projectOptions, flags }) {
    const server = new Server(projectOptions, (line) => process.stdout.write(line));
    const signalled = new Promise((resolve) => {
      for (const signal of SIGNALS) process.on(signal, flags.on("ignore-signals") ? () => {} : resolve);
    });
    const gone = listen(server);
    await Promise.race([gone, signalled]);
    setTimeout(() => process.exit(EXIT.error), LONGEST_ENDING).unref();
    // A service manager signals the client too, which may be about to say that it has posted.
    await Promise.race([gone, server.finishJobs(), sleep(GRACE, undefined, { ref: false })]);
    process.stdin.destroy();
    await server.stop();
    return EXIT.done;
  },
};

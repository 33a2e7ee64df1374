import { type Command, EXIT } from "../command.ts";
import { Server } from "../serve/server.ts";

/** Time to release the claims. A store that is out of reach must not leave a process behind. */
const LONGEST_ENDING = 20_000;

export const command: Command = {
  takes: [],
  summary: "Serve the library to a program in any language, as JSON-RPC on standard input and output",
  examples: [`echo '{"jsonrpc":"2.0","id":1,"method":"is_new","params":{"consumer":"news","item":"a"}}' | seen serve`],
  async run({ projectOptions }) {
    const server = new Server(projectOptions, (line) => process.stdout.write(line));
    await new Promise((resolve) => {
      process.stdout.on("error", resolve);
      for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
      process.stdin
        .setEncoding("utf8")
        .on("data", (text: string) => server.channel.receive(text))
        .on("end", () => resolve(server.channel.receive("\n")))
        .on("error", resolve);
    });
    process.stdin.destroy();
    setTimeout(() => process.exit(EXIT.error), LONGEST_ENDING).unref();
    await server.stop();
    return EXIT.done;
  },
};

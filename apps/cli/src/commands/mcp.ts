import { type Command, EXIT } from "../command.ts";

export const command: Command = {
  takes: [],
  summary: "Serve the tools for agents over MCP, on standard input and output",
  examples: ["seen mcp --state-dir /srv/agent/.state"],
  async run({ projectOptions }) {
    const { serve } = await import("@seen/mcp");
    await serve(projectOptions);
    return EXIT.done;
  },
};

import { realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { Project, type ProjectOptions } from "@seen/config";
import { type Command, EXIT, usageError } from "../command.ts";
import { print } from "../terminal/output.ts";

/** All paths are absolute: desktop clients have no shell, few folders on their PATH, and any working folder. */
async function clientEntry(options: ProjectOptions): Promise<object> {
  const project = new Project(options);
  await project.close();
  const { root, stateDir, overridden } = project;
  if (overridden || Object.keys(options.settings ?? {}).length > 0)
    throw usageError("The entry carries no backend or setting. Put them in seen.config.json, which the server reads.");
  const place = ["--project", root, ...(stateDir === join(root, ".state") ? [] : ["--state-dir", stateDir])];
  const args = [realpathSync(process.argv[1] as string), "mcp", ...place];
  return { mcpServers: { seen: { command: process.execPath, args } } };
}

export const command: Command = {
  takes: [],
  summary: "Serve the tools for agents over MCP, on standard input and output",
  flags: {
    project: { value: "DIR", help: "Work as if started in this folder" },
    "print-config": { help: "Print the entry for an MCP client's config, and exit" },
  },
  examples: ["seen mcp --print-config", "seen mcp --project /srv/agent"],
  async run({ projectOptions, flags }) {
    const folder = flags.text("project") ?? ".";
    // A mistyped one would start with no state, or with that of a folder above it.
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      throw usageError(`--project needs a folder, and ${JSON.stringify(folder)} is none.`);
    const options = { ...projectOptions, cwd: resolve(folder) };
    if (flags.on("print-config")) print(`${JSON.stringify(await clientEntry(options), null, 2)}\n`);
    else await (await import("@seen/mcp")).serve(options);
    return EXIT.done;
  },
};

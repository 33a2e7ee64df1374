import { writeFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished } from "vitest";
import { CLI, lines, sandbox } from "../../../test/support/sandbox.ts";

export const post = (n, more = {}) => ({ url: `https://blog.example/posts/${n}`, title: `Post ${n}`, ...more });
export const posts = (count) => Array.from({ length: count }, (_, at) => post(at + 1));
export const numbersOf = (entries) => entries.map(({ n }) => n);
export const codesOf = ({ warnings = [] }) => warnings.map(({ code }) => code);

/** The official client, connected to the built `seen mcp` in a project. */
export async function connect(box = sandbox(), { flags = [], server, client: options } = {}) {
  const client = new Client({ name: "test", version: "1.0.0" }, options);
  const launch = server ?? { command: process.execPath, args: [CLI, "mcp", ...flags], cwd: box.dir };
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport({ ...launch, env: box.env }));
  // The client checks results against the output schemas that it has listed.
  const { tools } = await client.listTools();
  const raw = (name, args) => client.callTool({ name, arguments: args });
  return {
    ...box,
    client,
    tools,
    raw,
    async call(name, args) {
      const { isError, content, structuredContent } = await raw(name, args);
      if (isError) throw new Error(content[0].text);
      expect(JSON.parse(content[0].text)).toEqual(structuredContent);
      return structuredContent;
    },
    /** The text of a call that must fail. */
    async failure(name, args) {
      const { isError, content, structuredContent } = await raw(name, args);
      expect({ isError, structuredContent }).toEqual({ isError: true });
      return content[0].text;
    },
    write: (name, data) => writeFileSync(box.path(name), typeof data === "string" ? data : JSON.stringify(data)),
    records: (consumer) =>
      lines(box.ok(["export", consumer]))
        .map(JSON.parse)
        .filter(({ key }) => key),
  };
}

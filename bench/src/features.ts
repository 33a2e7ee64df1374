// Delivery through each interface, small and at ten times the size, on the default backend.
import { strictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { createTracker } from "@seen/core";
import { jsonl } from "@seen/jsonl";
import { CLI, env, seen, writeItems } from "./cli.ts";
import { milliseconds, scratch } from "./measure.ts";
import { figure, type Table } from "./report.ts";

const SIZES = [200, 2000];
const TWO = ["mail", "chat"];

/** Delivers the file's items, and gives how many. */
type Interface = (dir: string, file: string, destinations: readonly string[]) => number | Promise<number>;

const linesOf = (text: string): string[] => text.split("\n").filter(Boolean);

const library: Interface = async (dir, file, destinations) => {
  const tracker = createTracker({ backend: jsonl({ dir: join(dir, ".state") }), onWarning: () => {} });
  const items: object[] = linesOf(readFileSync(file, "utf8")).map((line) => JSON.parse(line));
  const { done } = await tracker.process("bench", items, (_item, { fanOut }) =>
    destinations.length > 0 ? fanOut(destinations, () => 1) : undefined,
  );
  await tracker.close();
  return done.length;
};

const command: Interface = (dir, file, destinations) => {
  const to = destinations.flatMap((name) => ["--to", name]);
  return linesOf(seen(dir, "run", "bench", file, ...to, "--", "echo", "sent")).length / (destinations.length || 1);
};

const python: Interface = (dir, file, destinations) => {
  writeFileSync(join(dir, "seen"), `#!/bin/sh\nexec node "${CLI}" "$@"\n`, { mode: 0o755 });
  const args = [join(import.meta.dirname, "../features.py"), file, destinations.join()];
  return Number(
    execFileSync("python3", args, { cwd: dir, env: { ...env, PATH: `${dir}:${env.PATH}` }, stdio: "pipe" }),
  );
};

interface Reply {
  readonly batch: string;
  readonly new: { n: number }[];
  readonly cursor?: string;
  readonly surfaced: number;
}

/** An agent that claims every page, and then commits them all. */
const agent: Interface = async (dir, file) => {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd: dir, stderr: "ignore" }),
  );
  const call = async (name: string, given: Record<string, unknown>) =>
    (await client.callTool({ name, arguments: given })).structuredContent as unknown as Reply;
  const surfaced: number[] = [];
  let page = await call("seen_filter", { consumer: "bench", file, claim: "15m", brief: true });
  const { batch } = page;
  for (; ; page = await call("seen_filter", { cursor: page.cursor })) {
    surfaced.push(...page.new.map(({ n }) => n));
    if (!page.cursor) break;
  }
  const committed = await call("seen_commit", { batch, surfaced });
  await client.close();
  return committed.surfaced;
};

const CASES: [string, Interface, readonly string[]][] = [
  ["Library, `process`", library, []],
  ["Library, to two destinations", library, TWO],
  ["`seen run -- echo`", command, []],
  ["`seen run`, to two destinations", command, TWO],
  ["Python, `process`", python, []],
  ["Python, to two destinations", python, TWO],
  ["MCP, claim and commit", agent, []],
];

export async function features(): Promise<Table> {
  const rows = [["Milliseconds an item", ...SIZES.map((size) => `${size.toLocaleString("en")} items`)]];
  for (const [name, deliver, destinations] of CASES) {
    const row = [name];
    for (const size of SIZES) {
      const dir = scratch();
      mkdirSync(join(dir, ".state"));
      const file = writeItems(dir, "jsonl", 0, size);
      const time = await milliseconds(async () => strictEqual(await deliver(dir, file, destinations), size, name));
      row.push(figure(time / size));
    }
    rows.push(row);
  }
  return rows;
}

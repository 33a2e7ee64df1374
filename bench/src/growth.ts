import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { startRedis } from "../../test/support/redis-server.ts";
import { CLI, seen, WRITERS, writeItems } from "./cli.ts";
import { post, posts, words } from "./items.ts";
import { milliseconds, quick, scratch } from "./measure.ts";
import { figure, type Table } from "./report.ts";

/** Times some work on `count` items in an empty project, once, under each name that it calls `time` with. */
type Scenario = (
  dir: string,
  count: number,
  time: (name: string, work: () => unknown) => Promise<void>,
) => Promise<void>;

function writeLines(dir: string, count: number, item: (n: number) => object): string {
  const path = join(dir, "special.jsonl");
  writeFileSync(path, Array.from({ length: count }, (_, n) => `${JSON.stringify(item(n))}\n`).join(""));
  return path;
}

const formats: Scenario = async (dir, count, time) => {
  for (const extension of Object.keys(WRITERS) as (keyof typeof WRITERS)[]) {
    const file = writeItems(dir, extension, 0, count);
    await time(`\`filter\` a .${extension} file`, () => seen(dir, "filter", "bench", file));
  }
  const lines = writeItems(dir, "jsonl", 0, count);
  await time("`inspect`", () => seen(dir, "inspect", lines));
  await time("`filter --ignore-text`", () => seen(dir, "filter", "bench", lines, "--ignore-text", "Sponsored by .*"));
};

const upkeep =
  (name: string, backend: string, other: string): Scenario =>
  async (dir, count, time) => {
    writeFileSync(join(dir, "seen.config.json"), JSON.stringify({ backend }));
    const consumer = `c${count}`;
    const file = writeItems(dir, "jsonl", 0, count);
    const command = (...args: string[]): Promise<void> => time(`\`${args[0]}\`, ${name}`, () => seen(dir, ...args));
    await command("mark", consumer, file);
    await command("why", consumer, post(7).url);
    await command("list", consumer, "--json");
    await command("stats", consumer);
    await time(`\`export\`, ${name}`, () => writeFileSync(join(dir, "export.jsonl"), seen(dir, "export", consumer)));
    await command("import", `${consumer}-copy`, "export.jsonl");
    await command("prune", consumer, "--keep", "100");
    await command("migrate", `${consumer}-copy`, "--to", other);
  };

const queue =
  (name: string, backend: string): Scenario =>
  async (dir, count, time) => {
    writeFileSync(join(dir, "seen.config.json"), JSON.stringify({ backend }));
    const [file, later] = [writeItems(dir, "jsonl", 0, count), writeItems(dir, "jsonl", 100, count)];
    const [owing, watching] = [`owing${count}`, `watching${count}`];
    const command = (work: string, ...args: string[]) => time(`\`${work}\`, ${name}`, () => seen(dir, ...args));
    await command("enqueue", "enqueue", owing, file);
    await command("pending", "pending", owing, "--json");
    await command("once", "once", owing, "event", "--", "true");
    await command("run --pending --batch-size 1000", "run", owing, "--pending", "--batch-size", "1000", "--", "true");
    await command("filter --first-poll 0 --gone", "filter", watching, file, "--first-poll", "0", "--gone");
    await command("filter --gone --mark", "filter", watching, later, "--gone", "--mark");
  };

const CROWDS: Record<string, (n: number) => object> = {
  "episodes with ids on one link": (n) => ({
    ...post(n),
    url: "https://show.example/",
    id: `e${n}`,
    source_id: "show",
  }),
  "episodes without ids on one link": (n) => ({ url: "https://show.example/", title: `Episode ${n}` }),
  "versions of one key": (n) => ({ key: "status", title: `Reading ${n}`, content: `Level ${n}` }),
};

const crowds =
  (name: string, backend: string): Scenario =>
  async (dir, count, time) => {
    for (const [at, [crowd, item]] of Object.entries(CROWDS).entries()) {
      const args = [`crowd${at}-${count}`, writeLines(dir, count, item), "--backend", backend];
      await time(
        `\`mark\` and \`filter\` ${crowd}, ${name}`,
        () => seen(dir, "mark", ...args) + seen(dir, "filter", ...args),
      );
    }
  };

const run: Scenario = async (dir, count, time) => {
  const file = writeItems(dir, "jsonl", 0, count);
  await time("`run -- true`", () => seen(dir, "run", "each", file, "--", "true"));
  await time("`run --batch -- true`", () => seen(dir, "run", "batch", file, "--batch", "--", "true"));
};

const mcp: Scenario = async (dir, count, time) => {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd: dir, stderr: "ignore" }),
  );
  const call = async (name: string, given: object, work = name): Promise<Record<string, unknown>> => {
    let output = {};
    await time(`MCP \`${work}\``, async () => {
      const result = await client.callTool({
        name,
        arguments: { ...(name !== "seen_commit" && { consumer: "bench" }), ...given },
      });
      if (result.isError) throw new Error(JSON.stringify(result.content));
      output = result.structuredContent as object;
    });
    return output;
  };
  const { url } = post(7);
  await call("seen_mark", { items: posts(0, count) });
  const { batch } = await call("seen_filter", { items: posts(5, count) });
  await call("seen_commit", { batch, surfaced: [1, 2, 3], declined: [4, 5] });
  await call("seen_filter", { items: posts(2 * count, count), claim: "15m" }, "seen_filter with claim");
  await call("seen_pending", {});
  await call("seen_is_new", { item: url });
  await call("seen_recent", {});
  await call("seen_why", { item: url });
  await call("seen_forget", { items: [url] });
  await call("seen_prune", { keep: 100 });
  await client.close();
};

const stories: Scenario = async (dir, count, time) => {
  const file = writeLines(dir, count, (n) => ({ ...post(n), content: words(n + 1e6, 60).join(" ") }));
  await time("`filter --same-story`, every title embedded", () => seen(dir, "filter", "bench", file, "--same-story"));
};

/** Everything else, as whole commands, at a usual size and at ten times that. */
export async function growth(): Promise<Table> {
  const server = await startRedis();
  const backends = [
    ["JSONL", "jsonl", "sqlite"],
    ["SQLite", "sqlite", "jsonl"],
    ["Redis", server.url, "sqlite"],
  ] as const;
  const scenarios: [Scenario, number][] = [
    [formats, 10_000],
    ...backends.map(([name, backend, other]): [Scenario, number] => [upkeep(name, backend, other), 10_000]),
    ...backends.map(([name, backend]): [Scenario, number] => [crowds(name, backend), 10_000]),
    ...backends.map(([name, backend]): [Scenario, number] => [queue(name, backend), 5000]),
    [run, 100],
    [mcp, 1000],
    [stories, 100],
  ];
  const rows = [["Work", "Items", "ms", "ms at ten times"]];
  for (const [scenario, usual] of scenarios) {
    const found = new Map<string, string[]>();
    const count = quick ? usual / 10 : usual;
    for (const size of [count, 10 * count]) {
      const dir = scratch();
      mkdirSync(join(dir, ".state"));
      await scenario(dir, size, async (name, work) => {
        found.set(name, [...(found.get(name) ?? [name, count.toLocaleString("en")]), figure(await milliseconds(work))]);
      });
    }
    rows.push(...found.values());
  }
  await server.stop();
  return rows;
}

import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, env, seen, writeItems } from "./cli.ts";
import { milliseconds, scratch, sized } from "./measure.ts";
import { figure, type Table } from "./report.ts";

/** Time and peak memory of whole commands on a million items, once each. */
export async function million(): Promise<Table> {
  const count = sized(1_000_000);
  const dir = scratch();
  mkdirSync(join(dir, ".state"));
  const probe = join(dir, "peak.cjs");
  writeFileSync(
    probe,
    'process.on("exit", () => require("node:fs").writeSync(2, " " + process.resourceUsage().maxRSS))',
  );
  const rows = [[`${count.toLocaleString("en")} items`, "Seconds", "Peak MB"]];
  const measure = async (work: string, ...args: string[]): Promise<void> => {
    let peak = 0;
    const time = await milliseconds(() => {
      const stdio = ["ignore", "ignore", "pipe"] as const;
      const { status, stderr } = spawnSync(process.execPath, ["-r", probe, CLI, ...args], {
        cwd: dir,
        env,
        stdio: [...stdio],
        encoding: "utf8",
      });
      if (status !== 0) throw new Error(stderr);
      peak = Number(stderr.split(" ").at(-1)) / 1024;
    });
    rows.push([work, figure(time / 1000), figure(peak)]);
  };
  for (const [name, extension] of [
    ["lines", "txt"],
    ["JSON Lines", "jsonl"],
  ] as const) {
    const onSqlite = [extension, writeItems(dir, extension, 0, count), "--backend", "sqlite"];
    await measure(`\`filter\` on SQLite, ${name}, all new`, "filter", ...onSqlite);
    await measure(`\`mark\` on SQLite, ${name}`, "mark", ...onSqlite);
    await measure(`\`filter\` on SQLite, ${name}, all seen`, "filter", ...onSqlite);
  }
  await measure("`prune` on SQLite, to 1,000 records", "prune", "jsonl", "--backend", "sqlite");
  rmSync(join(dir, ".state/seen.db"));
  seen(dir, "mark", "moved", writeItems(dir, "jsonl", 0, count));
  await measure("`migrate` from JSONL to SQLite", "migrate", "moved", "--to", "sqlite");
  return rows;
}

import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { startRedis } from "./redis-server.ts";
import { lines, sandbox } from "./sandbox.ts";

/** Each gives a project whose state is a stored sample, with the `backend` and the `options` that reach it. */
export const restore = {
  jsonl(sample) {
    const box = sandbox();
    cpSync(join(sample, "jsonl"), box.path(".state"), { recursive: true });
    return { ...box, backend: "jsonl", options: { dir: box.path(".state") } };
  },
  sqlite(sample) {
    const box = sandbox({ SEEN_BACKEND: "sqlite" });
    cpSync(join(sample, "seen.db"), box.path(".state/seen.db"));
    return { ...box, backend: "sqlite", options: { path: box.path(".state/seen.db") } };
  },
  async redis(sample) {
    const server = await startRedis();
    onTestFinished(server.stop);
    for (const line of lines(readFileSync(join(sample, "redis.jsonl"), "utf8"))) server.cli(...JSON.parse(line));
    return { ...sandbox({ SEEN_BACKEND: server.url }), backend: "redis", options: { url: server.url }, server };
  },
  /** `export.jsonl` is of the consumer "news", and `export-NAME.jsonl` of another. */
  export(sample) {
    const box = sandbox();
    for (const file of readdirSync(sample).filter((name) => name.startsWith("export"))) {
      box.ok(["import", /-(.+)\.jsonl/.exec(file)?.[1] ?? "news", join(sample, file)]);
    }
    return { ...box, backend: "jsonl", options: { dir: box.path(".state") } };
  },
};

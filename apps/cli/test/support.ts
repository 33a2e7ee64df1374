import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, vi } from "vitest";
import { startRedis } from "../../../test/support/redis-server.ts";
import { CLI, lines, ROOT, sandbox } from "../../../test/support/sandbox.ts";

export { lines, ROOT, toJsonl } from "../../../test/support/sandbox.ts";

/** Three entries, newest first, with the ids 103, 102 and 101. */
export const FEED = join(ROOT, "examples/feed.xml");
export const BACKENDS = ["jsonl", "sqlite", "redis"];
/** Two sources' headlines for one event. */
export const TWO_OUTLETS = join(ROOT, "scripts/install-check/two-outlets.jsonl");

export const parsed = (text) => lines(text).map((line) => JSON.parse(line));
export const idsOf = (text) => parsed(text).map(({ id }) => id);
export const numbered = (count) => Array.from({ length: count }, (_, at) => `key-${at}\n`).join("");
/** A JSON list of items with these keys. */
export const keyed = (...keys) => JSON.stringify(keys.map((key) => ({ key })));
export const said = (text) => expect.stringContaining(text);
/** The command for `run` or `once`. */
export const sh = (script) => ["--", "sh", "-c", script];
export const until = (check) => vi.waitUntil(check, { timeout: 60_000, interval: 20 });

/** A Redis server for this file, emptied before each test. */
export function useRedis(config = [], login = []) {
  const redis = { specOf: (backend) => (backend === "redis" ? redis.url : backend) };
  beforeAll(async () => void Object.assign(redis, await startRedis({ config })));
  beforeEach(() => void redis.cli(...login, "flushall"));
  afterAll(() => redis.stop());
  return redis;
}

/** A sandbox with files, a shell that has `seen` on its PATH, and a terminal. */
export function project(env = {}) {
  const box = sandbox({ NO_COLOR: "", TERM: "xterm", ...env });
  const write = (name, content, mode) => {
    mkdirSync(dirname(box.path(name)), { recursive: true });
    writeFileSync(box.path(name), typeof content === "string" ? content : JSON.stringify(content), { mode });
    return name;
  };
  write("bin/seen", `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, 0o755);
  const options = { cwd: box.dir, env: { ...box.env, PATH: `${box.path("bin")}:${box.env.PATH}` }, encoding: "utf8" };
  const bash = (script) => spawnSync("bash", ["-eo", "pipefail", "-c", script], options);
  return {
    ...box,
    write,
    read: (name) => readFileSync(box.path(name), "utf8"),
    json: (args, input) => JSON.parse(box.ok([...args, "--json"], input)),
    sh: bash,
    /** Runs a script under a clock that is this many hours ahead. */
    shifted(hours, script) {
      write("clock.cjs", `const { now } = Date; Date.now = () => now() + ${hours} * 3600000;`);
      return bash(`export NODE_OPTIONS='-r ./clock.cjs'; ${script}`);
    },
    /** The content of each file in the state folder. SQLite's shared memory changes with every reader. */
    stateFiles() {
      const paths = readdirSync(box.path(".state"), { recursive: true }).map((name) => box.path(".state", name));
      const files = paths.filter((path) => statSync(path).isFile() && !path.endsWith("-shm"));
      return Object.fromEntries(files.map((path) => [path, readFileSync(path, "latin1")]));
    },
    /** All that a command writes to a real terminal. */
    terminal(command) {
      const args = process.platform === "darwin" ? ["/dev/null", "sh", "-c", command] : ["-c", command, "/dev/null"];
      return spawnSync("script", ["-q", ...args], { ...options, stdio: ["ignore", "pipe", "pipe"] }).stdout;
    },
    /** Starts a command in a process group of its own, as a shell does. */
    background(args) {
      const child = box.start(args, { detached: true, stdio: ["ignore", "ignore", "pipe"] });
      let stderr = "";
      child.stderr.on("data", (text) => {
        stderr += text;
      });
      const ended = once(child, "exit").then(([status, signal]) => status ?? signal);
      const signalGroup = (signal) => process.kill(-child.pid, signal);
      onTestFinished(() => {
        try {
          signalGroup("SIGKILL");
        } catch {
          // Nothing was left running.
        }
      });
      const signalTwice = async (signal) => {
        child.kill(signal);
        await until(() => stderr.includes("second signal"));
        child.kill(signal);
      };
      return { child, ended, signalGroup, signalTwice, said: () => stderr };
    },
  };
}

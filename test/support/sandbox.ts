import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

export const ROOT = join(import.meta.dirname, "../..");
export const CLI = join(ROOT, "apps/cli/dist/seen.cjs");

export const lines = (text) => text.split("\n").filter(Boolean);
export const toJsonl = (items) => items.map((item) => `${JSON.stringify(item)}\n`).join("");

/** A folder that is removed when the test ends. */
export function scratch() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "seen-test-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** An empty project in which to run the built CLI. */
export function sandbox(extraEnv = {}) {
  const dir = scratch();
  mkdirSync(join(dir, ".state"));
  const clean = Object.entries(process.env).filter(([name]) => !name.startsWith("SEEN_"));
  const env = { ...Object.fromEntries(clean), ...extraEnv };
  const seen = (args, input = "") =>
    spawnSync(process.execPath, [CLI, ...args], { cwd: dir, env, input, encoding: "utf8", maxBuffer: 2 ** 30 });
  return {
    dir,
    env,
    path: (...names) => join(dir, ...names),
    seen,
    /** The output of a command that must succeed. */
    ok(args, input) {
      const { status, stdout, stderr } = seen(args, input);
      if (status !== 0) throw new Error(`seen ${args.join(" ")} exited with ${status}: ${stderr}`);
      return stdout;
    },
    start: (args, options) => spawn(process.execPath, [CLI, ...args], { cwd: dir, env, ...options }),
  };
}

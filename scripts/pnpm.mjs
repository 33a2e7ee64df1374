import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "..");

// When npm runs us as `prepare`, it passes on its own flags, such as --global, and they must not reach our npm or npx.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^npm_config_(global|prefix|omit|location|force|allow.scripts)$/i.test(name),
);
const env = { ...Object.fromEntries(inherited), TURBO_TELEMETRY_DISABLED: "1", NODE_ENV: "" };

/** Runs a program in a folder of the checkout. Its output shows only if it fails. */
export function run(folder, program, ...args) {
  // On Windows npm and npx are .cmd files.
  const shell = process.platform === "win32" && program !== process.execPath;
  const options = { cwd: join(ROOT, folder), env, encoding: "utf8", maxBuffer: 2 ** 28, shell };
  const { status, stdout, stderr, error } = spawnSync(program, args, options);
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed:\n${error?.message ?? stdout + stderr}`);
  return stdout;
}

/** Runs the pinned pnpm, with nothing but npm installed. */
export function pnpm(...args) {
  const { packageManager } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  return run(".", "npx", "--yes", packageManager, ...args);
}

export function install(...flags) {
  pnpm("install", "--frozen-lockfile", ...flags);
}

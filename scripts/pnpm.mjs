import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "..");

/** Runs the pinned pnpm in the checkout, with nothing but npm installed. Its output shows only if it fails. */
export function pnpm(...args) {
  const { packageManager } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  // When npm runs us as `prepare`, it passes on its own flags, such as --global, and they must not reach npx.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(global|prefix|omit|location|force)$/i.test(name),
  );
  const env = { ...Object.fromEntries(inherited), TURBO_TELEMETRY_DISABLED: "1", NODE_ENV: "" };
  const options = { cwd: ROOT, env, encoding: "utf8", maxBuffer: 2 ** 28, shell: process.platform === "win32" };
  const { status, stdout, stderr, error } = spawnSync("npx", ["--yes", packageManager, ...args], options);
  if (status !== 0) throw new Error(`pnpm ${args.join(" ")} failed:\n${error?.message ?? stdout + stderr}`);
  return stdout;
}

export function install(...flags) {
  pnpm("install", "--frozen-lockfile", "--config.confirm-modules-purge=false", ...flags);
}

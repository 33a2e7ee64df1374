import { spawnSync } from "node:child_process";
import { sep } from "node:path";

const BOT = { name: "github-actions[bot]", email: "41898282+github-actions[bot]@users.noreply.github.com" };

export const isWithin = (folder, path) => `${path}${sep}`.startsWith(`${folder}${sep}`);

/** Runs git in the top folder of a checkout, and gives its output. */
export function gitIn(root, extraEnv) {
  const env = { ...process.env, GIT_TERMINAL_PROMPT: "0", ...extraEnv };
  const config = ["-c", `user.name=${BOT.name}`, "-c", `user.email=${BOT.email}`];
  // In a container the workspace, where an action starts, is another user's. actions/checkout trusts it only for itself.
  if (isWithin(process.cwd(), root)) config.push("-c", `safe.directory=${root}`);
  const options = { cwd: root, env, encoding: "utf8", timeout: 60_000, maxBuffer: 2 ** 28 };
  return (...args) => {
    const ran = spawnSync("git", [...config, ...args], options);
    if (ran.status === 0) return ran.stdout.trim();
    const error = new Error(`git ${args[0]}: ${ran.error?.message ?? (ran.stderr + ran.stdout).trim()}`);
    throw Object.assign(error, { command: args[0] });
  };
}

/** The names in the output of a command that was given `-z`. */
export const namesIn = (output) => output.split("\0").filter(Boolean);

export function orElse(action, otherwise) {
  try {
    return action();
  } catch (error) {
    return otherwise(error);
  }
}

export function tipOf(git, branch) {
  git("fetch", "--quiet", "--no-tags", "origin", `+refs/heads/${branch}:refs/remotes/origin/${branch}`);
  return git("rev-parse", `refs/remotes/origin/${branch}`);
}

import { install, pnpm, run } from "./pnpm.mjs";

const TSC = "../../apps/cli/node_modules/typescript/bin/tsc";

export function bundleCli() {
  run("apps/cli", process.execPath, "build.mjs");
}

/** Installs and builds only what the command needs, with no compiler. It sets up SQLite and the model by itself. */
export function buildCli() {
  install("--ignore-scripts", "--filter=@seen/cli...", "--filter=!@seen/sqlite", "--filter=!@seen/stories");
  const libraries = ["--filter=@seen/cli...", "--filter=!@seen/cli", "--filter=!@seen/stories"];
  pnpm(...libraries, "exec", "node", TSC, "--noCheck");
  run("packages/jsonl", process.execPath, "scripts/copy-addons.js");
  bundleCli();
}

// npm runs this when it installs the repository by its git URL, and then packs the built CLI.
import { install, pnpm } from "./pnpm.mjs";

// pnpm runs it after every install in a checkout, where there is nothing to do.
if (!/pnpm[^/\\]*$/.test(process.env.npm_execpath ?? "")) {
  // Bundling needs no native module, so SQLite is not compiled here.
  install("--ignore-scripts");
  pnpm("run", "build", "--filter=@seen/cli");
}

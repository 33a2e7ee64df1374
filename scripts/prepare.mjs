// npm runs this when it installs the repository by its git URL, and then packs the built CLI.
import { buildCli } from "./build-cli.mjs";

// pnpm runs it after every install in a checkout, where there is nothing to do.
if (!/pnpm[^/\\]*$/.test(process.env.npm_execpath ?? "")) buildCli();

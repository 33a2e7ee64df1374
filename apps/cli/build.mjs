// Start-up is most of a usual run, so the CLI is one CommonJS file with a V8 code cache, and the large libraries
// that few runs need are files of their own.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build } from "esbuild";

const NATIVE = ["better-sqlite3", "fs-native-extensions"];
const ON_DEMAND = /^(ioredis|papaparse|htmlparser2|entities|string-width|@exodus\/bytes\/encoding\.js|@seen\/mcp)$/;

const common = {
  bundle: true,
  format: "cjs",
  platform: "node",
  target: "node20.19",
  supported: { "dynamic-import": false },
  define: { "import.meta.dirname": "__dirname" },
  minifyWhitespace: true,
  legalComments: "linked",
  external: NATIVE,
  logLevel: "warning",
};

const parts = new Map();
const splitOff = (self) => ({
  name: "split-off",
  setup({ onResolve }) {
    onResolve({ filter: ON_DEMAND }, ({ path, resolveDir }) => {
      if (path === self) return undefined;
      const file = `${path.replace(/\.js$/, "").replace(/\W+/g, "-").replace(/^-/, "")}.cjs`;
      if (!parts.has(path)) parts.set(path, { file, resolveDir });
      return { path: `./${file}`, external: true };
    });
  },
});

// An importer takes a CommonJS file's `module.exports` for its default export, so an ES module's default goes there.
const reExport = (name) => `
  const part = require("${name}");
  module.exports = typeof part === "object" && part.default ? Object.assign(part.default, part) : part;`;

rmSync("dist", { recursive: true, force: true });
await build({
  ...common,
  entryPoints: ["src/main.ts"],
  outfile: "dist/main.cjs",
  banner: { js: '(function (require, __dirname) { "use strict";' },
  footer: { js: "})" },
  plugins: [splitOff()],
});
// A Map's iterator also visits the parts that building these ones finds.
for (const [name, { file, resolveDir }] of parts) {
  const stdin = { contents: reExport(name), resolveDir };
  await build({
    ...common,
    stdin,
    outfile: `dist/${file}`,
    plugins: name.startsWith("@seen/") ? [splitOff(name)] : [],
  });
}
await build({ ...common, entryPoints: ["src/launch.ts"], outfile: "dist/seen.cjs" });

setFlagsFromString("--no-lazy");
const script = new Script(readFileSync("dist/main.cjs", "utf8"));
setFlagsFromString("--lazy");
writeFileSync(`dist/main.${process.version}-${process.arch}.cache`, script.createCachedData());

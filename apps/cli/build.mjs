// Start-up is most of a usual run, so the CLI is one CommonJS file with a V8 code cache, and the large libraries
// that few runs need are files of their own.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { noticesFor } from "./notices.mjs";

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
  minifySyntax: true,
  legalComments: "none",
  metafile: true,
  external: NATIVE,
  logLevel: "warning",
};

const bundled = [];
async function build(options) {
  const { metafile } = await esbuild.build({ ...common, ...options });
  for (const { inputs } of Object.values(metafile.outputs)) bundled.push(...Object.keys(inputs));
}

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
  entryPoints: ["src/main.ts"],
  // Not a module but a function, which launch.ts compiles and calls.
  outfile: "dist/main.script",
  banner: { js: '(function (require, __dirname) { "use strict";' },
  footer: { js: "})" },
  plugins: [splitOff()],
});
// esbuild leaves patterns as they are. All in ASCII, the file is read several times as fast.
const escaped = (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
writeFileSync("dist/main.script", readFileSync("dist/main.script", "utf8").replace(/[^\0-~]/g, escaped));
// A Map's iterator also visits the parts that building these ones finds.
for (const [name, { file, resolveDir }] of parts) {
  const stdin = { contents: reExport(name), resolveDir };
  await build({
    stdin,
    outfile: `dist/${file}`,
    plugins: name.startsWith("@seen/") ? [splitOff(name)] : [],
  });
}
await build({ entryPoints: ["src/launch.ts"], outfile: "dist/seen.cjs" });
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor(bundled));

const cwd = mkdtempSync(join(tmpdir(), "seen-build-"));
// A job that fails, as one does where the file lock cannot load, only leaves less in the cache.
spawnSync(process.execPath, [join(import.meta.dirname, "warm-up.mjs")], { cwd, env: {} });
rmSync(cwd, { recursive: true });

// Start-up is most of a usual run, so the CLI is one CommonJS file with a V8 code cache, and the large libraries
// that few runs need are files of their own.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import * as esbuild from "esbuild";
import { noticesFor } from "../../scripts/notices.mjs";

/** The command sets up what the libraries would fail without. */
const REPLACEMENTS = new Map([
  [resolve("../../packages/sqlite/dist/driver.js"), resolve("src/setup/sqlite-driver.ts")],
  [resolve("../../packages/config/src/stories.ts"), resolve("src/setup/stories.ts")],
]);
/** These are built with a copy of zod inside each. Taken from their source, they share ours. */
const PREBUNDLED = /^@seen\/(core|config)(?:\/(.+))?$/;
const ON_DEMAND = /^(ioredis|pg|papaparse|htmlparser2|entities|string-width|@exodus\/bytes\/encoding\.js|@seen\/mcp)$/;

const stories = JSON.parse(readFileSync("../../packages/stories/package.json", "utf8"));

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
  // The command has the file lock's addon as a file.
  external: ["better-sqlite3", "#packed-addons"],
  // An install of only the command leaves @seen/sqlite and @seen/stories without a node_modules of their own.
  nodePaths: ["node_modules"],
  logLevel: "warning",
};

const fromSource = {
  name: "from-source",
  setup({ onResolve }) {
    onResolve({ filter: PREBUNDLED }, ({ path }) => {
      const [, name, entry = "index"] = PREBUNDLED.exec(path);
      return { path: resolve(`../../packages/${name}/src/${entry}.ts`), sideEffects: false };
    });
  },
};

const bundled = ["../../packages/jsonl/node_modules/fs-native-extensions"];
async function build({ plugins = [], ...options }) {
  const { metafile } = await esbuild.build({ ...common, ...options, plugins: [...plugins, fromSource] });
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

// Only a package's own, relative imports are replaced, so a replacement can import the original by the package's name.
const replace = {
  name: "replace",
  setup({ onResolve }) {
    onResolve({ filter: /^\./ }, ({ path, resolveDir }) => {
      const replacement = REPLACEMENTS.get(resolve(resolveDir, path));
      return replacement && { path: replacement };
    });
  },
};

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
  plugins: [splitOff(), replace],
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
    plugins: name.startsWith("@seen/") ? [splitOff(name), replace] : [],
  });
}
// A function too, which src/setup/story-model.ts tells where its model and runtime are.
await build({
  entryPoints: ["../../packages/stories/src/index.ts"],
  outfile: "dist/stories.cjs",
  external: Object.keys(stories.dependencies).filter((name) => !name.startsWith("@seen/")),
  define: { "import.meta.url": "moduleUrl" },
  banner: { js: '"use strict"; module.exports = (require, moduleUrl) => { const module = {};' },
  footer: { js: "return module.exports; };" },
});
cpSync("../../packages/jsonl/dist/locks/lock", "dist/lock", { recursive: true });
await build({ entryPoints: ["src/launch.ts"], outfile: "dist/seen.cjs" });
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor("The seen command", bundled));

const cwd = mkdtempSync(join(tmpdir(), "seen-build-"));
// A job that fails, as one does where the file lock cannot load, only leaves less in the cache.
spawnSync(process.execPath, [join(import.meta.dirname, "warm-up.mjs")], { cwd, env: {} });
rmSync(cwd, { recursive: true });

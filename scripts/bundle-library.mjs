// Builds the package in the working folder as a few files, with the libraries named as arguments inside them. Loading
// hundreds of small modules would be most of a serverless start. Entries share a chunk, so each class exists once.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { noticesFor } from "./notices.mjs";

const esbuild = createRequire(resolve("package.json"))("esbuild");
const { name, exports, dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const inlined = process.argv.slice(2);

const { metafile } = await esbuild.build({
  entryPoints: Object.values(exports).map((entry) => entry.default.replace(/^\.\/dist\/(.*)\.js$/, "src/$1.ts")),
  external: Object.keys({ ...dependencies, ...peerDependencies }).filter((each) => !inlined.includes(each)),
  outdir: "dist",
  chunkNames: "shared-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  metafile: true,
  logLevel: "warning",
});
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor(name, Object.keys(metafile.inputs)));

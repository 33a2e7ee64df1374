// The libraries as built, in a project that has only some of them. scripts/check-install.mjs does the real installs.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hooks } from "../scripts/without-siblings.cjs";
import { startRedis } from "./support/redis-server.ts";
import { lines, ROOT, sandbox, scratch } from "./support/sandbox.ts";
import { atEnd } from "./support/trackers.ts";

const esbuild = createRequire(join(ROOT, "packages/core/package.json"))("esbuild");
const read = (path) => readFileSync(join(ROOT, path), "utf8");
const tracked = (...patterns) => lines(execFileSync("git", ["ls-files", ...patterns], { cwd: ROOT, encoding: "utf8" }));

const JOB = `import { openTracker } from "@seen/config";
  openTracker({ onWarning() {} }).then(async (seen) => {
    console.log((await seen.markSurfaced("job", ["a", "b"])).new);
    await seen.close();
  });`;

/** A project with these packages of ours, and none of anyone else's. */
function projectWith(...names) {
  const box = sandbox({ NODE_PATH: "" });
  for (const name of names) {
    for (const part of ["package.json", "dist"]) {
      cpSync(join(ROOT, "packages", name, part), box.path("node_modules/@seen", name, part), { recursive: true });
    }
  }
  writeFileSync(box.path("job.mjs"), JOB);
  const node = (args, env) =>
    spawnSync(process.execPath, args, { cwd: box.dir, env: { ...box.env, ...env }, encoding: "utf8" });
  return { ...box, node };
}

test("a JSONL job needs no other backend, and the error for one that is missing names its tarball", () => {
  const { node } = projectWith("core", "config", "jsonl");
  expect(node(["job.mjs"])).toMatchObject({ stdout: "2\n", stderr: "" });
  const { stderr } = node(["job.mjs"], { SEEN_BACKEND: "sqlite" });
  expect(stderr).toMatch(/npm install CHECKOUT\/dist\/seen-sqlite-\*\.tgz.*missing_dependency/s);
});

test("a Redis job needs no JSONL, unless the state folder may hold a history to protect", async () => {
  const db = await startRedis();
  atEnd(() => db.stop());
  const box = projectWith("core", "config", "redis");
  execFileSync("ln", ["-s", join(ROOT, "packages/redis/node_modules/ioredis"), box.path("node_modules")]);
  expect(box.node(["job.mjs"], { SEEN_BACKEND: db.url }).stdout).toBe("2\n");
  db.cli("FLUSHALL");
  box.ok(["mark", "job"], "a\n");
  expect(box.node(["job.mjs"], { SEEN_BACKEND: db.url }).stderr).toMatch(/seen-jsonl.*missing_dependency/s);
});

test.each([
  ["esm", "bundle.mjs"],
  ["cjs", "bundle.cjs"],
])("a JSONL job in a bundle (%s) needs nothing beside it, and leaves nothing in TMPDIR", (format, file) => {
  const box = projectWith("core", "config", "jsonl");
  const options = { bundle: true, platform: "node", format, logLevel: "error" };
  esbuild.buildSync({ ...options, entryPoints: [box.path("job.mjs")], outfile: box.path(file) });
  rmSync(box.path("node_modules"), { recursive: true });
  const TMPDIR = scratch();
  expect(box.node([file], { TMPDIR })).toMatchObject({ stdout: "2\n", stderr: "" });
  expect(box.node([file], { TMPDIR }).stdout).toBe("0\n");
  expect(execFileSync("ls", [TMPDIR], { encoding: "utf8" })).toBe("");
});

test("core is a few files, whose entries share each class", () => {
  const box = projectWith("core");
  const entries = Object.keys(JSON.parse(read("packages/core/package.json")).exports);
  const { metafile, outputFiles } = esbuild.buildSync({
    stdin: {
      contents: entries.map((entry) => `export * from "@seen/core${entry.slice(1)}";`).join(""),
      resolveDir: box.dir,
    },
    bundle: true,
    platform: "node",
    format: "esm",
    treeShaking: false,
    metafile: true,
    write: false,
  });
  expect(Object.keys(metafile.inputs).length).toBeLessThan(10);
  expect(outputFiles[0].text.match(/^var SeenError\d* = class/gm)).toHaveLength(1);
});

test("no tarball names a package of ours, which npm would look for in the registry", () => {
  for (const path of tracked("packages/*/package.json", "apps/*/package.json")) {
    const { name, devDependencies, ...installed } = hooks.beforePacking(JSON.parse(read(path)));
    expect(JSON.stringify(installed), name).not.toContain('"@seen/');
  }
  expect(JSON.parse(read("package.json"))).toMatchObject({ name: "seen-tracker", bin: { seen: expect.any(String) } });
});

test("no document has a package manager fetch a name that is not ours, or not the tool that is meant", () => {
  const byName =
    /\b(npx|dlx|bunx|uvx|(npm|pnpm|pip) (install|i|add|exec))( -\S+)* (@seen\/|seen(-tracker)?(?![\w/.-])|biome)/;
  expect(tracked("*.md").filter((path) => byName.test(read(path)))).toEqual([]);
});

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, it, vi } from "vitest";
import { CLI, lines, ROOT, sandbox, scratch } from "../../../test/support/sandbox.ts";
import { run } from "../../../test/support/shell.ts";

const DRIVER = realpathSync(join(ROOT, "packages/sqlite/node_modules/better-sqlite3"));

const NO_BUILTIN = process.allowedNodeEnvironmentFlags.has("--no-experimental-sqlite")
  ? "--no-experimental-sqlite"
  : "";

/** The bundle with nothing beside it. Its npm gives the checkout's driver; scripts/check-install.mjs uses the real one. */
function bareCli(extraEnv = {}) {
  const [home, cache] = [scratch(), scratch()];
  cpSync(dirname(CLI), join(home, "dist"), { recursive: true });
  const npm = `#!/bin/sh
    echo "added 1 package"
    echo called >> "${home}/calls"
    eval "$BEFORE_INSTALL"
    mkdir node_modules && ln -s "${DRIVER}" node_modules/better-sqlite3`;
  writeFileSync(join(home, "npm"), npm, { mode: 0o755 });
  const box = sandbox({
    PATH: home + delimiter + process.env.PATH,
    NODE_PATH: "",
    NODE_OPTIONS: NO_BUILTIN,
    SEEN_CACHE_DIR: cache,
    ...extraEnv,
  });
  writeFileSync(box.path("items"), "a\n");
  const command = (backend) => [
    join(home, "dist/seen.cjs"),
    ...`run c items --backend ${backend} -- echo a`.split(" "),
  ];
  const options = (BEFORE_INSTALL) => ({ cwd: box.dir, env: { ...box.env, BEFORE_INSTALL } });
  return {
    filter: (before = "", backend = "sqlite") => run([process.execPath, ...command(backend)], options(before)),
    start: (before) => spawn(process.execPath, command("sqlite"), { ...options(before), detached: true }),
    installs: () => (existsSync(join(home, "calls")) ? lines(readFileSync(join(home, "calls"), "utf8")).length : 0),
    folders: () => readdirSync(cache).flatMap((name) => (name.endsWith(".lock") ? [] : join(cache, name))),
  };
}

it("JSONL needs nothing beside the bundle", async () => {
  const cli = bareCli();
  expect(await cli.filter("", "jsonl")).toMatchObject({ status: 0, stdout: "a\n" });
  expect([cli.installs(), cli.folders()]).toEqual([0, []]);
});

it("several first uses of SQLite at once install it once, and say so on standard error only", async () => {
  const cli = bareCli();
  const runs = await Promise.all([1, 2, 3, 4].map(() => cli.filter("sleep 1")));
  expect(runs.map(({ status }) => status)).toEqual([0, 0, 0, 0]);
  expect(runs.map(({ stdout }) => stdout).join("")).toBe("a\n");
  expect(runs.filter(({ stderr }) => stderr.includes("setting up the SQLite driver"))).toHaveLength(1);
  expect(await cli.filter()).toEqual({ status: 0, stdout: "", stderr: "" });
  expect(cli.installs()).toBe(1);
});

it("a set-up that fails is an error with its cause, and the next run tries again", async () => {
  const cli = bareCli();
  const stderr = expect.stringMatching(/missing_dependency.*Cannot set up the SQLite driver.*no registry/);
  expect(await cli.filter("echo no registry >&2; exit 1")).toEqual({ status: 2, stdout: "", stderr });
  expect(cli.folders()).toEqual([]);
  expect(await cli.filter()).toMatchObject({ status: 0, stdout: "a\n" });
});

it("a driver that does not run on this system is not kept, and deleting it is not the advice", async () => {
  const cli = bareCli();
  const driver = "node_modules/better-sqlite3";
  const { status, stderr } = await cli.filter(
    `mkdir -p ${driver}; echo 'throw new Error("GLIBC_2.34 not found")' > ${driver}/index.js; exit`,
  );
  expect([status, cli.folders()]).toEqual([2, []]);
  expect(stderr).toMatch(/Node 22\.16.*GLIBC_2\.34 not found/);
  expect(stderr).not.toContain("Delete");
});

it("under `npm run`, the set-up takes the project's way to the registry, and not its rules for installing", async () => {
  const rules = ["allow_scripts", "strict_allow_scripts", "dry_run", "package_lock_only", "workspace", "location"];
  const cli = bareCli(Object.fromEntries([...rules, "proxy"].map((name) => [`npm_config_${name}`, "inherited"])));
  const { stderr } = await cli.filter("env | grep =inherited >&2; exit 1");
  expect(stderr.match(/\w+(?==inherited)/g)).toEqual(["npm_config_proxy"]);
});

it("a set-up that is killed holds nobody up, and what it left is removed", async () => {
  const cli = bareCli();
  const killed = cli.start("sleep 60");
  await vi.waitUntil(() => cli.installs() === 1, 60_000);
  process.kill(-killed.pid, "SIGKILL");
  await once(killed, "exit");
  expect(await cli.filter()).toMatchObject({ status: 0, stdout: "a\n" });
  expect(cli.folders()).toHaveLength(1);
});

it("a damaged driver is named, and deleting it mends it", async () => {
  const cli = bareCli();
  await cli.filter();
  const [folder] = cli.folders();
  rmSync(join(folder, "node_modules"), { recursive: true });
  expect(await cli.filter()).toMatchObject({ status: 2, stderr: expect.stringContaining(`Delete ${folder} `) });
  rmSync(folder, { recursive: true });
  expect(await cli.filter()).toMatchObject({ status: 0, stdout: "" });
});

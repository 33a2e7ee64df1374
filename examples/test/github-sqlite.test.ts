// What the Action pushes after a job was killed inside a write to SQLite.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, scratch } from "../../test/support/sandbox.ts";
import { git, job, mark, startGitHub } from "./github-runner.ts";

// The copy of the command finds the checkout's driver, rather than set one up.
const env = { NODE_PATH: join(ROOT, "node_modules"), SEEN_BACKEND: "sqlite" };

/** With so small a cache, the file has been written to long before the commit. */
const HALF_WRITTEN = `
db.execute("PRAGMA cache_size = 1")
db.execute("BEGIN")
db.execute("DELETE FROM fingerprints")
db.execute("CREATE TABLE filler AS SELECT zeroblob(1000000)")`;
const ONLY_IN_THE_LOG = `
db.execute("PRAGMA journal_mode = WAL")
db.execute("CREATE TABLE late (x)")`;

/** A command that runs `statements` on a database, and is killed. */
function killedAfter(statements, path) {
  const script = join(scratch(), "write.py");
  const open = `import os, sqlite3\ndb = sqlite3.connect("${path}", isolation_level=None)`;
  writeFileSync(script, `${open}${statements}\nos.kill(os.getpid(), 9)\n`);
  return `python3 ${script} || exit $?`;
}

/** Whether a new checkout's database has these bytes. */
const pushed = (hub, path, text) => git(hub.remote, "cat-file", "blob", `main:${path}`).includes(text);

test.each([
  ["an ignored journal", "*.db-journal\n", ".state/seen.db", ".state"],
  ["a journal that is not ignored", "", ".state/seen.db", ".state"],
  ["a journal beside the one file in paths", "", ".state/seen.db", ".state/seen.db"],
  ["the journal of a file with another name", "*-journal\n", ".state/bot.sqlite", ".state"],
])("a write that was cut off is undone from %s", async (_name, ignored, path, paths) => {
  const hub = await startGitHub({ ".gitignore": ignored });
  const write = `${mark("a")}; touch .state/seen.db-new-1; cp .state/seen.db whole; rm .state/seen.db; cp whole ${path}`;
  const [whole, run] = [join(scratch(), "whole"), killedAfter(HALF_WRITTEN, path)];
  const { statuses } = await hub.runJob(job(`${write}; cp whole ${whole}; ${run}`, { paths }), { env });
  expect([statuses, hub.files()]).toEqual([
    [0, 137, 0],
    [".gitignore", path, "README"],
  ]);
  expect(git(hub.remote, "rev-parse", `main:${path}`)).toBe(git(hub.remote, "hash-object", whole));
});

test("what is only in a write-ahead log is pushed", async () => {
  const hub = await startGitHub({ ".gitignore": "seen.db-*\n" });
  await hub.runJob(job(`${mark("a")}; ${killedAfter(ONLY_IN_THE_LOG, ".state/seen.db")}`), { env });
  expect(hub.files()).toEqual([".gitignore", ".state/seen.db", "README"]);
  expect(pushed(hub, ".state/seen.db", "CREATE TABLE late")).toBe(true);
});

test("a journal that cannot be applied is pushed too, and the next run applies it", async () => {
  const hub = await startGitHub({ ".gitignore": "seen.db-*\n" });
  const run = `${mark("a")}; rm "$(command -v seen)"; ${killedAfter(HALF_WRITTEN, ".state/seen.db")}`;
  expect((await hub.runJob(job(run), { env })).log).toMatch(/::warning::.*seen\.db-journal could not be applied/);
  expect((await hub.runJob(job("seen is-new c a"), { env })).statuses).toEqual([0, 1, 0]);
  expect(hub.files()).toEqual([".gitignore", ".state/seen.db", "README"]);
});

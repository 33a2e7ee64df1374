import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { inChild } from "../../../test/support/child-tracker.ts";
import { gitIn } from "../../../test/support/git.ts";
import { scratch } from "../../../test/support/sandbox.ts";
import { keys, newAmong, track } from "../../../test/support/trackers.ts";
import { sqlite } from "../src/index.ts";
import { Driver } from "./driver.ts";

const open = (path) => track(sqlite({ path }));

async function mark(path, items) {
  const seen = open(path);
  await seen.markSurfaced("job", items);
  await seen.close();
}

/** What is new among these to a file, which must be sound. */
async function newIn(path, items) {
  const seen = open(path);
  const fresh = await newAmong(seen, items);
  await seen.close();
  const db = new Driver(path);
  expect(db.pragma("integrity_check", { simple: true })).toBe("ok");
  db.close();
  return fresh;
}

/** A copy of the file without its logs, as git would commit it. By `cp`, which leaves this process's locks alone. */
function alone(path) {
  const copy = join(scratch(), "seen.db");
  execFileSync("cp", [path, copy]);
  return copy;
}

/** "base" is committed on main. With `wal`, the file was made outside git, or by a release that always kept a log. */
async function repository({ wal = false } = {}) {
  const dir = scratch();
  const path = join(dir, "seen.db");
  if (wal) await mark(path, ["base"]);
  const git = gitIn(dir);
  fs.writeFileSync(join(dir, ".gitignore"), "seen.db-*\n");
  await git.commit(mark(path, ["base"]));
  return { dir, path, git, logs: () => fs.readdirSync(dir).filter((name) => name.startsWith("seen.db-")) };
}

/** The file and the write-ahead log that a kill leaves after marking these on a copy of `path`. */
async function killedWithWal(path, items) {
  const copy = alone(path);
  await inChild(
    "sqlite",
    { path: copy },
    `await seen.markSurfaced("job", ${JSON.stringify(items)}); process.kill(process.pid, 9)`,
  );
  expect(fs.statSync(`${copy}-wal`).size).toBeGreaterThan(0);
  return copy;
}

/** Kills a writer that has synced its journal and overwritten some of the file. */
async function killInCommit(path) {
  const script = `
    const db = new (await (await import("../dist/driver.js")).loadDriver())(process.argv[1]);
    db.exec("PRAGMA cache_size = 1; BEGIN; UPDATE consumers SET records = 0; DELETE FROM slots; DELETE FROM fingerprints");
    db.exec("INSERT INTO notes (consumer, book, line) VALUES (1, 'sources', zeroblob(500000))");
    process.kill(process.pid, 9);`;
  await once(
    spawn(process.execPath, ["--input-type=module", "-e", script, path], { cwd: import.meta.dirname }),
    "exit",
  );
  expect(fs.readFileSync(`${path}-journal`)[0]).not.toBe(0);
}

test.each([false, true])("the file is whole by itself after each write (it had a log: %s)", async (wal) => {
  const { path, logs } = await repository({ wal });
  const seen = open(path);
  for (const key of ["a", "b"]) {
    await seen.markSurfaced("job", key);
    expect(logs()).toEqual([]);
    expect(await newIn(alone(path), ["base", key])).toEqual([]);
  }
});

test("so it is while another connection holds on to the log", async () => {
  const { path, logs } = await repository({ wal: true });
  const [reader, writer] = [open(path), open(path)];
  await reader.isNew("job", "a");
  await writer.markSurfaced("job", "a");
  expect(await newIn(alone(path), ["base", "a"])).toEqual([]);
  expect(await reader.isNew("job", "a")).toBe(false);
  await reader.close();
  await writer.markSurfaced("job", "b");
  expect(logs()).toEqual([]);
});

test("a run with nothing new leaves the file as it was", async () => {
  const { path, git } = await repository({ wal: true });
  await mark(path, ["base"]);
  expect(git("status", "--porcelain")).toBe("");
});

test("a live tracker follows a checkout, and writes to the new file", async () => {
  const { path, git } = await repository();
  const seen = open(path);
  git("checkout", "-b", "other");
  await git.commit(seen.markSurfaced("job", "a"));
  git("checkout", "main");
  await seen.markSurfaced("job", "b");
  expect(await newAmong(seen, ["base", "a", "b"])).toEqual(["a"]);
  expect(await newIn(path, ["base", "a", "b"])).toEqual(["a"]);
});

test.each([1, 3000])("a pull of %i records beside a leftover write-ahead log gives what was pulled", async (count) => {
  const { path, git, logs } = await repository({ wal: true });
  const [theirs, killed] = [alone(path), await killedWithWal(path, ["a", "b"])];
  await mark(theirs, keys(count));
  git("checkout", "-b", "theirs");
  await git.commit(fs.copyFileSync(theirs, path));
  git("checkout", "main");
  for (const suffix of ["-wal", "-shm"]) fs.copyFileSync(killed + suffix, path + suffix);
  git("merge", "--ff-only", "theirs");
  const body = `return (await seen.bulkFilter("job", ${JSON.stringify(["base", "a", ...keys(count)])})).new`;
  const startAt = Date.now() + 1000;
  const answers = await Promise.all(keys(3).map(() => inChild("sqlite", { path }, body, { startAt })));
  expect(answers).toEqual([["a"], ["a"], ["a"]]);
  expect([git("status", "--porcelain"), logs()]).toEqual(["", []]);
});

test("a write-ahead log that was copied along with its file is kept", async () => {
  const { path } = await repository({ wal: true });
  const killed = await killedWithWal(path, keys(300));
  for (const suffix of ["-wal", ""]) fs.copyFileSync(killed + suffix, path + suffix);
  expect(await newIn(path, ["base", ...keys(300)])).toEqual([]);
});

test("outside git, a backup that is restored beside a leftover log is what it was", async () => {
  const path = join(scratch(), "seen.db");
  await mark(path, keys(100));
  const backup = alone(path);
  await mark(path, keys(3000));
  const killed = await killedWithWal(path, ["a", ...keys(300, "lost")]);
  // Longer than a tick of the file system's clock.
  await sleep(30);
  fs.copyFileSync(backup, killed);
  expect(await newIn(killed, [...keys(101), "a"])).toEqual(["item-100", "a"]);
});

test.each([
  ["in place", (path) => path],
  [
    "in a copy",
    (path) => {
      const copy = join(scratch(), "seen.db");
      for (const suffix of ["-journal", ""]) fs.copyFileSync(path + suffix, copy + suffix);
      return copy;
    },
  ],
])("a commit that was killed halfway is undone %s", async (_, place) => {
  const { path } = await repository();
  await mark(path, keys(2000));
  await killInCommit(path);
  expect(await newIn(place(path), keys(2001))).toEqual(["item-2000"]);
});

test.each([1, 3000])("a pull of %i records after a commit that was killed gives what was pulled", async (count) => {
  const { path, git, logs } = await repository();
  git("checkout", "-b", "theirs");
  await git.commit(mark(path, keys(count)));
  git("checkout", "main");
  await mark(path, keys(2000, "ours"));
  await killInCommit(path);
  git("reset", "--hard", "theirs");
  expect(await newIn(path, ["base", ...keys(count), "ours-0"])).toEqual(["ours-0"]);
  expect([git("status", "--porcelain"), logs()]).toEqual(["", []]);
});

test("a reader that never pauses does not keep a writer out", async () => {
  const { path } = await repository();
  const reading = inChild(
    "sqlite",
    { path },
    `await seen.markSurfaced("job", "reading");
    while (await seen.isNew("job", "item-99"));`,
  );
  const seen = open(path);
  onTestFinished(() => mark(path, ["item-99"]));
  while (await seen.isNew("job", "reading")) await sleep(10);
  for (const key of keys(100)) await seen.markSurfaced("job", key);
  await reading;
  expect(await newAmong(seen, keys(100))).toEqual([]);
});

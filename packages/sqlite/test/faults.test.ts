import { copyFileSync, readdirSync, readFileSync, renameSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { inChild } from "../../../test/support/child-tracker.ts";
import { contentsOf, openStore, testFileFaults } from "../../../test/support/file-faults.ts";
import { scratch } from "../../../test/support/sandbox.ts";
import { failure, keys, newAmong, track } from "../../../test/support/trackers.ts";
import { Database } from "../src/database.ts";
import { sqlite } from "../src/index.ts";
import { Driver } from "./driver.ts";

const optionsIn = (dir) => ({ path: join(dir, "seen.db") });

testFileFaults(sqlite, optionsIn, (dir) => {
  const db = new Driver(optionsIn(dir).path).exec("BEGIN IMMEDIATE");
  return () => db.close();
});

async function database(items = keys(500)) {
  const dir = scratch();
  const { path } = optionsIn(dir);
  const open = () => track(sqlite({ path }));
  const first = open();
  await first.markSurfaced("job", items);
  await first.close();
  return { dir, path, open };
}

const run = (path, sql) => new Driver(path).exec(sql).close();

test.each([
  ["an empty file", (path) => truncateSync(path, 0), "store_damaged"],
  ["a cut-off file", (path) => truncateSync(path, 8192), "store_damaged"],
  ["a text file", (path) => writeFileSync(path, "not a database\n".repeat(100)), "store_damaged"],
  ["overwritten pages", (path) => writeFileSync(path, readFileSync(path).fill(0xff, 4096)), "store_damaged"],
  ["another program's database", (path) => run(path, "PRAGMA application_id = 0"), "store_damaged"],
  ["a newer schema", (path) => run(path, "PRAGMA user_version = 4"), "store_too_new"],
  ["a newer header", (path) => run(path, `UPDATE consumers SET header = '{"format":99}'`), "store_too_new"],
])("%s is refused untouched", async (_, spoil, code) => {
  const { dir, path, open } = await database();
  spoil(path);
  const before = contentsOf(dir);
  const seen = open();
  await failure(seen.isNew("job", "item-1"), code);
  await failure(seen.markSurfaced("job", "a"), code);
  await seen.close();
  expect(contentsOf(dir)).toEqual(before);
});

test("diagnose finds damage that a look-up does not touch", async () => {
  const { path, open } = await database();
  const sound = open();
  expect(await sound.diagnose("job")).toEqual([]);
  await sound.close();
  const bytes = readFileSync(path);
  const page = Math.floor(bytes.indexOf('"item-250"') / 4096) * 4096;
  writeFileSync(path, bytes.fill(0xff, page, page + 4096));
  expect(await open().diagnose("job")).toMatchObject([{ code: "store_damaged" }]);
});

test("a file deleted under a live tracker is an error, and its successor is left alone", async () => {
  const { dir, open } = await database();
  const seen = open();
  await seen.markSurfaced("job", "a");
  rmSync(dir, { recursive: true });
  await failure(seen.isNew("job", "a"), "store_damaged");
  await open().markSurfaced("job", "b");
  await failure(seen.markSurfaced("job", "c"), "store_damaged");
  await seen.close();
  expect(await newAmong(open(), ["a", "b", "c"])).toEqual(["a", "c"]);
});

test("a file replaced under a live tracker is an error", async () => {
  const { path, open } = await database();
  const seen = open();
  await seen.isNew("job", "a");
  copyFileSync((await database(["a"])).path, `${path}.backup`);
  renameSync(`${path}.backup`, path);
  await failure(seen.isNew("job", "a"), "store_damaged");
});

test("a killed process's log is recovered, but never replayed into a new database", async () => {
  const { dir, path, open } = await database();
  const markAndDie = (key) =>
    inChild("sqlite", { path }, `await seen.markSurfaced("job", "${key}"); process.kill(process.pid, "SIGKILL")`);
  expect(await markAndDie("a")).toBe("SIGKILL");
  expect(await inChild("sqlite", { path }, `return seen.isNew("job", "a")`)).toBe(false);
  await markAndDie("b");
  rmSync(path);
  expect((await failure(open().markSurfaced("job", "c"), "store_damaged")).message).toContain("-wal");
  expect(readdirSync(dir)).not.toContain("seen.db");
});

test("a first write that does not fit leaves no file to be taken for damage", async () => {
  const dir = scratch();
  const body = `return codeOf(seen.markSurfaced("job", "a"))`;
  expect(await inChild("sqlite", optionsIn(dir), body, { fileLimit: 8192 })).toBe("write_failed");
  expect(readdirSync(dir)).toEqual([]);
});

test("commits go to a write-ahead log that is synced in full", async () => {
  const db = new Database((await database()).path);
  const pragma = (name) => db.read(undefined, ({ sql }) => sql(`PRAGMA ${name}`).pluck().get());
  expect([await pragma("journal_mode"), await pragma("synchronous")]).toEqual(["wal", 3]);
  db.close();
});

test.each(["", ":memory:"])("the path %j, which would keep nothing, is refused", (path) => {
  expect(() => sqlite({ path })).toThrow(expect.objectContaining({ code: "invalid_settings" }));
});

test("a round of consumers checks the file once, and the next round checks it again", async () => {
  const backend = sqlite({ path: (await database()).path });
  const stores = await Promise.all(keys(5).map((consumer) => openStore(backend, { consumer })));
  const read = vi.spyOn(Database.prototype, "read");
  for (const store of [...stores, ...stores]) expect(await store.diagnose()).toEqual([]);
  expect(read).toHaveBeenCalledTimes(2);
  read.mockRestore();
});

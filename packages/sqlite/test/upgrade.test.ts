import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inChild } from "../../../test/support/child-tracker.ts";
import { contentsOf, openStore, rowsOf } from "../../../test/support/file-faults.ts";
import { gitIn } from "../../../test/support/git.ts";
import { ROOT, scratch } from "../../../test/support/sandbox.ts";
import { keys } from "../../../test/support/trackers.ts";
import { sqlite } from "../src/index.ts";
import { Driver } from "./driver.ts";

const row = { rank: "r", text: "{}" };

function released(inGit = false) {
  const dir = scratch();
  const path = join(dir, "seen.db");
  copyFileSync(join(ROOT, "test/fixtures/stores/v1/seen.db"), path);
  if (inGit) gitIn(dir);
  const contents = () => {
    const db = new Driver(path);
    const all = (table) => db.prepare(`SELECT * FROM ${table}`).all();
    const tables = ["fingerprints", "records", "slots", "leases", "notes"].map(all);
    const version = db.pragma("user_version", { simple: true });
    db.close();
    return { version, tables };
  };
  return { dir, path, contents };
}

/** In a child: sets a row, doing `first` once the schema has been changed and before the commit. */
const setRow = (path, name, first = "") => `
  const other = backend({ path: ${JSON.stringify(path)} });
  const row = { rank: "r", get text() { ${first}; return "{}"; } };
  await (await other.open("news")).update({}, () => ({ pending: new Map([["${name}", row]]) }));
  await other.close();`;

test.each([false, true])("using a version 1 file without changing it writes nothing (in git: %s)", async (inGit) => {
  const { dir, path } = released(inGit);
  const before = contentsOf(dir);
  const backend = sqlite({ path });
  const store = await openStore(backend, { consumer: "news" });
  const query = { pending: ["a"], facts: ["b"] };
  expect(await store.read(query)).toMatchObject({ pending: [undefined], facts: [undefined] });
  await store.update(query, () => undefined);
  expect([await rowsOf(store), (await store.totals()).pending]).toEqual([[], 0]);
  await backend.close();
  expect(contentsOf(dir)).toEqual(before);
});

test.each([false, true])(
  "overlapping runs upgrade it once, under a reader that follows (in git: %s)",
  async (inGit) => {
    const { path, contents } = released(inGit);
    const { tables } = contents();
    const reader = await openStore(sqlite({ path }), { consumer: "news" });
    expect(await rowsOf(reader)).toEqual([]);
    const startAt = Date.now() + 1000;
    await Promise.all(keys(4).map((name) => inChild("sqlite", { path }, setRow(path, name), { startAt })));
    expect(await rowsOf(reader)).toEqual(keys(4).map((name) => ({ name, ...row })));
    expect(contents()).toEqual({ version: 2, tables });
  },
);

test("a kill during the upgrade leaves version 1, and the next write does it again", async () => {
  const { path, contents } = released();
  const { tables } = contents();
  expect(await inChild("sqlite", { path }, setRow(path, "a", "process.kill(process.pid, 9)"))).toBe("SIGKILL");
  expect(contents()).toEqual({ version: 1, tables });
  await inChild("sqlite", { path }, setRow(path, "b"));
  expect(contents()).toEqual({ version: 2, tables });
  expect(await rowsOf(await openStore(sqlite({ path }), { consumer: "news" }))).toEqual([{ name: "b", ...row }]);
});

import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inChild } from "../../../test/support/child-tracker.ts";
import { contentsOf, openStore, rowName, rowsOf } from "../../../test/support/file-faults.ts";
import { gitIn } from "../../../test/support/git.ts";
import { ROOT, scratch } from "../../../test/support/sandbox.ts";
import { keys } from "../../../test/support/trackers.ts";
import { sqlite } from "../src/index.ts";
import { Driver } from "./driver.ts";

const row = { rank: "r", text: "{}" };

function released(version, inGit = false) {
  const dir = scratch();
  const path = join(dir, "seen.db");
  copyFileSync(join(ROOT, `test/fixtures/stores/v${version}/seen.db`), path);
  if (inGit) gitIn(dir);
  const contents = () => {
    const db = new Driver(path);
    const all = (table) => db.prepare(`SELECT * FROM ${table}`).all();
    const tables = ["fingerprints", "records", "slots", "leases", "notes"].map(all);
    const schema = db.pragma("user_version", { simple: true });
    db.close();
    return { version: schema, tables };
  };
  return { dir, path, contents };
}

const CASES = [1, 2].flatMap((version) => [false, true].map((inGit) => [version, inGit]));
const openNews = (path) => openStore(sqlite({ path }), { consumer: "news" });

/** In a child: adds a row, doing `first` once the schema has been changed and before the commit. */
const addRow = (path, name, first = "") => `
  const other = backend({ path: ${JSON.stringify(path)} });
  const row = { rank: "r", get text() { ${first}; return "{}"; }, body: "1" };
  await (await other.open("news")).update({}, () => ({ pending: new Map([["${name}", row]]) }));
  await other.close();`;

test.each(CASES)("using a version %i file without changing it writes nothing (in git: %s)", async (version, inGit) => {
  const { dir, path } = released(version, inGit);
  const before = contentsOf(dir);
  const backend = sqlite({ path });
  const store = await openStore(backend, { consumer: "news" });
  const query = { pending: ["a"], facts: ["b"], bodies: ["a"], slots: ["012345678"] };
  expect(await store.read(query)).toMatchObject({ pending: [undefined], facts: [undefined], bodies: [undefined] });
  await store.update(query, () => undefined);
  const rows = await rowsOf(store);
  expect([rows.length > 0, (await store.totals()).pending]).toEqual([version === 2, rows.length]);
  await store.earlierLeases();
  await backend.close();
  expect(contentsOf(dir)).toEqual(before);
});

test.each(CASES)("overlapping runs upgrade version %i once, under a reader (in git: %s)", async (version, inGit) => {
  const { path, contents } = released(version, inGit);
  const { tables } = contents();
  const reader = await openNews(path);
  const [earlier, totals] = [await rowsOf(reader), await reader.totals()];
  const names = [0, 1, 2, 3].map((number) => rowName(number)).sort();
  const startAt = Date.now() + 1000;
  await Promise.all(names.map((name) => inChild("sqlite", { path }, addRow(path, name), { startAt })));
  expect(await rowsOf(reader)).toEqual([...earlier, ...names.map((name) => ({ name, ...row }))]);
  expect(await reader.totals()).toEqual({ ...totals, pending: totals.pending + 4 });
  const found = await reader.read({ slots: [names[0].slice(0, 9)], bodies: [names[0]] });
  expect(found).toMatchObject({ fingerprints: names[0], bodies: ["1"] });
  expect(contents()).toEqual({ version: 3, tables });
});

test.each([1, 2])("a kill during the upgrade leaves version %i, and the next write does it again", async (version) => {
  const { path, contents } = released(version);
  const { tables } = contents();
  const killed = addRow(path, rowName(1), "process.kill(process.pid, 9)");
  expect(await inChild("sqlite", { path }, killed)).toBe("SIGKILL");
  expect(contents()).toEqual({ version, tables });
  await inChild("sqlite", { path }, addRow(path, rowName(2)));
  expect(contents()).toEqual({ version: 3, tables });
  expect(await rowsOf(await openNews(path), "pending", "r")).toEqual([{ name: rowName(2), ...row }]);
});

test.each([false, true])(
  "the items of version 2 leave the file, delivered or converted (in git: %s)",
  async (inGit) => {
    const { path } = released(2, inGit);
    const db = new Driver(path);
    const insert = db.prepare("INSERT INTO pending SELECT id, ?, '1', ? FROM consumers WHERE name = 'news'");
    db.exec("BEGIN");
    for (const kind of ["DELIVERED", "WAITING"]) {
      for (const name of keys(500, kind)) insert.run(name, JSON.stringify(`${kind}-SECRET`.padEnd(300)));
    }
    db.exec("COMMIT");
    db.exec("PRAGMA secure_delete = OFF; DELETE FROM pending WHERE name LIKE 'DELIVERED%'");
    db.exec("UPDATE consumers SET pending = pending + 500 WHERE name = 'news'").close();
    const secretsAfter = async (change) => {
      const backend = sqlite({ path });
      await (await openStore(backend, { consumer: "news" })).update({}, () => change);
      await backend.close();
      return [...new Set(readFileSync(path, "latin1").match(/(DELIVERED|WAITING)-SECRET/g))].sort();
    };
    expect(await secretsAfter(undefined)).toEqual(["DELIVERED-SECRET", "WAITING-SECRET"]);
    expect(await secretsAfter({ facts: new Map([["a", row]]) })).toEqual(["WAITING-SECRET"]);
    expect(await secretsAfter({ pending: new Map(keys(500, "WAITING").map((name) => [name, undefined])) })).toEqual([]);
  },
);

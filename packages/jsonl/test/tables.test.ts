import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { slotsOf, splitFingerprints } from "@seen/core/backend";
import { expect, onTestFinished, test, vi } from "vitest";
import { openStore, rowName, rowsOf, seeded } from "../../../test/support/file-faults.ts";
import { gitIn } from "../../../test/support/git.ts";
import { lines, scratch } from "../../../test/support/sandbox.ts";
import { keys } from "../../../test/support/trackers.ts";
import { jsonl } from "../src/index.ts";
import { folder } from "./folder.ts";

/** `write` takes a value for each name; undefined deletes the row. */
async function table(files = folder()) {
  const backend = jsonl({ dir: files.dir });
  const warnings = [];
  const store = await openStore(backend, { warn: (_, message) => warnings.push(message) });
  await store.update({}, ({ header }) => (header ? undefined : { header: "{}\n" }));
  const rowFor = ([name, value]) => [name, value === undefined ? value : { rank: "r", text: JSON.stringify(value) }];
  return {
    files,
    store,
    warnings,
    close: () => backend.close(),
    write: (values) => store.update({}, () => ({ pending: new Map(Object.entries(values).map(rowFor)) })),
    values: async () => Object.fromEntries((await rowsOf(store)).map(({ name, text }) => [name, JSON.parse(text)])),
    text: () => fs.readFileSync(files.pending, "utf8"),
  };
}

const all = (names, value) => Object.fromEntries(names.map((name) => [name, value]));

test.each([0, 50, 5000])("rows that come and go leave the file as it was, after a backlog of %i", async (count) => {
  const { files, write, close, text } = await table();
  const git = gitIn(files.root);
  await write(all(keys(count), "x".repeat(300)));
  await write({ "item-7": undefined });
  await git.commit(close());
  const run = await table(files);
  await run.write(all(["a", "b", "c"], 0));
  for (const name of ["b", "a", "c"]) {
    await run.write({ [name]: 1 });
    expect(text()).toContain(`"name":"${name}"`);
    await run.write({ [name]: undefined });
  }
  // A large file is not cut short at once, since others would have to read it again each time.
  if (count > 50) await run.close();
  expect(git("status", "--porcelain")).toBe("");
});

test("a run leaves one line for each row of a small table", async () => {
  const { write, close, text } = await table();
  await write(all(["a", "b", "c"], 0));
  await write({ a: undefined, b: { attempts: 1 } });
  await close();
  expect(lines(text()).map((line) => JSON.parse(line))).toMatchObject([
    { name: "c", rank: "r", row: 0 },
    { name: "b", rank: "r", row: { attempts: 1 } },
  ]);
});

test("a row that is set again and again does not grow the file without end", async () => {
  const { write, values, text } = await table();
  for (const key of keys(100)) await write({ a: key.padEnd(20_000) });
  expect(text().length).toBeLessThan(400_000);
  expect(await values()).toEqual({ a: "item-99".padEnd(20_000) });
});

test("processes that take turns beside a backlog parse only each other's new lines", async () => {
  const first = await table();
  await first.write(all(keys(3000), "backlog"));
  const second = await table(first.files);
  await second.store.totals();
  const parse = vi.spyOn(JSON, "parse");
  for (const [at, name] of keys(10).entries())
    await [second, first][at % 2].write({ [name]: undefined, [`new-${at}`]: 1 });
  expect((await second.store.read({ pending: ["item-9", "item-10"] })).pending).toEqual([undefined, '"backlog"']);
  expect(parse.mock.calls.filter(([text]) => text.includes("backlog"))).toEqual([]);
  parse.mockRestore();
});

test.each(keys(12).map((_, seed) => seed))("a merge loses no row that a side set or kept (seed %i)", async (seed) => {
  const random = seeded(seed);
  const { files, write, values } = await table();
  const git = gitIn(files.root);
  const hasUnion = seed % 3 > 0;
  if (!hasUnion) fs.writeFileSync(files.attributes, "*.jsonl text\n");
  const names = keys(8);
  await git.commit(write(all(names.slice(0, 5), "base")));
  const base = await values();
  git("branch", "other");
  const sides = [];
  for (const branch of ["other", "main"]) {
    git("checkout", branch);
    const side = await table(files);
    for (let step = 0; step < 8; step++)
      await side.write({ [names[random(8)]]: random(2) ? `${branch} ${step}` : undefined });
    if (random(4) === 0) await side.write(all(names, undefined));
    await git.commit(random(2) && side.close());
    sides.push(await values());
  }
  try {
    git("merge", "other");
  } catch (error) {
    if (hasUnion) throw error;
  }

  const check = (merged) => {
    for (const name of names) {
      const changed = sides.map((side) => side[name]).filter((value) => value && value !== "base");
      if (changed.length > 0) expect(changed).toContain(merged[name]);
      else if (base[name] && sides.every((side) => side[name])) expect(merged[name]).toBe("base");
    }
  };
  check(await values());
  const doubled = lines(fs.readFileSync(files.pending, "utf8").repeat(2)).map((line) => [random(1000), `${line}\n`]);
  fs.writeFileSync(
    files.pending,
    doubled
      .sort(([a], [b]) => a - b)
      .map(([, line]) => line)
      .join(""),
  );
  expect(Object.keys(await values())).toEqual(
    expect.arrayContaining(names.filter((name) => sides.some((side) => side[name] && side[name] !== "base"))),
  );
  await write(all(names, undefined));
  expect(await (await table(files)).values()).toEqual({});
});

test("malformed lines are warned of and outlive every row, but a torn one goes with its own", async () => {
  const { files, store, write, values, close, text, warnings } = await table();
  await write({ a: { deep: { b: 1 } } });
  const bad = ["<<<<<<< HEAD", "null", '{"name":"a"}', '{"name":"a b","replaces":[]}', text().slice(0, -2)];
  fs.appendFileSync(files.pending, bad.join("\n"));
  await write({ b: 2 });
  expect(await values()).toEqual({ a: { deep: { b: 1 } }, b: 2 });
  expect(warnings.map((message) => /line (\d) of .*pending/.exec(message)[1])).toEqual(["2", "3", "4", "5", "6"]);
  expect(await store.diagnose()).toMatchObject([{ code: "malformed_line" }]);
  await write(all(["a", "b"], undefined));
  await close();
  expect(lines(text())).toEqual(bad.slice(0, -1));
});

test("a checkout with a BOM and CRLF, and without the last newline, is read and written", async () => {
  const { files, write, text } = await table();
  await write({ a: "é", b: 2 });
  fs.writeFileSync(files.pending, `\ufeff${text().replaceAll("\n", "\r\n").trimEnd()}`);
  const next = await table(files);
  await next.write({ c: 3 });
  await next.close();
  expect([await (await table(files)).values(), next.warnings]).toEqual([{ a: "é", b: 2, c: 3 }, []]);
});

test.each([
  ["all of it", "."],
  ["only .local", "job/.local"],
  ["only the table", "job/seen.pending.jsonl"],
])("after a cache has restored %s, the tracked file is what counts", async (_, part) => {
  const { files, write, values } = await table();
  const archive = join(scratch(), "cache.tar");
  await write({ a: 1 });
  execFileSync("tar", ["-cf", archive, "-C", files.dir, part]);
  await write({ a: undefined });
  await write({ b: 2 });
  execFileSync("tar", ["-xf", archive, "-C", files.dir]);
  const expected = part === "job/.local" ? { b: 2 } : { a: 1 };
  expect([await values(), await (await table(files)).values()]).toEqual([expected, expected]);
});

/** Rows with bodies: "SECRET-0" and so on. */
async function outbox(count) {
  const opened = await table();
  const set = (rows) => opened.store.update({}, () => ({ pending: new Map(rows) }));
  await set(keys(count).map((_, at) => [rowName(at), { rank: "r", text: "0", body: `"SECRET-${at}"` }]));
  return { ...opened, set };
}

test("a row and its body are one line of JSON, and so is what erasing leaves", async () => {
  const { set, text } = await outbox(3);
  await set([
    [rowName(0), { rank: "r", text: "1" }],
    [rowName(1), undefined],
  ]);
  const rows = lines(text()).map((line) => JSON.parse(line));
  expect(rows.filter((line) => "row" in line || "body" in line)).toMatchObject([
    { name: rowName(2), row: 0, body: "SECRET-2" },
    { name: rowName(0), row: 1, body: "SECRET-0" },
  ]);
});

test("a merge keeps the body of a row that one side changed and the other deleted", async () => {
  const { files, store, set } = await outbox(2);
  const git = gitIn(files.root);
  await git.commit();
  git("checkout", "-b", "other");
  await git.commit(set([[rowName(0), { rank: "r", text: "1" }]]));
  git("checkout", "main");
  await git.commit(set([[rowName(0), undefined]]));
  git("merge", "other");
  const names = [rowName(0), rowName(1)];
  const found = await store.read({ pending: names, bodies: names });
  expect(found).toMatchObject({ pending: ["1", "0"], bodies: ['"SECRET-0"', '"SECRET-1"'] });
});

test.each([
  ["before it erased the row", ""],
  ["while it erased the row", " ".repeat(8)],
])("what a writer left when it was killed %s goes with the next change", async (_, erased) => {
  const { files, set, text } = await outbox(3);
  const before = text();
  await set([[rowName(0), undefined]]);
  const at = before.indexOf(',"row"');
  const killed = before.slice(0, at) + erased + before.slice(at + erased.length);
  fs.writeFileSync(files.pending, killed + text().slice(before.length));
  const next = await table(files);
  await next.write({ a: 1 });
  expect([text().match(/SECRET-\d/g), next.warnings]).toEqual([["SECRET-1", "SECRET-2"], []]);
});

test("a row that was cut off as its head changed is as it was before", async () => {
  const { files, set, text } = await outbox(2);
  const before = text();
  await set([[rowName(0), { rank: "r", text: "1" }]]);
  const added = text().slice(before.length, -1);
  for (let length = 1; length < added.length; length++) {
    fs.writeFileSync(files.pending, before + added.slice(0, length));
    const found = await (await table(files)).store.read({ pending: [rowName(0)], bodies: [rowName(0)] });
    expect(found).toMatchObject({ pending: ["0"], bodies: ['"SECRET-0"'] });
  }
});

const sorted = (joined) => splitFingerprints(joined).sort();

async function largeBacklog() {
  const writer = await table();
  const names = keys(3000).map((_, at) => rowName(at, 1000));
  await writer.write(all(names, "x".repeat(400)));
  await writer.write({ [names[1]]: undefined, [names[2]]: "changed" });
  return { writer, names };
}

test("a new process checks an item without parsing a large backlog", async () => {
  const { writer, names } = await largeBacklog();
  const parse = vi.spyOn(JSON, "parse");
  onTestFinished(() => parse.mockRestore());
  for (const name of [...names.slice(0, 4), rowName(5000)]) {
    const query = { slots: slotsOf(name) };
    const store = await openStore(jsonl({ dir: writer.files.dir }));
    parse.mockClear();
    const { fingerprints } = await store.read(query);
    expect(parse.mock.calls.length).toBeLessThan(100);
    expect(sorted(fingerprints)).toEqual(sorted((await writer.store.read(query)).fingerprints));
    expect(fingerprints.includes(name)).toBe(names.includes(name) && name !== names[1]);
  }
});

test("such a check warns of a malformed line that may be its item's", async () => {
  const { writer, names } = await largeBacklog();
  fs.appendFileSync(writer.files.pending, "<<<<<<< HEAD\n");
  const warn = vi.fn();
  const store = await openStore(jsonl({ dir: writer.files.dir }), { warn });
  expect((await store.read({ slots: slotsOf(names[0]) })).fingerprints).toContain(names[0]);
  expect(warn).toHaveBeenCalledOnce();
});

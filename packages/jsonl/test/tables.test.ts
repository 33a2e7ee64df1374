import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { openStore, rowsOf, seeded } from "../../../test/support/file-faults.ts";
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

test.each([0, 5000])("rows that come and go leave the file as it was, after a backlog of %i", async (count) => {
  const { files, write, text } = await table();
  const git = gitIn(files.root);
  await write(all(keys(count), "x".repeat(300)));
  await git.commit(write({ "item-7": undefined }));
  const run = await table(files);
  await run.write(all(["a", "b", "c"], 0));
  for (const name of ["b", "a", "c"]) {
    await run.write({ [name]: 1 });
    expect(text()).toContain(`"name":"${name}"`);
    await run.write({ [name]: undefined });
  }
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

test("a new process, and one that takes turns with another, parse only the lines that they write", async () => {
  const first = await table();
  await first.write(all(keys(3000), "backlog"));
  const parse = vi.spyOn(JSON, "parse");
  const second = await table(first.files);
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

test("malformed and torn lines are warned of, and outlive every row", async () => {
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
  expect(lines(text())).toEqual(bad);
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

import * as fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { openStore } from "../../../test/support/file-faults.ts";
import { lines } from "../../../test/support/sandbox.ts";
import { keys, newAmong } from "../../../test/support/trackers.ts";
import { jsonl } from "../src/index.ts";
import { folder, line } from "./folder.ts";

/** A store with a, b and c, each in a segment of its own, and its cache as it was after a. */
async function cached() {
  const store = folder();
  const seen = store.open();
  await seen.markSurfaced("job", "a");
  const early = fs.readFileSync(store.cache);
  await seen.markSurfaced("job", "b");
  await seen.markSurfaced("job", "c");
  return { ...store, early, whole: fs.readFileSync(store.cache) };
}

test("with an intact cache, a new process parses no record", async () => {
  const { dir, header } = await cached();
  const scheme = JSON.stringify(JSON.parse(lines(fs.readFileSync(header, "utf8"))[1]).urls);
  const store = await jsonl({ dir }).open("job", { scheme, fingerprintOf: () => expect.unreachable() });
  expect(await store.totals()).toMatchObject({ records: 3 });
});

test.each(
  Object.entries({
    stale: ({ cache, early }) => fs.writeFileSync(cache, early),
    torn: ({ cache, whole }) => fs.writeFileSync(cache, whole.subarray(0, -10)),
    zeroed: ({ cache, whole }) => fs.writeFileSync(cache, whole.fill(0, whole.length - 56)),
    garbled: ({ cache }) => fs.writeFileSync(cache, '{"after":""}\nnull\n'),
    unreadable: ({ cache }) => {
      fs.rmSync(cache);
      fs.mkdirSync(cache);
    },
    foreign: async ({ cache }) => {
      const other = folder();
      await other.open().markSurfaced("job", ["x", "y", "z"]);
      fs.copyFileSync(other.cache, cache);
    },
  }),
)("a cache that is %s changes no verdict", async (_, spoil) => {
  const store = await cached();
  await spoil(store);
  const seen = store.open();
  expect(await newAmong(seen, ["a", "b", "c", "x"])).toEqual(["x"]);
  await seen.markSurfaced("job", "d");
  expect(await newAmong(store.open(), ["a", "b", "c", "d", "x"])).toEqual(["x"]);
});

test("an edit that keeps the file's inode, size and modification time is noticed", async () => {
  const store = folder(line("a"));
  const seen = store.open();
  fs.utimesSync(store.records, 1000, 1000);
  await seen.markSurfaced("job", "a");
  // Longer than a tick of the file system's clock.
  await sleep(30);
  fs.writeFileSync(store.records, line("b"));
  fs.utimesSync(store.records, 1000, 1000);
  expect(await newAmong(seen, ["a", "b"])).toEqual(["a"]);
  expect(await newAmong(store.open(), ["a", "b"])).toEqual(["a"]);
});

test("a cache made under other URL settings is not used", async () => {
  const store = folder();
  await store.open().markSurfaced("job", "https://example.com/a?page=1");
  expect(await store.open({ ignoreParams: ["page"] }).isNew("job", "https://example.com/a?page=2")).toBe(false);
});

test("trackers that take turns see each other's records as the cache is rewritten", async () => {
  const store = folder();
  const trackers = [store.open(), store.open(), store.open()];
  for (const [at, key] of keys(120).entries()) {
    await trackers[at % 3].markSurfaced("job", key);
    if (at % 25 === 0) await trackers[at % 3].prune("job", { keep: 5 });
    expect(await newAmong(trackers[(at + 1) % 3], keys(at + 2))).toEqual([`item-${at + 1}`]);
  }
});

test("the leases of earlier formats are read, past a torn one, until the store is cleared", async () => {
  const files = folder();
  const store = await openStore(jsonl({ dir: files.dir }));
  await store.update({}, () => ({ header: "{}\n" }));
  fs.writeFileSync(files.earlierLeases, '["a","1"]\n["b","2"]\n["torn","1 17\n["a",null]\n["c","3"]\n');
  expect(Object.fromEntries(await store.earlierLeases())).toEqual({ b: "2", c: "3" });
  await store.update({}, () => ({ clear: true }));
  expect((await store.earlierLeases()).size).toBe(0);
});

test("a record is found without parsing the others, whatever was done to the file before", async () => {
  const store = folder(`\ufeff\n${line("é")}${line("b")}${line("b")}${line("c").trimEnd()}`);
  const parsed = [];
  const fingerprintFor = (key) => `${Buffer.from(key).toString("hex").padEnd(51, "0")}00---`;
  const context = {
    scheme: "",
    fingerprintOf: (text) => (text && parsed.push(text) ? fingerprintFor(JSON.parse(text).key) : undefined),
  };
  const change = async (what) => (await jsonl({ dir: store.dir }).open("job", context)).update({}, () => what);
  const entry = (key) => ({ fingerprint: fingerprintFor(key), record: line(key).trim() });
  await change({ add: [entry("d"), entry("ü")] });
  await change({ prune: [fingerprintFor("b")] });
  await change({ remove: [fingerprintFor("d")] });
  await change({ add: [entry("e")] });
  parsed.length = 0;
  const reader = await jsonl({ dir: store.dir }).open("job", context);
  const found = [];
  for await (const page of reader.records(["b", "d", "ü", "e"].map(fingerprintFor))) found.push(...page);
  expect(found).toEqual([entry("ü"), entry("e")]);
  expect(parsed).toHaveLength(2);
  expect(await reader.totals()).toMatchObject({ records: 4, fingerprints: 5, first: fingerprintFor("é") });
});

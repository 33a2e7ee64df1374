import { appendFileSync, chmodSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { keys, newAmong } from "../../../test/support/trackers.ts";
import { folder, line } from "./folder.ts";

const malformedLines = ({ warnings }) =>
  warnings.filter(({ code }) => code === "malformed_line").map(({ message }) => Number(/line (\d+)/.exec(message)[1]));

test("a file made elsewhere works in place, and is only added to", async () => {
  const full = {
    key: "https://example.com/post?utm_source=rss",
    content_hash: "9f86",
    seen_at: "2026-06-20T15:00:00Z",
    source_id: "example-blog",
    title: "A post",
    metadata: {},
  };
  const original = `${JSON.stringify(full)}\n{"key":"CVE-1"}\n`;
  const store = folder(original);
  const seen = store.open({ requireState: true });
  const edited = { url: "https://example.com/post", content_hash: "other", source_id: "example-blog" };
  expect(await seen.bulkFilter("job", ["http://www.example.com/post/", { id: "CVE-1" }, edited, "b"])).toEqual({
    new: ["b"],
    updated: [edited],
    already_seen: ["http://www.example.com/post/", { id: "CVE-1" }],
  });
  expect(store.text()).toBe(original);
  expect(await seen.consumers()).toEqual(["job"]);
  await seen.markSurfaced("job", "b");
  expect(store.text().slice(0, original.length)).toBe(original);
  expect(JSON.parse(store.text().slice(original.length)).key).toBe("b");
  expect(seen.warnings).toEqual([]);
});

test("prune and forget leave the other records byte for byte, and the file's mode", async () => {
  const kept =
    '{ "key": "c", "seen_at": "2026-06-03T00:00:00Z", "tweet": 12345678901234567890, "x": [1.0, "\\u00e9"] }\n';
  const store = folder(line("a", 1) + kept + line("b", 2));
  chmodSync(store.records, 0o640);
  const seen = store.open();
  await seen.prune("job", { keep: 2 });
  await seen.forget("job", "b");
  expect(store.text()).toBe(kept);
  expect(statSync(store.records).mode & 0o777).toBe(0o640);
  expect(await newAmong(store.open(), ["a", "b", "c"])).toEqual(["b"]);
});

test("malformed lines are skipped with their numbers, and outlive prune and forget", async () => {
  const bad = ["not json\n", '{"title":"no key"}\n', "\xff\xfe\0\0\n", "null\n"];
  const store = folder(Buffer.from([line("a"), bad[0], "\n", bad[1], line("b", 2), bad[2], bad[3]].join(""), "latin1"));
  const seen = store.open();
  expect(await newAmong(seen, ["a", "b", "c"])).toEqual(["c"]);
  await seen.isNew("job", "a");
  expect(malformedLines(seen)).toEqual([2, 4, 6, 7]);
  expect(await seen.diagnose("job")).toMatchObject([{ code: "malformed_line" }]);

  await seen.prune("job", { keep: 1 });
  const afterPrune = store.open();
  await afterPrune.isNew("job", "a");
  expect(malformedLines(afterPrune)).toEqual([1, 3, 5, 6]);
  await seen.forget("job", "b");
  expect(store.text("latin1")).toBe([bad[0], "\n", ...bad.slice(1)].join(""));
});

test("a file full of malformed lines gives a bounded number of warnings", async () => {
  const seen = folder("?\n".repeat(500)).open();
  await seen.isNew("job", "a");
  expect(seen.warnings).toHaveLength(20);
  expect(seen.warnings.at(-1).message).toContain("480 more");
});

test("a torn last line is kept, and does not swallow the next record", async () => {
  const store = folder(line("a"));
  const seen = store.open();
  await seen.markSurfaced("job", "b");
  appendFileSync(store.records, '{"key":"to');
  await seen.markSurfaced("job", "c");
  expect(store.text().split("\n")[2]).toBe('{"key":"to');
  expect(malformedLines(seen)).toEqual([3]);
  expect((await store.open().list("job")).map(({ key }) => key).sort()).toEqual(["a", "b", "c"]);
});

test("a torn fingerprint does not swallow the next one", async () => {
  const store = folder(line("a"));
  appendFileSync(store.pruned, '"torn');
  await store.open().prune("job", { keep: 0 });
  appendFileSync(store.records, "\n");
  expect(await newAmong(store.open(), ["a"])).toEqual([]);
});

test("a BOM, CRLF and a missing last newline are read, and such lines can be pruned", async () => {
  const store = folder(`\ufeff${line("a", 1)}${line("b", 2)}${line("c", 3)}`.replaceAll("\n", "\r\n").trimEnd());
  const seen = store.open();
  await seen.markSurfaced("job", "d");
  expect(await seen.prune("job", { keep: 2 })).toEqual({ kept: 2, dropped: 2 });
  expect(store.text()).not.toMatch(/"[ab]"/);
  expect(await newAmong(store.open(), ["a", "b", "c", "d", "e"])).toEqual(["e"]);
  expect(seen.warnings).toEqual([]);
});

test("doubled lines count once, and seen_at orders versions whatever the order of lines", async () => {
  const version = (hash, day) => line("a", day).replace("{", `{"content_hash":"${hash}",`);
  const store = folder(version("v2", 2) + version("v1", 1) + version("v2", 2) + version("v1", 1));
  const seen = store.open({ updates: "latest" });
  expect(await seen.isNew("job", { key: "a", content_hash: "v2" })).toBe(false);
  expect(await seen.isNew("job", { key: "a", content_hash: "v1" })).toBe(true);
  expect(await seen.prune("job", { keep: 1 })).toEqual({ kept: 1, dropped: 1 });
  expect(store.text()).not.toContain("v1");
  expect(await seen.stats("job")).toMatchObject({ records: 1, pruned: 1 });
});

test("lines that cross or outgrow a page of the reader stay whole", async () => {
  const long = `{"key":"long","note":"${"é".repeat(1_200_000)}"}\n`;
  const items = keys(25_000, "ключ");
  const seen = folder(items.map((key) => line(key)).join("") + long).open();
  expect(await newAmong(seen, [...items, "long"])).toEqual([]);
  expect(seen.warnings).toEqual([]);
});

import { hash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { FEED, idsOf, lines, project, said, toJsonl } from "./support.ts";

const URLS = ["https://blog.example/queues", "https://blog.example/version-2"];

it.each([
  ["an array", "old.json", URLS],
  ["a wrapped array", "old.json", { seen: URLS, last_run: "2026-01-01" }],
  ["a map to times", "old.json", Object.fromEntries(URLS.map((url) => [url, 1_780_000_000]))],
  [
    "a map to objects with foreign hashes",
    "old.json",
    Object.fromEntries(URLS.map((url) => [url, { content_hash: "ab12" }])),
  ],
  ["bare ids", "old.json", [103, 102]],
  ["JSON Lines", "old.jsonl", toJsonl(URLS.map((link) => ({ link })))],
  ["plain lines", "old.txt", `${URLS.join("\n")}\n`],
  ["a table", "old.csv", `url,title\n${URLS.map((url) => `${url},T\n`).join("")}`],
  ["a seen.json of short hashes", "seen.json", URLS.map((url) => hash("sha256", url).slice(0, 16))],
])("reposts nothing after importing %s", (_, name, content) => {
  const box = project();
  expect(box.json(["import", "c", box.write(name, content)])).toEqual({ imported: 2, already_present: 0, skipped: 0 });
  expect(idsOf(box.ok(["filter", "c", FEED]))).toEqual(["101"]);
});

describe("other hashed keys", () => {
  const digests = [hash("md5", "hello, world|https://blog.example/hello")];
  const recipe = ["--hash", "md5", "--template", "{title:lower}|{url}"];

  it("are refused without a recipe, and match with one", () => {
    const box = project();
    const file = box.write("ids.json", digests);
    expect(box.seen(["import", "c", file])).toMatchObject({ status: 2, stderr: said("--hash") });
    box.ok(["import", "c", file, ...recipe]);
    expect(idsOf(box.ok(["filter", "c", FEED]))).toEqual(["103", "102"]);
  });

  it("can have their recipe tried with --verify and --dry-run, which write nothing", () => {
    const box = project();
    const trial = ["import", "c", box.write("ids.json", digests), "--verify", FEED, "--dry-run"];
    expect(box.ok([...trial, ...recipe])).toContain("1 of 3 items");
    expect(box.json([...trial, "--hash", "md5"])).toMatchObject({ recognised: 0, of: 3 });
    expect(readdirSync(box.path(".state"))).toEqual([]);
  });
});

describe("--verify", () => {
  it("judges by the import alone, and reads the feed whatever the flags say of the state file", () => {
    const box = project();
    box.ok(["mark", "c", FEED]);
    const file = box.write("old.json", { done: [{ ref: URLS[0] }], pending: [{ ref: URLS[1] }] });
    const result = box.json(["import", "c", file, "--items", "done", "--key", "ref", "--verify", FEED]);
    expect(result).toMatchObject({ recognised: 1, of: 3 });
  });

  it("imports nothing when the feed cannot be read", () => {
    const box = project();
    expect(box.seen(["import", "c", box.write("old.json", URLS), "--verify", "absent.xml"]).status).toBe(2);
    expect(readdirSync(box.path(".state"))).toEqual([]);
  });
});

describe("--archive", () => {
  const line = (item_url) => toJsonl([{ item_url, item_id: "1", seen_at: "2026-06-20T15:00:00Z" }]);

  it("merges a folder of sources in the consumer's own place, and moves the originals aside", () => {
    const box = project();
    box.write(".state/c/blog.jsonl", line(URLS[0]));
    box.write(".state/c/news.jsonl", line(URLS[1]));
    box.ok(["import", "c", ".state/c", "--archive"]);
    expect(box.json(["list", "c"]).map(({ source_id }) => source_id)).toEqual(["blog", "news"]);
    box.write(".state/c/blog.jsonl", line("https://blog.example/later"));
    box.ok(["import", "c", ".state/c", "--archive"]);
    expect(readdirSync(box.path(".state/c/.legacy"))).toEqual(["blog.jsonl", "blog.jsonl.2", "news.jsonl"]);
  });

  it("keeps the files, and exits with 3, when an entry was skipped", () => {
    const box = project();
    box.write("old/blog.jsonl", `${line(URLS[0])}{broken\n${line(URLS[1])}`);
    const { status, stderr } = box.seen(["import", "c", "old", "--archive", "--verify", FEED]);
    expect([status, stderr.match(/skipped entry 2/g)?.length]).toEqual([3, 1]);
    expect(readdirSync(box.path("old"))).toEqual(["blog.jsonl"]);
  });

  it("refuses to move a store that is in use, even one that seen has never written to", () => {
    const box = project();
    const file = box.write(".state/c/seen.jsonl", '{"key":"a"}\n');
    expect(box.seen(["import", "c", file, "--archive"])).toMatchObject({ status: 2, stderr: said("is using") });
    expect(existsSync(box.path(file))).toBe(true);
  });
});

describe("export", () => {
  it("round-trips records, unknown fields, fingerprints and tombstones, and twice is as once", () => {
    const box = project();
    box.write(".state/a/seen.jsonl", '{"key":"own","seen_at":"2099-01-01T00:00:00Z","big":9007199254740993}\n');
    box.sh(`seen mark a '${FEED}'; seen forget a 102; seen prune a --keep 1`);
    const exported = box.ok(["export", "a"]);
    box.ok(["import", "b", "-", "--backend", "sqlite"], exported);
    expect(box.json(["import", "b", "-", "--backend", "sqlite"], exported).imported).toBe(0);
    expect(lines(box.ok(["export", "b", "--backend", "sqlite"])).sort()).toEqual(lines(exported).sort());
    expect(exported).toContain('"big":9007199254740993');
    expect(idsOf(box.ok(["filter", "b", FEED, "--backend", "sqlite"]))).toEqual(["102"]);
  });

  it("of a consumer without state is an error, not an empty backup", () => {
    expect(project().seen(["export", "typo"])).toMatchObject({ status: 2, stdout: "", stderr: said("state_missing") });
  });
});

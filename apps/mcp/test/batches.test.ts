import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { codesOf, connect, numbersOf, post, posts } from "./agent.ts";

const consumer = "digest";

test("surfaced and declined items do not come back, and the rest stay new", async () => {
  const { call, records } = await connect();
  const items = [post(1, { metadata: { tag: "a" } }), post(2), post(3, { metadata: "text" })];
  const first = await call("seen_filter", { consumer, items });
  expect(first.new).toEqual([1, 2, 3].map((n) => ({ n, ...post(n) })));
  expect((await call("seen_filter", { consumer, items })).new).toHaveLength(3);

  const commit = { batch: first.batch, surfaced: [1], declined: [3], metadata: { run: 7 } };
  expect(await call("seen_commit", commit)).toMatchObject({ consumer, surfaced: 1, declined: 1, still_new: 1 });
  expect(await call("seen_filter", { consumer, items })).toEqual({
    batch: expect.any(String),
    new: [{ n: 1, ...post(2) }],
    updated: [],
    already_seen: 2,
  });
  expect(records(consumer).map(({ metadata }) => metadata)).toEqual([
    { tag: "a", run: 7 },
    { value: "text", run: 7, declined: true },
  ]);
});

test("a poll of 1,000 items with 5 new returns under 2 KB", async () => {
  const { call, raw, write } = await connect();
  const items = posts(1000).map((item) => ({ ...item, title: item.title.padEnd(70, "x"), body: "Text. ".repeat(200) }));
  await call("seen_mark", { consumer, items: items.slice(5) });
  write("poll.json", items);
  const result = await raw("seen_filter", { consumer, file: "poll.json" });
  expect(result.structuredContent).toMatchObject({ new: { length: 5 }, already_seen: 995 });
  expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThan(2000);
});

test("a batch survives a restart, and records what was checked although the file has changed", async () => {
  const before = await connect();
  before.write(
    "poll.json",
    '[{"id": 12345678901234567891, "body": "One", "metadata": {"thread": 12345678901234567893}}]',
  );
  const { batch } = await before.call("seen_filter", { consumer, file: "poll.json" });
  await before.client.close();

  const { call, write, path } = await connect(before);
  write("poll.json", '[{"id": 12345678901234567891, "body": "Two"}]');
  await call("seen_commit", { batch, surfaced: [1], metadata: { run: 1 } });
  expect(readFileSync(path(".state/digest/seen.jsonl"), "utf8")).toContain('{"thread":12345678901234567893,"run":1}');
  const { updated } = await call("seen_filter", { consumer, file: "poll.json" });
  expect(updated).toEqual([{ n: 1, key: "12345678901234567891", excerpt: "body: Two" }]);
  expect((await call("seen_recent", { consumer })).records[0].metadata.thread).toBe("12345678901234567893");
});

test("a batch can be committed in parts, at once or twice", async () => {
  const { call, records } = await connect();
  const { batch } = await call("seen_filter", { consumer, items: posts(4) });
  await Promise.all([[1], [2], [1, 2]].map((surfaced) => call("seen_commit", { batch, surfaced })));
  const again = await call("seen_commit", { batch, surfaced: [1, 3], declined: [2] });
  expect(again).toEqual({ consumer, surfaced: 1, declined: 0, already_committed: 2, still_new: 1 });
  expect(records(consumer).map(({ metadata }) => metadata)).toEqual([undefined, undefined, undefined]);
});

test("a repeated commit does not hide a later flip back to its version", async () => {
  const { call } = await connect(undefined, { flags: ["--updates", "latest"] });
  const [up, down] = ["up", "down"].map((body) => ({ consumer, items: [{ key: "api", body }] }));
  const { batch } = await call("seen_filter", down);
  await call("seen_commit", { batch, surfaced: [1] });
  await call("seen_mark", up);
  await call("seen_commit", { batch, surfaced: [1] });
  expect((await call("seen_filter", down)).updated).toHaveLength(1);
});

test("committing one of the episodes that share a link leaves the others new", async () => {
  const { call } = await connect();
  const items = ["One", "Two"].map((title) => ({ url: "https://podcast.example/", title }));
  const { batch } = await call("seen_filter", { consumer, items });
  await call("seen_commit", { batch, surfaced: [1] });
  expect((await call("seen_filter", { consumer, items })).new).toMatchObject([{ title: "Two" }]);
});

test("a commit with a wrong number or argument records nothing", async () => {
  const { call, failure } = await connect();
  const items = posts(2);
  const { batch } = await call("seen_filter", { consumer, items });
  expect(await failure("seen_commit", { batch, surfaced: [1, 3] })).toContain("Item 3 is not in this batch");
  expect(await failure("seen_commit", { batch, surfaced: [1, 2], declined: [2] })).toContain("Item 2 is both");
  expect(await failure("seen_commit", { batch, surfaced: [1], decline: [2] })).toContain("decline");
  const metadata = { note: "x".repeat(70_000) };
  expect(await failure("seen_commit", { batch, surfaced: [2], metadata })).toContain("Item 2 has more than 64 KiB");
  expect((await call("seen_filter", { consumer, items })).new).toHaveLength(2);
});

test("a large poll comes in bounded parts that list every item once", async () => {
  const { call, failure } = await connect();
  const long = (n) => ({ url: `https://blog.example/${n}/${"x".repeat(9000)}`, title: "y".repeat(3000) });
  const items = [...posts(230), ...[1, 2, 3, 4].map(long)];
  const pages = [await call("seen_filter", { consumer, items })];
  expect(pages[0]).toMatchObject({ new: { length: 100 }, more: 134 });
  expect(codesOf(pages[0])).toContain("more_items");
  while (pages.at(-1).cursor) pages.push(await call("seen_filter", { cursor: pages.at(-1).cursor }));
  const listed = pages.flatMap((page) => page.new);
  expect(listed.map(({ url }) => url)).toEqual(items.map(({ url }) => url));
  expect(Math.max(...pages.map((page) => JSON.stringify(page).length))).toBeLessThan(26_000);
  expect(await failure("seen_filter", { consumer: "other", cursor: pages[0].cursor })).toContain("cursor");

  const commit = await call("seen_commit", { batch: pages[1].batch, declined: numbersOf(pages[1].new) });
  expect(commit).toMatchObject({ declined: 100, still_new: 134 });
});

test("batches stay out of git, and are removed after a week", async () => {
  const { call, failure, path, dir } = await connect();
  const filter = async () => (await call("seen_filter", { consumer, items: posts(2) })).batch;
  const [old, recent] = [await filter(), await filter()];
  spawnSync("git", ["init"], { cwd: dir });
  expect(spawnSync("git", ["status", "--porcelain"], { cwd: dir, encoding: "utf8" })).toMatchObject({
    status: 0,
    stdout: "",
  });

  await call("seen_commit", { batch: old, surfaced: [1] });
  const age = (batch, days) => utimesSync(path(`.state/.batches/${batch}.json`), 0, Date.now() / 1000 - days * 86_400);
  age(old, 7.1);
  age(recent, 6.9);
  await filter();
  expect(readdirSync(path(".state/.batches")).filter((name) => name.startsWith(old))).toEqual([]);
  expect(await failure("seen_commit", { batch: old, surfaced: [2] })).toContain("kept for a week");
  expect(await call("seen_commit", { batch: recent, surfaced: [2] })).toMatchObject({ surfaced: 1 });
});

test("a batch is read only from its own whole file", async () => {
  const { call, failure, path, write } = await connect();
  const { batch } = await call("seen_filter", { consumer, items: posts(1) });
  const file = path(`.state/.batches/${batch}.json`);
  write("copy.json", readFileSync(file, "utf8"));
  expect(await failure("seen_commit", { batch: "../../copy", surfaced: [1] })).toContain("not a batch's name");
  appendFileSync(file, "{");
  expect(await failure("seen_commit", { batch, surfaced: [1] })).toContain("store_damaged");
  rmSync(file);
  symlinkSync(path("copy.json"), file);
  expect(await failure("seen_commit", { batch, surfaced: [1] })).toContain("store_damaged");
});

test("a failed write tells the agent to report partial success, and can be repeated", async () => {
  const { call, failure, path } = await connect();
  const { batch } = await call("seen_filter", { consumer, items: posts(1) });
  mkdirSync(path(".state/digest/seen.jsonl"), { recursive: true });
  expect(await failure("seen_commit", { batch, surfaced: [1] })).toContain("report partial success");
  expect(await failure("seen_mark", { consumer, items: posts(1) })).toContain("report partial success");
  expect(await failure("seen_filter", { consumer, items: posts(1) })).toContain('not "nothing new"');
  rmSync(path(".state/digest/seen.jsonl"), { recursive: true });
  expect(await call("seen_commit", { batch, surfaced: [1] })).toMatchObject({ surfaced: 1 });
});

test("a limit defers the rest, and a commit says what another run had recorded", async () => {
  const { call } = await connect();
  const found = await call("seen_filter", { consumer, items: posts(5), limit: 3 });
  expect(found).toMatchObject({ new: posts(3), deferred: 2 });
  await call("seen_mark", { consumer, items: [post(2)] });
  expect(await call("seen_commit", { batch: found.batch, surfaced: [1, 2] })).toEqual({
    consumer,
    surfaced: 2,
    declined: 0,
    already_recorded: 1,
    still_new: 1,
  });
});

test("a batch of another version is refused with the way on, and its items stay new", async () => {
  const { call, failure, write } = await connect();
  const { batch } = await call("seen_filter", { consumer, items: posts(1) });
  const entries = [{ n: 1, status: "new", label: post(1), stamp: { key: post(1).url, key_kind: "url" } }];
  write(`.state/.batches/${batch}.json`, { version: 1, consumer, already_seen: 0, entries });
  expect(await failure("seen_commit", { batch, surfaced: [1] })).toMatch(/another version.*Call seen_filter again/);
  expect((await call("seen_filter", { consumer, items: posts(1) })).new).toHaveLength(1);
});

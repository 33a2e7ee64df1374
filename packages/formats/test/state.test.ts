import { describe, expect, it } from "vitest";
import { records, stateChunks } from "./read.ts";

const json = JSON.stringify;
const url = "https://a.example/1";
const seen_at = "2026-06-01T00:00:00.000Z";

describe("our own records", () => {
  it.each([
    [['{"_seen_export":1}']],
    [['{ "key": "a", "n": 1.0 } ']],
    [['{"_seen_export":1}', '{"key":"00ff00ff00ff00ff"}']],
  ])("pass through untouched: %j", async (lines) => {
    expect(await stateChunks(`${lines.join("\n")}\n`, { source: "s" })).toEqual([{ lines, invalid: [] }]);
  });
});

describe("another tool's JSON", () => {
  it.each([
    [
      ["a", 7],
      [{ key: "a" }, { key: "7" }],
    ],
    [{ seen: ["a"], last_run: seen_at, owner: "me" }, [{ key: "a" }]],
    [{ version: 2, items: { a: seen_at } }, [{ key: "a", seen_at }]],
    [{ [url]: true, last_updated: seen_at }, [{ key: url }]],
    [{ a1b: "A title" }, [{ key: "a1b", metadata: { value: "A title" } }]],
    [[[url, 1780272000]], [{ key: url, seen_at }]],
    [{ [url]: ["2026-06-01", "A title"] }, [{ key: url, seen_at, title: "A title" }]],
    [
      { 500: { title: "T", source: "s", date: "2020-01-01", firstSeen: "2026-06-01", tags: ["x"] } },
      [{ key: "500", seen_at, title: "T", source_id: "s", metadata: { date: "2020-01-01", tags: ["x"] } }],
    ],
    [{ 500: { posted: true, sent_to: ["x"] } }, [{ key: "500", metadata: { posted: true, sent_to: ["x"] } }]],
    [
      { blog: ["a"], [url]: { seen: ["b"], etag: "x" }, news: { "c-1": 1780272000000 } },
      [
        { key: "a", source_id: "blog" },
        { key: "b", source_id: url },
        { key: "c-1", seen_at, source_id: "news" },
      ],
    ],
    [[{ url, id: 7, content_hash: "ab" }], [{ key: url, item_id: "7", metadata: { content_hash: "ab" } }]],
    [[{ video_id: "v" }], [{ key: "v" }]],
    [{ "00ff00ff00ff": { link: url } }, [{ key: url, metadata: { imported_key: "00ff00ff00ff" } }]],
    [{ blog: { title: "A blog", seen_ids: ["a"] } }, [{ key: "a", source_id: "blog" }]],
    [{ [url]: { "first-seen": seen_at } }, [{ key: url, seen_at }]],
    [{ seen: [] }, []],
  ])("becomes records: %j", async (state, wanted) => {
    expect(await records(json(state))).toEqual(wanted);
  });

  it("keeps large ids exact", async () => {
    expect(await records("[9007199254740993]")).toEqual([{ key: "9007199254740993" }]);
  });

  it("gives per-source lines their kind and source", async () => {
    const text = `${json({ item_url: url, item_id: "1", seen_at })}\n${json({ item_url: null, item_id: "2" })}\n`;
    expect(await records(text, { source: "s" })).toEqual([
      { key: url, key_kind: "url", item_id: "1", seen_at, source_id: "s" },
      { key: "2", key_kind: "id", item_id: "2", source_id: "s" },
    ]);
  });

  it("is refused when a list may hold what was never delivered", async () => {
    const text = json({ sent: ["a"], pending: ["b"] });
    await expect(records(text)).rejects.toThrow('`items: "sent"`');
    expect(await records(text, { items: "sent" })).toEqual([{ key: "a" }]);
  });

  it("is refused when it holds only a position", async () => {
    await expect(records('{"last_id":7}')).rejects.toThrow("seen mark");
  });

  it("names entries without a key, and takes a mapped one", async () => {
    const text = json([{ name: "a" }]);
    expect(await stateChunks(text)).toMatchObject([
      { invalid: [{ position: 1, reason: expect.stringMatching(/`fields.key`.*name/) }] },
    ]);
    expect(await records(text, { fields: { key: "name" } })).toEqual([{ key: "a" }]);
  });

  it("keeps the key when the details are too large to store", async () => {
    expect(await records(json([{ url, body: "x".repeat(70_000) }]))).toEqual([{ key: url }]);
  });

  it.each([
    ["2026-06-01 09:00:00+09:00", seen_at],
    ["2026/6/1", seen_at],
    ["1 Jun 2026", seen_at],
    ["June 1, 2026", seen_at],
    ["Mon, 01 Jun 2026 00:00:00 GMT", seen_at],
    ["2026-06-01T00:00:00.000123", seen_at],
    [1780272000.0, seen_at],
    ["01/06/2026", undefined],
    ["2026-02-30", undefined],
    [3, undefined],
  ])("has the time %j read as %s", async (time, wanted) => {
    const [record] = (await records(json({ [url]: time }))) as { seen_at?: string }[];
    expect(record?.seen_at).toBe(wanted);
  });
});

describe("another tool's text", () => {
  it.each([
    [`# seen\n${url},2?u=https://b.example`, { key: `${url},2?u=https://b.example` }],
    ["some title", { key: "some title" }],
    ["youtube a-B_c", { key: "https://www.youtube.com/watch?v=a-B_c" }],
    [`10\t44\t2026-06-01\t${url}`, { key: url, seen_at, metadata: { columns: ["10", "44"] } }],
    [`2026-06-01 00:00:00 ${url}`, { key: url, seen_at }],
    [`${url},2026-06-01`, { key: url, seen_at }],
    [`${url}|A title`, { key: url, title: "A title" }],
    [`- 2026-06-01 [A title](${url})`, { key: url, seen_at, title: "A title" }],
    [`7;2026-06-01;${url}`, { key: url, seen_at, metadata: { columns: ["7"] } }],
    [`"2026-06-01"\t"${url}"`, { key: url, seen_at }],
    [`"2026-06-01","${url}"`, { key: url, seen_at }],
    ["CVE-1 1780272000", { key: "CVE-1", seen_at }],
    [`Link;Sent at\n${url};2026-06-01`, { key: url, seen_at }],
  ])("becomes a record: %j", async (text, record) => {
    expect(await records(text)).toEqual([record]);
  });

  it("gives the bare id for other sites in a download archive", async () => {
    expect(await records("soundcloud 12", { name: "archive.txt" })).toEqual([
      { key: "12", metadata: { extractor: "soundcloud" } },
    ]);
  });

  it("loses no first row of a table without a header", async () => {
    expect(await records("abc,2026-06-01\ndef,2026-06-01\n", { name: "seen.csv" })).toEqual([
      { key: "abc", seen_at },
      { key: "def", seen_at },
    ]);
  });
});

describe("hashed keys", () => {
  const digests = ["00ff00ff00ff00ff", "0123456789012345", "abcdef0123456789"];
  const lines = digests.map((key) => json({ key }));

  it.each([undefined, "state/seen.json"])("of 16 digits in an array named %s need no flags", async (name) => {
    expect(await stateChunks(json(digests), { name })).toEqual([
      { lines, invalid: [], recipe: { algorithm: "sha256", length: 16, template: "{url,title:lower}" } },
    ]);
  });

  it("are otherwise refused with the options to use", async () => {
    const message = /`hash: "sha256"` `template: .*`hash: "none"`/;
    await expect(records(json(digests), { name: "posted.json" })).rejects.toThrow(message);
    await expect(records(digests.join("\n"))).rejects.toThrow(message);
  });

  it("lose their prefix and case, and stay apart from plain keys", async () => {
    const text = [...digests.map((digest) => `news_${digest.toUpperCase()}`), url].join("\n");
    expect(await stateChunks(text, { hash: "md5" })).toEqual([
      { lines: [json({ key: url })], invalid: [] },
      { lines, invalid: [], recipe: { algorithm: "md5", length: 16, template: "{url,title}" } },
    ]);
  });

  it("are not all-digit ids, UUIDs, or anything under the hash none", async () => {
    for (const [key, hash] of [["1234567890123456"], ["e50e8400-e29b-41d4-a716-44665544000a"], [digests[0], "none"]]) {
      expect(await stateChunks(json([key]), { hash })).toEqual([{ lines: [json({ key })], invalid: [] }]);
    }
  });

  it.each([
    [{ hash: "crc32" }, "is unknown"],
    [{ hash: "md5" }, 'Try `hash: "sha1"`'],
    [{ hash: "sha1", template: "{href}" }, "not understood"],
  ])("refuse a recipe that cannot be right: %j", async (options, message) => {
    await expect(records("a".repeat(40), options)).rejects.toThrow(message);
  });
});

it("keeps the first of a column of words, and drops a heading", async () => {
  const keys = async (text: string): Promise<unknown[]> =>
    (await records(text, { name: "posted.csv" })).map((record) => (record as { key: string }).key);
  expect(await keys("apples\nbridges\ncanals\n")).toEqual(["apples", "bridges", "canals"]);
  expect(await keys("key\napples\n")).toEqual(["apples"]);
  expect(await keys("Tweets\n1001\n1002\n")).toEqual(["1001", "1002"]);
});

it.each(["4 Mar 2026 10:00", "March 4, 2026 10:00 AM", "Wed, 04 Mar 26 11:00:00 CET", "2026-03-04 19:00 JST"])(
  "%s is the time at which an entry was seen",
  async (time) => {
    expect(await records(JSON.stringify({ "key-1": time }))).toEqual([
      { key: "key-1", seen_at: "2026-03-04T10:00:00.000Z" },
    ]);
  },
);

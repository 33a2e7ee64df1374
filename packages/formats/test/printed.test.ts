import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { itemJson } from "../src/index.ts";
import { chunks, rss, values } from "./read.ts";

const marking = { trustSeen: true };

describe("what filter printed", () => {
  const starts = [
    '"We will win"',
    '"Stop"',
    "[Update]",
    "[1] Notes",
    '["Quoted"] words',
    "{braces}",
    "123",
    "null",
    "id, please",
    "url",
    "<b>Bold</b>",
    "<body> explained",
    "<3",
    "<1@mail.example>",
    "```",
    "HTTP/2 200",
    "https://a.example/1",
    "Café",
  ];
  const line = fc.tuple(fc.constantFrom(...starts), fc.constantFrom("", " here", ' "so"', " [x]", " }", " €"));
  const lines = fc.uniqueArray(line, { selector: ([start]) => start }).map((all) => all.map((parts) => parts.join("")));

  it("reads back as the same keys, whichever lines were fresh", async () => {
    const files = lines.chain((all) => fc.tuple(fc.constant(all), fc.infiniteStream(fc.boolean())));
    await fc.assert(
      fc.asyncProperty(files, fc.constantFrom(undefined, "windows-1252"), async ([all, isFresh], encoding) => {
        const keys = await values(["First", ...all].join("\n"), { format: "lines" });
        const fresh = keys.filter(() => isFresh.next().value);
        expect(await values(fresh.map((key) => `${key}\n`).join(""), { ...marking, encoding })).toEqual(fresh);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  it.each([0, 1])("reads back with line %i at the size limit, and longer for its escapes", async (at) => {
    const items = [{ id: 1 }, { id: 2 }].with(at, { id: 3, body: "\u2028".repeat(5 << 20) } as { id: number });
    const read = await chunks(items.map((item) => JSON.stringify(item)).join("\n"));
    const printed = read
      .flatMap((chunk) => chunk.items)
      .map((item) => itemJson(item, { status: "new" }).replaceAll("\u2028", "\\u2028"));
    const found = (await values(`${printed.join("\n")}\n`, marking)) as { id: number }[];
    expect(found.map(({ id }) => id)).toEqual(items.map(({ id }) => id));
  });

  it("holds no stamp under --format lines", async () => {
    const text = '{"id":1,"_seen":{"key":"a"}}';
    expect(await values(text, { ...marking, format: "lines" })).toEqual([text]);
  });
});

describe("other input to mark", () => {
  it.each([
    [rss("<item><guid>1</guid></item>"), [{ id: "1" }]],
    [`Warning: slow\n<?xml version="1.0"?>${rss("<item><guid>1</guid></item>")}`, [{ id: "1" }]],
    ['["a", "b"]', ["a", "b"]],
    ["[1,2]", ["1", "2"]],
    ['"https://a.example/"\n"order-1"\n', ["https://a.example/", "order-1"]],
  ])("is read as filter reads it: %j", async (text, items) => {
    expect(await values(text, marking)).toMatchObject(items);
  });

  it("is read in its own encoding", async () => {
    expect(await values(Buffer.from("Café\n", "latin1"), { ...marking, encoding: "latin1" })).toEqual(["Café"]);
  });

  it.each([
    JSON.stringify([{ url: "https://a.example/1", ok: true }]),
    JSON.stringify({ items: ["a", null, 1.5] }, null, 1),
    JSON.stringify(["a\\", false, null]),
  ])("is an error wherever it is cut: %j", async (text) => {
    for (let length = 1; length < text.length; length++) {
      await expect(values(text.slice(0, length), marking)).rejects.toMatchObject({ code: "invalid_input" });
    }
  });

  it.each([
    "<!DOCTYPE html>\n<html><body>502</body></html>",
    "<html>\n<head><title>502</title>",
    "<h1>Bad Gateway</h1>",
    "<Error><Code>AccessDenied</Code></Error>",
    '<rss version="2.0"><chann',
    "{'id': 1}",
    "HTTP/2 200\ncontent-type: text/plain\n\na",
    '```json\n[\n"a"\n]\n```',
    "url,title\nhttps://a.example/1,One\n",
  ])("is an error when it is no list of keys: %j", async (text) => {
    await expect(values(text, marking)).rejects.toMatchObject({ code: "invalid_input" });
  });
});

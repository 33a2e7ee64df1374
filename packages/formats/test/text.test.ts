import { describe, expect, it } from "vitest";
import { readItems } from "../src/index.ts";
import { chunks, endless, inPieces, rss, values } from "./read.ts";

describe("plain lines", () => {
  it("are trimmed and numbered, whatever ends them", async () => {
    expect(await chunks(" a \r\n\r\nb c\r<1@mail.example>")).toEqual([
      {
        plain: true,
        kind: "lines",
        guessed: true,
        single: false,
        unit: "line",
        invalid: [],
        items: [
          { value: "a", position: 1 },
          { value: "b c", position: 3 },
          { value: "<1@mail.example>", position: 4 },
        ],
      },
    ]);
  });

  it("may look like JSON when the format is given", async () => {
    expect(await values("[x] a\n", { format: "lines" })).toEqual(["[x] a"]);
  });

  it.each([
    ["Bad Gateway", { name: "feed.xml" }],
    ["Bad Gateway", { name: "reply.json" }],
    ["Bad Gateway", { items: "data" }],
    ["HTTP/2 200\n\n[]", {}],
    ['```json\n[\n"a"\n]\n```', {}],
    ['// saved today\n[\n"a"\n]', {}],
  ])("are not what %j is taken for, given %j", async (text, options) => {
    await expect(values(text, options)).rejects.toMatchObject({ code: "invalid_input" });
  });

  it.each(["a\n", '{"id":1}\n'])("stream, as JSON Lines do, and let go of the source: %j", async (line) => {
    const source = endless("", line);
    for await (const chunk of readItems(source)) {
      expect(chunk.items).toHaveLength(10_000);
      break;
    }
    expect(source.next().done).toBe(true);
  });
});

describe("a chunk", () => {
  const jsonFeed = '{"version":"https://jsonfeed.org/version/1","home_page_url":"https://a.example/","items":[]}';

  it.each([
    [rss(""), {}, { kind: "feed", guessed: true, items: [], source: "https://a.example/" }],
    [jsonFeed, {}, { kind: "feed", single: false, items: [], source: "https://a.example/" }],
    [jsonFeed, { name: "a.jsonl" }, { kind: "feed", items: [], source: "https://a.example/" }],
    ['{"id":1}', { format: "json" }, { kind: "json", guessed: false, single: true }],
    ['[{"id":1}]', {}, { kind: "json", single: false }],
    ['{"items":[{"id":1}]}', {}, { kind: "json", single: false }],
    ['{"id":1}\n{"id":2}', {}, { kind: "json", single: false }],
    ["url,title\n", { name: "a.csv" }, { kind: "table", guessed: true, items: [] }],
    ["a", { format: "lines" }, { kind: "lines", guessed: false }],
  ] as const)("says what %j was read as, given %j", async (text, options, origin) => {
    expect(await chunks(text, options)).toMatchObject([origin]);
  });
});

describe("encodings", () => {
  const utf16 = (text: string): Buffer => Buffer.from(text, "utf16le");
  const legacy = (text: string): Buffer => Buffer.from(text.replace("€", "\x80"), "latin1");
  const feed = rss("<item><title>Café €</title></item>");

  it.each([
    ["UTF-8 with a mark", Buffer.from(`\ufeff${feed}`), undefined],
    ["UTF-16LE", utf16(`\ufeff${feed}`), undefined],
    ["UTF-16BE", utf16(`\ufeff${feed}`).swap16(), undefined],
    ["a declared legacy encoding", legacy(`<?xml version="1.0" encoding="ISO-8859-1"?>${feed}`), undefined],
    ["a named legacy encoding", legacy(`<?xml version="1.0" encoding="UTF-8"?>${feed}`), "windows-1252"],
    ["UTF-8 that claims to be UTF-16", Buffer.from(`<?xml version="1.0" encoding="utf-16"?>${feed}`), undefined],
  ])("read %s, a byte at a time", async (_, bytes, encoding) => {
    expect(await values(inPieces(bytes, 1), { encoding })).toMatchObject([{ title: "Café €" }]);
  });

  it("read multi-byte legacy text", async () => {
    expect(await values(Uint8Array.of(0x93, 0xfa, 0x96, 0x7b), { encoding: "shift_jis" })).toEqual(["日本"]);
  });

  it.each([
    ["undeclared legacy text", legacy(feed), undefined],
    ["legacy text in the last byte", legacy("Café"), undefined],
    ["UTF-16 without a mark", utf16("a\r\nb\r\n"), undefined],
    ["an unknown name", Buffer.from("a"), "klingon"],
  ])("refuse %s, naming the option", async (_, bytes, encoding) => {
    await expect(values(bytes, { encoding })).rejects.toThrow("`encoding");
  });
});

describe("limits", () => {
  it.each([
    ["an endless line", () => endless("a\nb\n", "x"), "line 3 is longer than 16 MiB"],
    ["an endless document", () => endless('["', "x"), "256 MiB"],
    ["endless blanks", () => endless("", " "), "16 MiB"],
    ["deep JSON", () => "[".repeat(100_000), "nested"],
    ["deep XML", () => rss(`${"<a>".repeat(100_000)}${"</a>".repeat(100_000)}`), "nested"],
  ])("refuse %s", async (_, input, message) => {
    await expect(values(input())).rejects.toMatchObject({
      code: "limit_exceeded",
      message: expect.stringContaining(message),
    });
  });

  it("refuse a document of known size at its first lines, and let lines stream", async () => {
    const size = 257 << 20;
    await expect(values("[\n1,\n2]", { size })).rejects.toThrow("256 MiB");
    expect(await values("a\nb\n", { size })).toEqual(["a", "b"]);
  });

  it("let a one-line document be longer than a line", async () => {
    expect(await values(`{"items":[{"id":1,"body":"${"x".repeat(17 << 20)}"}]}\n`)).toHaveLength(1);
  });
});

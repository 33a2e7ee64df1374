import { SeenError } from "@seen/core";
import fc from "fast-check";
import { expect, it } from "vitest";
import { xmlFeed } from "../src/feed/xml-feed.ts";
import { parseLeniently } from "../src/feed/xml-lenient.ts";
import { FORMATS, itemJson } from "../src/index.ts";
import { chunks, inPieces, records, rss, values } from "./read.ts";

const settings = { seed: 1, numRuns: 300 };
const words = fc.string({ unit: fc.constantFrom(..."ab é€😀,;\"'&<>\\]\n") }).map((text) => `x${text}x`);
const fragments = fc.constantFrom(
  ...`<rss>|</rss>|<channel>|</channel>|<item>|</item>|<title>|</title>|<link href="|<![CDATA[|]]>|<!--|<!DOCTYPE a [|<?|</|<|>|<script>|&a;|&#0;|{|}|[|]|"|\\|:|,|;|\t|\n|\r| |"url"|"items"|"key"|"__proto__"|"_seen"|null|12345678901234567890|url|sep=|https://a.example/|2026-06-01|00ff00ff00ff00ff`.split(
    "|",
  ),
);

async function onlyRefuses(work: Promise<unknown>): Promise<void> {
  await work.catch((error: unknown) => expect(error).toBeInstanceOf(SeenError));
}

it("reads or refuses any input, and never crashes", async () => {
  const text = fc.oneof(
    fc.array(fragments, { maxLength: 25 }).map((parts) => parts.join("")),
    fc.array(fragments).map((parts) => rss(`<item>${parts.join("")}</item>`)),
    fc.json(),
    fc.uint8Array(),
  );
  await fc.assert(
    fc.asyncProperty(text, fc.constantFrom(undefined, ...FORMATS), async (input, format) => {
      const printed = chunks(input, { format }).then((found) =>
        found.flatMap((chunk) => chunk.items).map((item) => JSON.parse(itemJson(item, {}))),
      );
      await onlyRefuses(printed);
      await onlyRefuses(records(input, { format }));
    }),
    { ...settings, numRuns: 2000 },
  );
});

it("gives the same lines however the bytes are split", async () => {
  const lines = fc.array(fc.tuple(words, fc.constantFrom("\n", "\r\n", "\r")), { size: "medium" });
  await fc.assert(
    fc.asyncProperty(lines, fc.integer({ min: 1, max: 9 }), async (parts, size) => {
      const bytes = Buffer.from(parts.flat().join(""));
      expect(await chunks(inPieces(bytes, size), { format: "lines" })).toEqual(
        await chunks(bytes, { format: "lines" }),
      );
    }),
    settings,
  );
});

it("prints any JSON item back intact, and again after a second pass", async () => {
  await fc.assert(
    fc.asyncProperty(fc.bigInt(), fc.json(), fc.boolean(), async (id, extra, asLines) => {
      const members = `"id":${id},"extra":${extra}`;
      const [chunk] = await chunks(asLines ? `{${members}}\n{"id":0}` : `[{${members}}]`);
      const line = chunk?.items.map((item) => itemJson(item, { n: 1 }))[0] ?? "";
      expect(line).toContain(`{"id":${id},`);
      expect(JSON.parse(line).extra).toEqual(JSON.parse(extra));
      const [again] = await chunks(line, { trustSeen: true });
      expect(again?.items.map((item) => itemJson(item, { n: 1 }))).toEqual([line]);
    }),
    settings,
  );
});

it("reads any titles back from a feed, with either XML parser", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(words), async (titles) => {
      const escaped = titles.map((title) => title.replaceAll("&", "&amp;").replaceAll("<", "&#60;"));
      const feed = rss(escaped.map((title) => `<item><title>${title}</title></item>`).join(""));
      const entries = await values(feed);
      expect(entries).toMatchObject(titles.map((title) => ({ title })));
      expect(parseLeniently(feed).roots.flatMap((root) => xmlFeed(root).entries)).toEqual(entries);
    }),
    settings,
  );
});

it("reads any cells back from a table, with any delimiter", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(words, words)), fc.constantFrom(",", ";", "\t"), async (rows, delimiter) => {
      const quoted = rows.map((row) => row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(delimiter));
      const found = await values([`id${delimiter}title`, ...quoted].join("\r\n"), { format: "csv" });
      expect(found).toEqual(rows.map(([id, title]) => ({ id, title })));
    }),
    settings,
  );
});

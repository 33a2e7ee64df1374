import { SeenError } from "@seen/core";
import fc from "fast-check";
import { expect, it } from "vitest";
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

it("reads any titles back from a feed", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(words), async (titles) => {
      const escaped = titles.map((title) => title.replaceAll("&", "&amp;").replaceAll("<", "&#60;"));
      const feed = rss(escaped.map((title) => `<item><title>${title}</title></item>`).join(""));
      const entries = await values(feed);
      expect(entries).toMatchObject(titles.map((title) => ({ title })));
    }),
    settings,
  );
});

it("gives every entry of a feed, each as it reads alone, wherever descriptions are cut", async () => {
  const markup = fc.constantFrom(
    ...`text |<a href="https://x.example/?a=1&amp;b=2" title='a > b'>link</a>|<!-- a note -->|<![CDATA[<p>raw & "so"</p>]]>|<?php echo "a"; ?>|<?x a="b"?>|<br>|<p>|</p>|</div>|<img src=a.png alt="<3">|<script>a<b</script>|<style>|&eacute;|&#xD83D;&#xDE00;|&#146;|-->|]]>|?>|"|'|<!DOCTYPE html>|<!ENTITY eacute "x">`.split(
      "|",
    ),
  );
  const cut = fc
    .tuple(fc.array(markup, { maxLength: 5 }), fc.nat(30))
    .map(([parts, less]) => parts.join("").slice(0, -less || undefined));
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.oneof(fc.tuple(cut, fc.constant("Body")), fc.tuple(fc.constant("Title"), cut)), {
        minLength: 1,
        maxLength: 6,
      }),
      cut,
      async (bodies, about) => {
        const items = bodies.map(
          ([title, body], n) =>
            `<item><title>${title}</title><description>${body}</description><guid isPermaLink="false">${n}</guid></item>`,
        );
        const channel = `<link>https://a.example/</link><description>${about}</description>`;
        const together = await values(rss(items.join("\n"), channel));
        expect(together).toHaveLength(items.length);
        expect(together).toEqual((await Promise.all(items.map((item) => values(rss(item))))).flat());
        expect(together).toMatchObject(items.map((_, n) => ({ id: String(n) })));
      },
    ),
    { ...settings, numRuns: 500 },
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

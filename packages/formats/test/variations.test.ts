import { describe, expect, it } from "vitest";
import { chunks, records, stateChunks, values } from "./read.ts";

const json = JSON.stringify;
const [one, two, three] = ["https://a.example/1", "https://a.example/2", "https://a.example/3"];
const csv = { format: "csv" } as const;

describe("JSON with capitalised names", () => {
  const items = [
    { Url: one, ID: 1, title: "Same", Body: "a", Status: "Failed" },
    { Url: two, ID: 2, title: "Same", Body: "b", Status: "Failed" },
  ];

  it.each([json(items), items.map((item) => json(item)).join("\n"), json({ Items: items })])(
    "is known by its address, not its title: %s",
    async (text) => {
      const [chunk] = await chunks(text);
      expect(chunk?.fields).toEqual({ url: "Url", id: "ID", content: "Body" });
      expect(chunk?.items.map(({ value }) => value)).toEqual(items);
    },
  );

  it("keeps an identity that is spelled as usual", async () => {
    expect((await chunks(json([{ url: one, Key: "colour" }])))[0]?.fields).toBeUndefined();
  });

  it("is one item when its list is an attribute", async () => {
    const release = { ID: 1, Title: "v1", Assets: [{ ID: 7 }] };
    expect(await values(json(release))).toEqual([release]);
  });

  it.each([{ Success: false }, { Errors: ["busy"] }, { StatusCode: 503 }, { ErrorMessage: "busy" }])(
    "is an error, not an empty list, beside %j",
    async (failure) => {
      const text = json({ ...failure, Data: [] });
      await expect(values(text)).rejects.toThrow("API error");
      await expect(values(text, { items: "Data" })).rejects.toThrow("API error");
    },
  );
});

describe("plain lines", () => {
  it("name the null that jq prints for a missing field", async () => {
    const [chunk] = await chunks(`${one}\nnull\n`);
    expect(chunk).toMatchObject({ items: [{ value: one }], invalid: [{ position: 2 }] });
    expect(await values("null\n", { format: "lines" })).toEqual(["null"]);
  });

  it.each([
    [`My export\n\nurl,title\n${one},A\n`, '`format: "csv"`'],
    [`url|title\n${one}|A\n`, '`format: "csv"`'],
    [`URL\n${one}\n`, '`format: "csv"`'],
    ['\u001b[1;39m{\u001b[0m"id":1}\n', "colour codes"],
  ])("are not made of %j", async (text, advice) => {
    await expect(values(text)).rejects.toThrow(advice);
  });
});

describe("joined files", () => {
  it("may each have a byte order mark", async () => {
    expect(await values('\ufeff[{"id":1}]\n\ufeff[{"id":2}]\n')).toEqual([{ id: 1 }, { id: 2 }]);
    expect(await values('\ufeff"id"\r\n1\r\n\ufeff"ID"\r\n2\r\n', csv)).toEqual([{ id: "1" }, { id: "2" }]);
  });

  it("are refused when their columns differ in order", async () => {
    await expect(values("id,title\n1,a\ntitle,id\nb,2\n", csv)).rejects.toThrow("row 3 is a header");
  });
});

describe("a table", () => {
  it("names an id that a spreadsheet rounded, unless the row has an address", async () => {
    const [chunk] = await chunks(`id,url\n\n1.23457E+18,\n1.23457E+18,${one}\n`, csv);
    expect(chunk).toMatchObject({ items: [{ position: 4 }], invalid: [{ position: 3 }] });
  });

  it("names the row of a bad quote", async () => {
    await expect(values('id,title\n\n1,a\n2,"b" c\n3,"d"\n', csv)).rejects.toThrow("row 4 has text");
  });
});

describe("another tool's state", () => {
  it.each([
    [
      json([
        { url: one, posted: true },
        { url: two, posted: false },
      ]),
      "a.json",
    ],
    [
      json([
        { url: one, Status: "sent" },
        { url: two, Status: "Failed" },
      ]),
      "a.json",
    ],
    [json({ [one]: "sent", [two]: "pending" }), "a.json"],
    [json({ [one]: { isSent: 1 }, [two]: { isSent: 0 } }), "a.json"],
    [`url,sent\n${one},TRUE\n${two},FALSE\n`, "a.csv"],
  ])("leaves out what was not delivered: %s", async (text, name) => {
    expect(await records(text, { name })).toMatchObject([{ key: one }]);
    expect((await stateChunks(text, { name }))[0]?.invalid).toHaveLength(1);
  });

  it.each([
    `"${one}",\n'${two}',\n<${three}>\n`,
    `${one},${two},${three}`,
    `${one}, ${two}, ${three}\n`,
    `url\n${one}\n${two}\n${three}\n`,
    `Posted so far\n\nurl;title\n${one};\n${two};\n${three};\n`,
  ])("gives the addresses in %j", async (text) => {
    expect(await records(text, { name: "a.txt" })).toEqual([{ key: one }, { key: two }, { key: three }]);
  });

  it("is refused as YAML, whose lists would be mixed", async () => {
    await expect(records(`seen:\n- ${one}\npending:\n- ${two}\n`, { name: "a.yml" })).rejects.toThrow("YAML");
  });
});

it("reads an export that jq has laid out", async () => {
  const lines = [
    { _seen_export: "header" },
    { key: one, content_hash: "a" },
    { _seen_export: "fingerprint", value: "b" },
  ];
  expect(await records(lines.map((line) => json(line, null, 2)).join("\n"))).toEqual(lines);
  expect(await records(json(lines, null, 2))).toEqual(lines);
});

describe("feed entries", () => {
  it("take the enclosure as their id when they have no id or link", async () => {
    const episode = (url) =>
      `<item><title>Daily</title><description>News</description><enclosure url="${url}"/></item>`;
    const feed = `<rss version="2.0"><channel>${episode(one)}${episode(two)}</channel></rss>`;
    expect(await values(feed)).toMatchObject([{ id: one }, { id: two }]);
  });

  it("read a link whose relation is spelled as an address", async () => {
    const link = `<link rel="http://www.iana.org/assignments/relation/alternate" href="${one}"/>`;
    const feed = `<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>1</id>${link}</entry></feed>`;
    expect(await values(feed)).toMatchObject([{ url: one }]);
  });
});

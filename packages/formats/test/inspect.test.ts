import { describe, expect, it } from "vitest";
import { type Inspection, type InspectOptions, inspectInput } from "../src/index.ts";
import { rss } from "./read.ts";

function inspect(input: unknown, later?: unknown, options?: InspectOptions): Promise<Inspection> {
  const bytesOf = (value: unknown): Buffer[] => [
    Buffer.from(typeof value === "string" ? value : JSON.stringify(value)),
  ];
  return inspectInput(bytesOf(input), later === undefined ? undefined : bytesOf(later), options);
}

const four = <T>(make: (n: number) => T): T[] => [1, 2, 3, 4].map(make);

describe("how input is read", () => {
  it("names the list and the field behind each role", async () => {
    const hits = [
      { link: "https://a.example/1", body: "a", created_at: "2026" },
      { link: "https://a.example/2" },
      null,
    ];
    expect(await inspect({ data: { hits } })).toMatchObject({
      format: "json",
      list: "data.hits",
      items: 2,
      invalid: 1,
      roles: {
        key: { paths: [] },
        url: { paths: ["link"], items: 2 },
        content: { paths: ["body"], items: 1 },
        date: { paths: ["created_at"] },
      },
      suggestions: [],
    });
  });

  it("follows a feed's dates and a table's headers", async () => {
    const feed = rss('<item><atom:updated>2026</atom:updated><enclosure url="/1.mp3"/></item>');
    expect(await inspect(feed)).toMatchObject({
      format: "feed",
      source: "https://a.example/",
      roles: { date: { paths: ["updated"] }, media: { paths: ["enclosure.url"] } },
    });
    expect(await inspect("CVE ID,Title\n1,a\n", undefined, { name: "a.csv", fields: { key: "cveID" } })).toMatchObject({
      format: "csv",
      roles: { key: { paths: ["CVE ID"] }, title: { paths: ["Title"] } },
    });
  });

  it("has no format when it is blank", async () => {
    expect(await inspect("", "")).toMatchObject({ format: undefined, items: 0, suggestions: [] });
  });
});

describe("a key is suggested", () => {
  it("when the id is made anew for each poll", async () => {
    const poll = (from: number) => four((n) => ({ id: from + n, rank: n, properties: { number: `2026-${n}` } }));
    expect(await inspect(poll(100), poll(200))).toMatchObject({
      later: { items: 4, matched: 0 },
      suggestions: [{ role: "key", paths: ["properties.number"] }],
    });
  });

  it("by its name, although a coordinate or a title finds more", async () => {
    const poll = (ids: string) => [...ids].map((UUID, n) => ({ lat: 50.5 + n, title: `Site ${n}`, UUID }));
    expect((await inspect(poll("abc"), poll("abd"))).suggestions).toMatchObject([{ role: "key", paths: ["UUID"] }]);
  });

  it.each([
    ["there is none", four((n) => ({ name: `n${n}`, cveID: `CVE-${n}` })), "cveID"],
    ["`key` means something else", four((n) => ({ key: "C", id: n })), "id"],
  ])("when %s", async (_, items, path) => {
    expect((await inspect(items)).suggestions).toMatchObject([{ role: "key", paths: [path] }]);
  });

  it.each([
    ["a row number", (at: number) => four((n) => ({ id: at + n, number: n, title: `Story ${at + n}` }))],
    ["a tracking parameter", (at: number) => four((n) => ({ url: `https://a.example/${n}?utm_source=${at}`, sku: n }))],
  ])("neither for nor because of %s", async (_, poll) => {
    expect((await inspect(poll(100), poll(200))).suggestions).toEqual([]);
  });
});

describe("content is suggested", () => {
  const poll = (at: number, description = "Same") =>
    four((n) => ({
      id: n,
      description,
      status: n === 1 ? `level ${at}` : "calm",
      request: `r${at}`,
      viewCount: n === 2 ? at : 0,
      last: n === 3 ? `2026-06-0${at}T10:00:00Z` : "",
    }));

  it("from what changes when the default does not, without clocks and counters", async () => {
    expect((await inspect(poll(1), poll(2))).suggestions).toMatchObject([
      { role: "content", paths: ["description", "status"] },
    ]);
  });

  it("only then", async () => {
    expect((await inspect(poll(1), poll(2, "Other"))).suggestions).toEqual([]);
  });
});

import { describe, expect, it } from "vitest";
import { type InputItem, itemJson } from "../src/index.ts";
import { chunks, values } from "./read.ts";

const json = JSON.stringify;
const one = { id: 1, url: "https://a.example/1" };
const two = { id: 2, url: "https://a.example/2" };
const list = [one, two];

describe("a JSON document", () => {
  it.each([
    ["an array", json(list)],
    ["a wrapper", json({ total: 2, hits: list, facets: [{ count: 1 }] })],
    ["a titled wrapper", json({ title: "Catalogue", vulnerabilities: list }, null, 2)],
    ["a nested wrapper", json({ data: { shop: { products: list } }, errors: [] })],
    ["one object a line inside a wrapper", `{"items":[\n${json(one)},\n${json(two)}\n]}`],
    ["pages that follow each other", json([one]) + json([two])],
    ["pages a line each", `${json({ items: [one] })}\n${json({ items: [two] })}\n`],
    ["indented objects that follow each other", `${json(one, null, 2)}\n${json(two, null, 2)}`],
  ])("gives its items as %s", async (_, text) => {
    expect(await values(text)).toEqual(list);
  });

  it.each([
    { ...one, tags: ["a"], labels: [{ id: 3 }], assets: [two] },
    { ...one, related: [two.url], events: [] },
    { title: "T", tags: [{ id: 3 }] },
    { ...one, error: "timeout", status: 500 },
  ])("is one item when it is an ordinary object: %j", async (item) => {
    expect(await values(json(item))).toEqual([item]);
  });

  it.each([
    [{ open: [one], closed: [two] }, /`items: "open"` \(1\), `items: "closed"` \(1\)/],
    [{ url: "https://a.example/list", data: list }, /`items: "data"` \(2\), or `items: "\."`/],
    [{ id: "p", title: "Playlist", videos: list }, /`items: "videos"`/],
    [{ results: [], pinned: list }, /`items: "pinned"`/],
    [{ title: "T", items: { a: one } }, /`items: "items"`/],
  ])("is refused with the paths to choose from: %j", async (reply, message) => {
    await expect(values(json(reply))).rejects.toThrow(message);
  });

  it.each(["data.list", ".data.list[]", "data.map"])("is read at the path %s", async (items) => {
    expect(await values(json({ other: [], data: { list, map: { a: one, b: two } } }), { items })).toEqual(list);
  });

  it.each(["wrong", "data"])("is refused when the path %s is no list", async (items) => {
    await expect(values(json({ data: { list } }), { items })).rejects.toThrow('`items: "data.list"` (2)');
  });

  it.each([
    { message: "Rate limit exceeded", documentation_url: "https://a.example/docs" },
    { title: "Not Found", status: 404 },
    { id: 1, error: { code: -32600 } },
    { error: "Not found", url: "/v1/posts" },
    { ok: false, items: [] },
    { errors: [{ message: "denied" }], data: null },
  ])("is an error when the API failed: %j", async (reply) => {
    await expect(values(json(reply))).rejects.toThrow("API error");
    await expect(values(json(reply), { items: "items" })).rejects.toThrow("API error");
  });

  it.each([
    [{ data: [], meta: { status: 401, msg: "Unauthorized" } }, "data"],
    [{ response: { status: "error", results: [] } }, "response.results"],
    [{ search: { ok: false, hits: [] } }, ".search.hits[]"],
  ])("is an error when an empty list has one a level down: %j", async (reply, items) => {
    await expect(values(json(reply))).rejects.toThrow("API error");
    await expect(values(json(reply), { items })).rejects.toThrow("API error");
  });

  it("is no error for echoing a query about failures", async () => {
    expect(await values(json({ data: [], query: { status: "failed" }, meta: { status: 200 } }))).toEqual([]);
  });

  it("gives one empty chunk for an empty list, and zero bytes give none", async () => {
    for (const text of ["[]", '{"items":[]}']) expect(await chunks(text)).toMatchObject([{ items: [] }]);
    expect(await chunks("")).toEqual([]);
  });

  it("names what cannot be an item, and keeps the rest", async () => {
    const [chunk] = await chunks('["a",null,7,[1]]');
    expect(chunk?.items.map((item) => item.value)).toEqual(["a", "7"]);
    expect(chunk?.invalid.map((entry) => entry.position)).toEqual([2, 4]);
  });

  it("is an error wherever it is cut", async () => {
    const text = json({ items: list }, null, 1);
    for (let length = 1; length < text.length; length++) {
      await expect(values(text.slice(0, length), { name: "a.json" })).rejects.toThrow(/^a\.json: .*cut off/);
    }
  });
});

describe("JSON Lines", () => {
  it("name each bad line, the first included, and keep the others", async () => {
    const [chunk] = await chunks(`oops\n${json(one)}\n\n{"id":\n{"error":"busy"}\n${json(two)}`);
    expect(chunk?.items.map((item) => item.position)).toEqual([2, 6]);
    expect(chunk?.invalid.map((entry) => entry.position)).toEqual([1, 4, 5]);
  });

  it("are an error when the last line is cut off", async () => {
    await expect(values(`${json(one)}\n{"url":"ht`)).rejects.toThrow(/line 2.*cut off/);
  });

  it("never take a page with an address of its own as an item", async () => {
    const page = json({ url: "/v1/posts", data: list });
    expect(await chunks(`${page}\n${page}\n`)).toMatchObject([{ items: [], invalid: [{}, {}] }]);
  });

  it("may hold strings", async () => {
    expect(await values('"a"\n"b"\n')).toEqual(["a", "b"]);
  });
});

describe("trusted output of filter", () => {
  const item = { results: list, error: "é", _seen: { status: "new" } };
  const flags = { items: "a", format: "csv", encoding: "latin1", fields: { key: "k" } } as const;

  it.each([
    ["one line", json(item), 1],
    ["lines", `${json(item)}\n${json(item)}\n`, 2],
    ["an array", json([item]), 1],
    ["buckets", json({ new: [item], updated: [item], already_seen: [item], gone: [item] }), 3],
    ["empty buckets", json({ new: [], updated: [], already_seen: [] }), 0],
  ])("is taken as it stands: %s", async (_, text, count) => {
    expect(await values(text, { ...flags, trustSeen: true })).toEqual(Array(count).fill(item));
  });
});

describe("an item's JSON", () => {
  const first = async (text: string): Promise<InputItem> => (await chunks(text))[0]?.items[0] as InputItem;
  const members = '"id":9007199254740993,"n":[0.12345678901234567890123,1e400]';

  it.each([`[{${members}}]`, `{${members}}\n{}`, `{"_seen":{"a":[1,2]},${members}}\n{}`, `{${members},"_seen":{}}`])(
    "keeps every digit and has one _seen: %s",
    async (text) => {
      const item = await first(text);
      expect(item.value).toMatchObject({ id: 9007199254740993n });
      expect(itemJson(item, { id: 2n ** 60n })).toBe(`{${members},"_seen":{"id":1152921504606846976}}`);
    },
  );

  it("wraps a string", async () => {
    expect(itemJson(await first('["a"]'), {})).toBe('{"key":"a","_seen":{}}');
    expect(itemJson(await first(json([one.url])), {})).toBe(`{"url":"${one.url}","_seen":{}}`);
  });
});

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { restore } from "./support/samples.ts";
import { lines, toJsonl } from "./support/sandbox.ts";

// What each release wrote. Add a folder for a new format version, and never change an old one.
const SAMPLES = join(import.meta.dirname, "fixtures/stores");

const talk = { url: "https://www.youtube.com/watch?v=aB3dE5fG7hI", source_id: "videos" };
const VERDICTS = {
  already_seen: [
    { url: "https://blog.example/old?session=1" },
    { ...talk, content: "It's here" },
    { url: "https://videos.example/moved", id: "7", title: "A TALK", source_id: "videos" },
    { url: "http://www.blog.example/live/", content: "one" },
    { key: "order-1", content_hash: "abc" },
    { id: 42, source_id: "shop" },
    { title: "only a title" },
    { url: "https://blog.example/hashed?utm_source=rss" },
  ],
  updated: [
    { ...talk, content: "It is gone" },
    { url: "https://blog.example/live", content: "Two" },
    { key: "order-1", content_hash: "def" },
  ],
  new: [{ url: "https://blog.example/forgotten" }, { id: 42, source_id: "other" }, { key: "failed-once" }],
};

describe.each(readdirSync(SAMPLES))("a store of format %s", (version) => {
  it.each(Object.keys(restore))("opens whole from %s, and takes new records", async (kind) => {
    const box = await restore[kind](join(SAMPLES, version));
    for (const [status, items] of Object.entries(VERDICTS)) {
      const buckets = JSON.parse(box.ok(["filter", "news", "--json", "--require-state"], toJsonl(items)));
      expect(buckets[status]).toMatchObject(items);
    }
    expect(JSON.parse(box.ok(["stats", "news", "--json"]))).toMatchObject({ records: 5, pruned: 2 });
    expect(JSON.parse(box.ok(["why", "news", "7", "--json"])).matches).toMatchObject([
      { source_id: "videos", pruned: true },
    ]);
    const records = box.ok(["list", "news", "--json"]);
    expect(records).toContain('"message":9007199254740993');
    expect(records).toContain('"origin":"another tool"');
    box.ok(["mark", "news"], toJsonl(VERDICTS.new));
    expect(box.ok(["filter", "news"], toJsonl(VERDICTS.new))).toBe("");
  });
});

describe.each(readdirSync(SAMPLES).filter((version) => version !== "v1"))("a store of format %s", (version) => {
  it.each(Object.keys(restore))("keeps its pending items, its values and its last list, from %s", async (kind) => {
    const box = await restore[kind](join(SAMPLES, version));
    expect(JSON.parse(box.ok(["pending", "shop", "--json"]))).toMatchObject([
      { title: "chair", reason: "failed", attempts: 1, last_error: "exit status 1", item: { price: 40 } },
      { title: "rug", reason: "waiting", attempts: 0 },
    ]);
    const flags = ["--content", "price", "--gone", "--source", "shop"];
    const poll = toJsonl([{ url: "https://shop.example/lamp", title: "lamp", price: 90 }]);
    const printed = box.ok(["filter", "shop", "--mark", "--queue", ...flags], poll);
    const order = ["lamp", "desk", "chair", "rug"];
    const items = lines(printed).map((line) => JSON.parse(line));
    expect(items.sort((a, b) => order.indexOf(a.title) - order.indexOf(b.title))).toMatchObject([
      { title: "lamp", _seen: { status: "updated", previous: { price: 100 } } },
      { title: "desk", _seen: { status: "gone" } },
      ...["chair", "rug"].flatMap((title) => ["new", "gone"].map((status) => ({ title, _seen: { status } }))),
    ]);
    expect(printed).toContain('"price":19.50');
  });
});

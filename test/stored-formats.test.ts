import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { startRedis } from "./support/redis-server.ts";
import { lines, sandbox, toJsonl } from "./support/sandbox.ts";

// What each release wrote. Add a folder for a new format version, and never change an old one.
const SAMPLES = join(import.meta.dirname, "fixtures/stores");

const restore = {
  jsonl(sample) {
    const box = sandbox();
    cpSync(join(sample, "jsonl"), box.path(".state"), { recursive: true });
    return box;
  },
  sqlite(sample) {
    const box = sandbox({ SEEN_BACKEND: "sqlite" });
    cpSync(join(sample, "seen.db"), box.path(".state/seen.db"));
    return box;
  },
  async redis(sample) {
    const server = await startRedis();
    onTestFinished(server.stop);
    for (const line of lines(readFileSync(join(sample, "redis.jsonl"), "utf8"))) server.cli(...JSON.parse(line));
    return sandbox({ SEEN_BACKEND: server.url });
  },
  export(sample) {
    const box = sandbox();
    box.ok(["import", "news", join(sample, "export.jsonl")]);
    return box;
  },
};

const talk = { url: "https://www.youtube.com/watch?v=aB3dE5fG7hI", source_id: "videos" };
const VERDICTS = {
  already_seen: [
    { url: "https://blog.example/old?session=2" },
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

import { describe, expect, test } from "vitest";
import { failure, keys, newAmong } from "../../../test/support/trackers.ts";
import { open, server } from "./servers.ts";

const urls = keys(930, "https://example.com/item").map((url) => `${url}?session=1`);
const items = urls.map((url, id) => ({ url, id }));

async function inUse(url, settings) {
  const seen = open(url, settings);
  await seen.markSurfaced("job", settings ? "older" : "old");
  await seen.isNew("job", "old");
  return seen;
}

const marked = async (seen) => (await seen.list("job")).map(({ key }) => key).filter((key) => key.startsWith("http"));

describe.concurrent("a large mark", () => {
  test("keeps its order, also when items are looked up under earlier rules too", async () => {
    const db = await server();
    await inUse(db.url);
    const seen = await inUse(db.url, { ignoreParams: ["session"] });
    await seen.markSurfaced("job", items);
    expect(await marked(seen)).toEqual(urls);
  });

  test("fails when memory runs out, and a second call records the rest", async () => {
    const db = await server();
    const seen = await inUse(db.url);
    const heavy = items.map((item) => ({ ...item, metadata: { text: "x".repeat(8000) } }));
    await db.call("CONFIG", "SET", "maxmemory", "6mb");
    await failure(seen.markSurfaced("job", heavy), "write_failed");
    await db.call("CONFIG", "SET", "maxmemory", "0");
    const left = await newAmong(seen, items);
    expect(left.length + (await marked(seen)).length).toBe(930);
    expect(await seen.markSurfaced("job", items)).toMatchObject({ new: left.length });
  });
});

test.concurrent("a look-up finds every item, whatever the number of its pieces", async () => {
  const seen = open((await server()).url);
  await seen.markSurfaced("job", keys(8001));
  for (const count of [3999, 4000, 8000]) expect(await newAmong(seen, [...keys(count), "a"])).toEqual(["a"]);
});

test.concurrent("a look-up of many pieces fails in time when the server is down", async () => {
  const db = await server();
  const seen = await inUse(db.url);
  await db.kill();
  await failure(newAmong(seen, keys(9000)), "store_unavailable");
});

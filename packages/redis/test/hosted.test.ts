import { describe, expect, test } from "vitest";
import { failure, keys, newAmong } from "../../../test/support/trackers.ts";
import { exercise, open, proxyTo, refusingProxyTo, rowName, rowsIn, server, storeOn, until, write } from "./servers.ts";

describe.concurrent("a server that refuses TIME", () => {
  const withoutTime = () => server(["user default on nopass ~* +@all -time"]);

  test("still gives its clock, and a read leaves nothing behind", async () => {
    const db = await withoutTime();
    const store = await storeOn(db);
    const before = Date.now();
    const { now } = await store.read({ pending: [] });
    expect(now).toBeGreaterThanOrEqual(before);
    expect(now).toBeLessThanOrEqual(Date.now());
    expect(await db.call("DBSIZE")).toBe(0);
  });

  test("holds claims and lets them run out, whatever the workers' clocks say", async () => {
    const db = await withoutTime();
    await exercise(open(db.url));
    const [slow, fast] = [-1e9, 1e9].map((skew) => open(db.url, { now: () => Date.now() + skew }));
    await slow.claim("job", ["long"], { lease: "5m" });
    await fast.claim("job", ["short"], { lease: "1s" });
    expect((await fast.claim("job", ["long"])).busy).toEqual(["long"]);
    await until(async () => (await slow.claim("job", ["short"])).busy.length === 0);
  });

  test("gives its clock when it is full and has evicted the key that tells it", async () => {
    const db = await withoutTime();
    const store = await storeOn(db);
    await write(store, {});
    await db.call("CONFIG", "SET", "maxmemory-policy", "volatile-lru", "maxmemory", "1");
    expect((await store.read({ pending: [] })).now).toBeGreaterThan(0);
  });
});

describe.concurrent("a server that takes no request over 1 MB", () => {
  const LIMITS = ["proto-max-bulk-len 1mb", "client-query-buffer-limit 1mb"];
  const metadata = { text: "é".repeat(30_000) };
  const heavy = keys(100).map((key) => ({ key, metadata }));

  test("stores a large change, and gives it back in small pages", async () => {
    const db = await server(LIMITS);
    const seen = open(db.url);
    expect(await seen.markSurfaced("job", heavy)).toMatchObject({ new: 100 });
    expect(await seen.list("job")).toMatchObject(heavy);
    expect(await db.call("KEYS", "*:writer:*:*")).toEqual([]);
    for await (const page of (await storeOn(db)).records()) expect(page.length).toBeLessThan(15);
  });

  test("stores and changes rows and notes that are larger than that", async () => {
    const store = await storeOn(await server(LIMITS));
    const text = JSON.stringify("x".repeat(2 << 20));
    const notes = keys(30).map((key) => JSON.stringify(key.padEnd(100_000)));
    await write(store, { pending: new Map([["a", { rank: "1", text }]]), notes: { book: "clusters", add: notes } });
    await store.update({ pending: ["a"] }, ({ pending }) => ({
      pending: new Map([["a", { rank: "2", text: pending[0] }]]),
    }));
    expect(await rowsIn(store, "pending")).toEqual([{ name: "a", rank: "2", text }]);
    const pages = [];
    for await (const { lines } of store.notes("clusters")) pages.push(lines);
    expect([pages.length, pages.flat()]).toEqual([5, notes]);
  });

  test("gives bodies that do not fit in one reply, in a read and after a wrong guess", async () => {
    const store = await storeOn(await server(LIMITS));
    const bodies = [10, 400_000, 3 << 20, 0, 600_000, 10].map((size) => (size ? `"${"é".repeat(size)}"` : undefined));
    const names = bodies.map((_, at) => rowName(at));
    const rows = names.map((name, at) => [name, { rank: "", text: "{}", body: bodies[at] ?? "" }]);
    await write(store, { pending: new Map(rows) });
    const sizesIn = (snapshot) => snapshot.bodies?.map((body) => body?.length);
    const seen = [await store.read({ bodies: names })];
    const decide = (snapshot) => seen.push(snapshot) && {};
    await store.update({ bodies: names }, decide, () => ({ header: undefined, fingerprints: "" }));
    expect(seen.map(sizesIn)).toEqual([sizesIn({ bodies }), undefined, sizesIn({ bodies })]);
  });

  test("answers a read of any size", async () => {
    const store = await storeOn(await server(LIMITS));
    const names = keys(9000, "n".repeat(190));
    await write(store, {
      facts: new Map([[names[8500], { rank: "", text: "1" }]]),
      pending: new Map([[names[5], { rank: "", text: "2" }]]),
    });
    const { header, facts, pending, now } = await store.read({ facts: names, pending: names });
    expect([header, facts.length, facts.indexOf("1"), pending.indexOf("2"), now > 0]).toEqual([
      "{}",
      9000,
      8500,
      5,
      true,
    ]);
  });

  test("records a large change once when a reply is lost", async () => {
    const proxy = await proxyTo(await server(LIMITS));
    const seen = open(proxy.url);
    await seen.markSurfaced("job", "old");
    proxy.next = "lose";
    expect(await seen.markSurfaced("job", heavy)).toMatchObject({ new: 100 });
    expect([proxy.spoiled, (await seen.stats("job")).records]).toEqual([1, 101]);
  });

  test("applies nothing of a large change that does not fit in its memory, and keeps no part of it", async () => {
    const db = await server([...LIMITS, "maxmemory 4mb"]);
    const store = await storeOn(db);
    const text = JSON.stringify("x".repeat(8 << 20));
    await failure(write(store, { pending: new Map([["a", { rank: "", text }]]) }), "write_failed");
    expect(await db.call("DBSIZE")).toBe(0);
  });
});

test.concurrent.each([
  ["ERR max request size exceeded. Limit: 1048576 bytes", "size of a request"],
  ["ERR max single record size exceeded. Limit: 104857600 bytes", "size of one key"],
  ["ERR max requests limit exceeded. Limit: 500000", "quota of requests"],
])("%s is named as the cause", async (error, cause) => {
  const seen = open(await refusingProxyTo(await server(), error));
  expect((await failure(seen.markSurfaced("job", "a"), "write_failed")).message).toContain(cause);
  expect(await newAmong(seen, ["a"])).toEqual(["a"]);
});

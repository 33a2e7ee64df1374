import { setTimeout as sleep, setImmediate as turn } from "node:timers/promises";
import { createTracker } from "@seen/core";
import { describe, expect, test } from "vitest";
import { failure, keys, newAmong } from "../../../test/support/trackers.ts";
import { redis } from "../src/index.ts";
import { open, server } from "./servers.ts";

const ownersIn = async (db) =>
  new Set((await db.call("HVALS", "seen:{job}:leases")).flatMap((lease) => lease.split(" ")[2] ?? []));

describe.concurrent("process with many handlers, whose updates overlap", () => {
  test("fills every place and no more", async () => {
    const db = await server();
    let running = 0;
    let most = 0;
    let owners = new Set();
    let release = () => {};
    const full = new Promise((resolve) => {
      release = resolve;
    });
    const handler = async () => {
      most = Math.max(most, ++running);
      if (running === 33 && owners.size === 0) {
        owners = await ownersIn(db);
        release();
      }
      await full;
      await turn();
      running--;
    };
    const { done } = await open(db.url).process("job", keys(500), handler, { concurrency: 33 });
    expect([most, owners.size, done]).toEqual([33, 2, keys(500)]);
    expect((await ownersIn(db)).size).toBe(0);
  });

  test("has no more in hand than it has places, counting what is done and not yet recorded", async () => {
    const db = await server();
    const backend = redis({ url: db.url });
    const inHand = new Set();
    let most = 0;
    let updates = 0;
    // Every third update is slow to leave, so that one holder claims while the other's records wait.
    const uneven = (store) => ({
      ...store,
      async update(query, decide) {
        if (updates++ % 3 === 0) await sleep(5);
        let change = {};
        await store.update(query, (snapshot) => {
          change = decide(snapshot);
          return change;
        });
        for (const { record } of change?.add ?? []) inHand.delete(JSON.parse(record).key);
      },
    });
    const slowed = { ...backend, open: async (...args) => uneven(await backend.open(...args)) };
    const seen = createTracker({ backend: slowed, onWarning: () => {} });
    const handler = async (key) => {
      most = Math.max(most, inHand.add(key).size);
      await sleep(inHand.size % 4);
    };
    await seen.process("job", keys(1000), handler, { concurrency: 32 });
    await seen.close();
    expect(most).toBeLessThanOrEqual(32);
    expect(inHand.size).toBe(0);
  });

  test("takes the first items under a limit", async () => {
    const seen = open((await server()).url);
    const { done, deferred } = await seen.process("job", keys(300), () => {}, { concurrency: 64, limit: 100 });
    expect([done, deferred]).toEqual([keys(300).slice(0, 100), keys(300).slice(100)]);
  });

  test("keeps the versions of an item in order", async () => {
    const seen = open((await server()).url);
    const items = ["first", "second"].flatMap((content) => keys(50).map((key) => ({ key, content })));
    const acted = [];
    const { done } = await seen.process("job", items, (item) => acted.push(item), { concurrency: 64 });
    expect(done).toEqual(items);
    for (const [at, first] of items.slice(0, 50).entries())
      expect(acted.indexOf(first)).toBeLessThan(acted.indexOf(items[at + 50]));
  });

  test.each(["at-least-once", "at-most-once"])("acts once beside other trackers, %s", async (delivery) => {
    const db = await server();
    const acted = [];
    const run = () => open(db.url).process("job", keys(3000), (key) => acted.push(key), { concurrency: 64, delivery });
    await Promise.all([run(), run(), run()]);
    expect(acted.sort()).toEqual(keys(3000).sort());
  });

  test("names everything that was done but not recorded", async () => {
    const db = await server();
    const seen = open(db.url);
    const acted = [];
    let refusing = Promise.resolve();
    const handler = async (key) => {
      if (acted.push(key) === 200) refusing = db.call("CONFIG", "SET", "min-replicas-to-write", "1");
      await refusing;
    };
    const { partial } = await failure(seen.process("job", keys(1000), handler, { concurrency: 64 }), "record_failed");
    expect([...partial.done, ...partial.unrecorded].sort()).toEqual(acted.toSorted());
    expect(acted.length).toBeLessThan(400);
    expect((await newAmong(seen, acted)).sort()).toEqual(partial.unrecorded.toSorted());
  });
});

import { describe, expect, test } from "vitest";
import { failure, keys, newAmong } from "../../../test/support/trackers.ts";
import { open, server } from "./servers.ts";

describe.concurrent("process", () => {
  test("does not write to a server that has lost its state", async () => {
    const db = await server();
    const run = open(db.url).process("job", ["a", "b"], () => db.call("FLUSHALL"));
    expect((await failure(run, "record_failed")).cause.code).toBe("store_damaged");
    expect(await db.call("DBSIZE")).toBe(0);
  });

  test("does not call an item seen when its pending row has been evicted", async () => {
    const db = await server();
    const seen = open(db.url);
    await seen.enqueue("job", ["a", "b"]);
    await db.call("DEL", "seen:{job}:pending", "seen:{job}:pending_order");
    await failure(
      seen.process("job", ["a", "c"], () => {}),
      "store_damaged",
    );
    await failure(
      seen.once("job", "b", () => {}),
      "store_damaged",
    );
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

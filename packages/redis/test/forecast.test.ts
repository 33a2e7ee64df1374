import { describe, expect, onTestFinished, test, vi } from "vitest";
import { failure, keys } from "../../../test/support/trackers.ts";
import { redis } from "../src/index.ts";
import { clientOf, open, proxyTo, server } from "./servers.ts";

/** Holds this process's clock still, so that a guess is made however busy the machine is. */
function stopClock() {
  const clock = { now: performance.now() };
  const spy = vi.spyOn(performance, "now").mockImplementation(() => clock.now);
  onTestFinished(() => spy.mockRestore());
  return clock;
}

/** A store whose updates each take one lease and return the snapshots that they were shown. */
async function storeOn(db) {
  const client = clientOf({ host: "127.0.0.1", port: db.port });
  const store = await redis({ client }).open("job");
  const update = async (name, decide = () => {}) => {
    const shown = [];
    await store.update({ leases: [name] }, (snapshot) => {
      shown.push(snapshot);
      decide(snapshot);
      return { header: "{}", leases: new Map([[name, "mine"]]) };
    });
    return shown;
  };
  return { update };
}

describe("a claim that guesses its read", () => {
  test("costs one script an item when it is alone", async () => {
    const db = await server();
    stopClock();
    await open(db.url).process("job", keys(50), () => {});
    const calls = [...(await db.call("INFO", "commandstats")).matchAll(/cmdstat_eval\w*:calls=(\d+)/g)];
    expect(calls.reduce((sum, [, count]) => sum + Number(count), 0)).toBeLessThan(60);
  });

  test.each(["at-least-once", "at-most-once"])("notices another tracker's record and lease, %s", async (delivery) => {
    const db = await server();
    const other = open(db.url);
    stopClock();
    const meddle = { a: () => other.markSurfaced("job", "b"), d: () => other.claim("job", ["e"]) };
    const result = await open(db.url).process("job", [..."abcdef"], (item) => meddle[item]?.(), { delivery });
    expect(result).toMatchObject({ done: [..."acdf"], already_seen: ["b"], busy: ["e"] });
  });

  test("leaves alone a lease of its own that another run has taken over", async () => {
    const db = await server();
    stopClock();
    const claim = await open(db.url).claim("job", ["a"]);
    const [name] = (await db.call("HKEYS", "seen:{job}:leases")).filter((field) => field !== "~");
    const theirs = `2 ${Date.now() + 600_000} successor`;
    await db.call("HSET", "seen:{job}:leases", name, theirs);
    await failure(claim.extend(), "lease_lost");
    await claim.release();
    expect(await db.call("HGET", "seen:{job}:leases", name)).toBe(theirs);
  });

  test("does not write to a server that has lost its state", async () => {
    const db = await server();
    stopClock();
    const run = open(db.url).process("job", ["a", "b"], () => db.call("FLUSHALL"));
    expect((await failure(run, "record_failed")).cause.code).toBe("store_damaged");
    expect(await db.call("DBSIZE")).toBe(0);
  });

  test("never gives one item to two trackers", async () => {
    const db = await server();
    const acted = [];
    await Promise.all([1, 2, 3].map(() => open(db.url).process("job", keys(200), (item) => acted.push(item))));
    expect(acted.sort()).toEqual(keys(200).sort());
  });

  test.each(["at-least-once", "at-most-once"])("is applied once when its reply is lost, %s", async (delivery) => {
    const proxy = await proxyTo(await server());
    const seen = open(proxy.url);
    stopClock();
    const acted = [];
    const handler = (item, { attempt }) => {
      acted.push(`${item} ${attempt}`);
      if (item === "b") proxy.next = "lose";
    };
    await seen.process("job", [..."abcd"], handler, { delivery });
    expect([proxy.spoiled, acted]).toEqual([1, ["a 1", "b 1", "c 1", "d 1"]]);
    expect(await seen.stats("job")).toMatchObject({ records: 4, pruned: 0 });
  });

  test("fails only on what the server holds", async () => {
    const db = await server();
    const { update } = await storeOn(db);
    stopClock();
    await update("a");
    await db.call("HSET", "seen:{job}:leases", "a", "theirs");
    const shown = await update("a", ({ leases }) => expect(leases).toEqual(["theirs"]));
    expect(shown).toHaveLength(2);
  });
});

describe("the guessed clock", () => {
  test("keeps pace over many quick updates", async () => {
    const { update } = await storeOn(await server());
    const clock = stopClock();
    const [first] = await update("first");
    let last = first;
    for (const name of keys(100)) {
      clock.now += 0.9;
      [last] = await update(name);
    }
    expect(last.now - first.now).toBeGreaterThanOrEqual(89);
  });

  test("is not set by a reply that was slow to come", async () => {
    const db = await server();
    const { update } = await storeOn(db);
    const clock = stopClock();
    const slow = update("a");
    clock.now += 3000;
    await slow;
    await db.call("HSET", "seen:{job}:leases", "b", "theirs");
    expect((await update("b")).map(({ leases }) => leases)).toEqual([["theirs"]]);
  });

  test("is read again after half a second", async () => {
    const db = await server();
    const { update } = await storeOn(db);
    const clock = stopClock();
    await update("a");
    clock.now += 300;
    await update("b");
    clock.now += 300;
    await db.call("HSET", "seen:{job}:leases", "c", "theirs");
    expect(await update("c")).toHaveLength(1);
  });
});

import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { memory } from "../src/index.ts";
import { acted, exported, fail, gate, keyed, post, reasons, START, tracked } from "./tracker-rig.ts";

const DAY = 86_400_000;
const stock = (content, fields?) => [{ key: "k", content, ...fields }];

/** What arrives when all that is pending is delivered. */
async function drained(seen) {
  const arrived = [];
  await seen.processPending("c", (item, { status }) => arrived.push(`${status} ${item.content ?? item.key}`));
  return arrived.join();
}

describe("an item's versions", () => {
  test("each wait through an outage, and arrive in order", async () => {
    const { seen } = tracked({ updates: "latest" });
    for (const content of ["in", "out", "out", "in"]) await seen.enqueue("c", stock(content));
    expect(await drained(seen)).toBe("new in,updated out,updated in");
  });

  test("keep their order beyond the first pages of a backlog, also with many handlers", async () => {
    const { seen } = tracked();
    const keys = Array.from({ length: 700 }, (_, n) => `k${n}`);
    for (const content of ["1", "2", "3"])
      await seen.enqueue(
        "c",
        keys.map((key) => ({ key, content })),
      );
    const last = new Map();
    const handler = async ({ key, content }) => {
      await nextTurn();
      last.set(key, (last.get(key) ?? "") + content);
    };
    await seen.processPending("c", handler, { concurrency: 900 });
    expect([last.size, new Set(last.values())]).toEqual([700, new Set(["123"])]);
  });

  test("wait behind one that fails, until that has failed three times", async () => {
    const { seen } = tracked();
    const runs = [];
    for (const content of ["bad", "good", "good"]) {
      const tried = [];
      await seen.process("c", stock(content), (item) => tried.push(item.content) && item.content !== "bad", {
        limit: 1,
      });
      runs.push(tried.join());
    }
    expect([runs, await reasons(seen)]).toEqual([["bad", "bad", "bad,good"], ["k given_up 3"]]);
  });

  test("go ahead of one that has killed three runs", async () => {
    const { seen, clock } = tracked();
    for (let run = 0; run < 3; run++, clock.now += 61_000) await seen.claim("c", stock("poison"));
    await seen.enqueue("c", stock("good"));
    expect([await drained(seen), await reasons(seen)]).toEqual(["updated good", ["k given_up 3"]]);
  });

  test.each([
    [{}, { content: "1" }],
    [{ title: "T" }, { title: "T", content: "1" }],
    [{ title: "T" }, { title: "T", published: "2026-01-01T10:00:00Z" }],
    [
      { title: "T", content: "1" },
      { title: "U", content: "2" },
    ],
  ])("include a leaving that waits, after %j and %j", async (first, second) => {
    const { seen } = tracked({ gone: true });
    const stay = { key: "stays" };
    for (const fields of [first, second]) await seen.process("c", [stay, { key: "k", ...fields }], () => {});
    for (let run = 0; run < 2; run++) await seen.process("c", [stay], fail);
    expect(await drained(seen)).toMatch(/^gone \w$/);
  });

  test("are fresh to a check, and settled by a mark, a skip or forget", async () => {
    for (const settle of ["markSurfaced", "skip", "forget"]) {
      const { seen } = tracked();
      for (const content of ["one", "two"]) await seen.enqueue("c", stock(content));
      const backup = await exported(seen);
      expect((await seen.bulkFilter("c", stock("two"))).new).toHaveLength(1);
      await seen[settle]("c", "k");
      await seen.import("c", [{ lines: backup }]);
      expect([settle, await drained(seen), await seen.isNew("c", stock("two")[0])]).toEqual([
        settle,
        "",
        settle === "forget",
      ]);
    }
  });

  test("that another store has queued and delivered by itself are not delivered again", async () => {
    const [ours, theirs] = [tracked({ updates: "latest" }), tracked({ updates: "latest" })];
    theirs.clock.now -= DAY;
    for (const content of ["in", "out", "in"]) await theirs.seen.process("c", stock(content), () => {});
    for (const content of ["in", "out", "in", "out"]) await ours.seen.enqueue("c", stock(content));
    await ours.seen.import("c", [{ lines: await exported(theirs.seen) }]);
    expect(await drained(ours.seen)).toBe("updated out");
  });

  test("are compared only as far as the last 100, while all their records stay", async () => {
    const { seen, backend, clock } = tracked();
    for (let n = 0; n < 400; n++, clock.now++) await seen.process("c", stock(`v${n}`), () => {});
    const isNew = (n) => seen.isNew("c", stock(`v${n}`)[0]);
    expect([await isNew(0), await isNew(299), await isNew(300), await isNew(399)]).toEqual([true, true, false, false]);
    expect([(await seen.list("c")).length, (await seen.why("c", "k")).matches.length <= 151]).toEqual([400, true]);
    await seen.forget("c", "k");
    expect((await (await backend.open("c")).totals()).records).toBe(0);
  });
});

describe("a digest", () => {
  test("shows an edited item once, with the status and previous of its first version", async () => {
    const { seen } = tracked({ fields: { content: "price" } });
    await seen.markSurfaced("c", { key: "k", price: 100 });
    for (const price of [90, 80]) await seen.enqueue("c", [{ key: "k", price }]);
    const claim = await seen.claimPending("c", { limit: 1 });
    await claim.commit();
    expect([claim.held, await seen.pending("c")]).toMatchObject([
      [{ item: { price: 80 }, status: "updated", previous: { price: 100 } }],
      [],
    ]);
  });

  test("shows another headline, and a return after a leaving, by themselves", async () => {
    const { seen } = tracked({ gone: true });
    for (const poll of [stock("1", { title: "Down" }), stock("2", { title: "Up" }), [], stock("2", { title: "Up" })])
      await seen.enqueue("c", poll);
    const { held } = await seen.claimPending("c");
    expect(held.map(({ status }) => status)).toEqual(["new", "updated", "gone", "new"]);
  });
});

describe("a call", () => {
  test("gets only its own sources' pending items, even of an item that it lists too", async () => {
    const { seen } = tracked();
    await acted(seen, keyed("a", "b"), { source: "private" }, ["a", "b"]);
    expect([await acted(seen, keyed("a", "c"), { source: "public" }), await acted(seen, [])]).toEqual(["c", ""]);
    expect(await acted(seen, [], { source: "private" })).toBe("ab");
  });

  test("with one item of a source takes that source's backlog", async () => {
    const { seen } = tracked();
    await acted(seen, keyed("a"), { source: "feed" }, ["a"]);
    expect(await acted(seen, keyed("b"), { source: "feed" })).toBe("ba");
  });

  test("with an empty list of no source takes what was enqueued for any", async () => {
    const { seen } = tracked();
    await seen.enqueue("c", keyed("a"), { source: "feed" });
    expect([await acted(seen, [], { source: "other" }), await acted(seen, [])]).toEqual(["", "a"]);
  });

  test.each([
    ["another source's", keyed("x", "y"), { source: "other" }, "poll their source"],
    ["a guard's", keyed("x"), {}, "`queue: true`"],
  ])("warns once it has left %s item untried for a day", async (_, items, options, cure) => {
    const { seen, clock, warnings } = tracked();
    await acted(seen, keyed("a"), {}, ["a"]);
    const waiting = () => warnings.filter(({ code }) => code === "items_waiting").map(({ message }) => message);
    await acted(seen, items, options);
    expect(waiting()).toEqual([]);
    clock.now += DAY + 1;
    await acted(seen, items, options);
    expect(waiting()).toEqual([expect.stringContaining(cure)]);
  });

  test("takes last what was in hand when a run died, under oldestFirst too", async () => {
    const { seen, clock } = tracked();
    await seen.claim("c", keyed("poison"));
    clock.now += 61_000;
    expect(await acted(seen, keyed("b", "a"), { oldestFirst: true })).toBe("abpoison");
  });
});

describe("batches", () => {
  /** The keys of each call of a handler that fails for any batch with a bad item. */
  async function batches(seen, keys, options?) {
    const service = await seen.service("c");
    const calls = [];
    const handler = ({ held }) => {
      calls.push(held.map(({ listing }) => listing.item).join(""));
      if (calls.at(-1).includes("!")) throw new Error("bad");
    };
    await service.process(
      service.identify([...keys]).valid,
      handler,
      { batchSize: 99, inputs: [], ...options },
      () => {},
    );
    return calls;
  }

  test("keep failed items from untried ones, and are halved until the bad item is alone", async () => {
    const { seen } = tracked({ maxAttempts: 3 });
    expect(await batches(seen, "ab!c")).toEqual(["ab!c"]);
    expect(await batches(seen, "xy")).toEqual(["xy", "ab!c", "ab", "!c", "!", "c"]);
    expect(await reasons(seen)).toEqual(["! failed 2"]);
  });

  test("are halved when a later one succeeds", async () => {
    expect(await batches(tracked().seen, "!abc", { batchSize: 2 })).toEqual(["!a", "bc", "!", "a"]);
  });
});

test("a handler that has timed out keeps its lease until it really ends", async () => {
  const { seen } = tracked();
  const finish = gate();
  expect((await seen.process("c", keyed("a"), () => finish.opened, { timeout: "5ms" })).failed).toHaveLength(1);
  expect((await seen.process("c", keyed("a"), () => {})).busy).toEqual(keyed("a"));
  finish.open();
  await sleep(1);
  expect([await reasons(seen), await acted(seen, keyed("a"))]).toEqual([["a failed 1"], "a"]);
});

test("a migration ends under steady traffic, and loses none of it", async () => {
  const { seen } = tracked();
  const target = memory();
  await seen.markSurfaced("c", "first");
  let [isMoving, sent] = [true, 0];
  const traffic = Array.from({ length: 3 }, async () => {
    while (isMoving) await seen.once("c", ++sent, () => nextTurn());
  });
  await seen.migrate("c", target);
  isMoving = false;
  await Promise.all(traffic);
  expect(await tracked({ backend: target }).seen.list("c")).toHaveLength(sent + 1);
});

test("a record says when it was shown, and when it was delivered if it had to wait", async () => {
  const { seen, clock } = tracked();
  await seen.enqueue("c", [post("a")]);
  clock.now += 7 * DAY;
  await drained(seen);
  expect(await seen.list("c", { since: "1d" })).toMatchObject([
    { seen_at: new Date(START).toISOString(), delivered_at: new Date(clock.now).toISOString() },
  ]);
});

test("a repeat of once gives a large float back as a float", async () => {
  const { seen } = tracked();
  const value = { mass: 1e20, id: 2n ** 70n };
  await seen.once("c", "a", () => value);
  expect(await seen.once("c", "a", fail)).toEqual({ value, repeated: true });
});

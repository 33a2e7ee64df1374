import assert from "node:assert/strict";
import type { Item, Settings } from "@seen/core";
import { doc, type Post, page } from "../items.ts";
import { fail, type Job } from "../job.ts";
import type { Checks, Rig } from "../rig.ts";

const from = (source_id: string, ...paths: string[]): Post[] => paths.map((path) => page(path, { source_id }));

/** Each call is the next run of a job, on a new connection and with every record pruned. */
function runsOf(rig: Rig, settings: Settings): () => Promise<Job> {
  return async () => {
    rig.advance("1h");
    const job = await rig.job(settings);
    await job.prune(0);
    return job;
  };
}

async function statuses(job: Job, items: Post[], source: string): Promise<string[]> {
  const told: string[] = [];
  await job.process(items, ({ url }, { status }) => told.push(`${status} ${url.at(-1)}`), { source, queue: true });
  return told;
}

export const sourceChecks: Checks = {
  async "firstPoll surfaces only the newest of a source that was never met"(rig) {
    const next = runsOf(rig, { firstPoll: 1 });
    const { done, skipped } = await (await next()).process(from("x", "c", "b", "a"), () => {});
    assert.deepEqual([done, skipped], [from("x", "c"), from("x", "b", "a")]);
    const poll = [...from("x", "e", "d"), ...from("y", "g", "f")];
    assert.deepEqual(await (await next()).deliver(poll), poll.slice(0, 3));
    const job = await next();
    await job.expect([...from("x", "a", "b"), ...from("y", "f")], "sss");
    assert.equal((await job.tracker.why(job.name, page("a"))).matches[0]?.skipped, "first_poll");
  },

  async "a source is met even if nothing of its first poll was recorded"(rig) {
    const next = runsOf(rig, { firstPoll: 1 });
    await (await next()).expect(from("x", "a"), "n");
    await (await next()).expect(from("x", "c", "b"), "nn");
  },

  async "publishedWithin skips old items, but not undated or pending ones"(rig) {
    const next = runsOf(rig, { publishedWithin: "7d" });
    const [old, recent] = [page("old", { published: "2025-12-01" }), page("recent", { published: "2025-12-30" })];
    const { failed, skipped } = await (await next()).process([old, recent, page("undated")], fail);
    assert.deepEqual([failed.length, skipped], [2, [old]]);
    rig.advance("30d");
    assert.deepEqual(await (await next()).deliver([old, recent]), [recent, page("undated")]);
  },

  async "ignoreText hides only its own text, and setting it floods nothing"(rig) {
    await (await rig.job()).mark(doc("News, 1 sold"));
    const next = runsOf(rig, { ignoreText: ["\\d+ sold"] });
    for (const sold of [2, 3]) await (await next()).expect([doc(`News, ${sold} sold`)], "s");
    await (await next()).expect([doc("Other news, 3 sold")], "u");
  },

  async "an update tells the previous values, on every attempt"(rig) {
    const next = runsOf(rig, { fields: { content: ["price", "stock"] }, updates: "latest" });
    const lamp = (price: number): Item => page("lamp", { price, stock: "in" });
    assert.equal((await (await next()).send(lamp(100))).previous, undefined);
    assert.deepEqual((await (await next()).send(lamp(90))).previous, { price: 100, stock: "in" });
    await (await next()).process([lamp(100)], fail);
    assert.deepEqual((await (await next()).claim([])).held[0]?.previous, { price: 90, stock: "in" });
  },

  async "under snapshot, an item that leaves its source and returns is new again"(rig) {
    const next = runsOf(rig, { snapshot: true });
    assert.deepEqual(await statuses(await next(), from("x", "a", "b"), "x"), ["new a", "new b"]);
    assert.deepEqual(await statuses(await next(), from("y", "c"), "y"), ["new c"]);
    assert.deepEqual(await statuses(await next(), from("x", "a"), "x"), []);
    assert.deepEqual(await statuses(await next(), from("x", "a", "b"), "x"), ["new b"]);
    assert.deepEqual(await statuses(await next(), from("y", "c"), "y"), []);
  },

  async "gone delivers a leaving once, even after a failure"(rig) {
    const next = runsOf(rig, { snapshot: true, gone: true });
    await statuses(await next(), from("x", "a", "b"), "x");
    assert.equal((await (await next()).process(from("x", "a"), fail, { queue: true })).failed.length, 1);
    assert.deepEqual(await statuses(await next(), from("x", "a"), "x"), ["gone b"]);
    assert.deepEqual(await statuses(await next(), from("x", "a"), "x"), []);
    assert.deepEqual(await statuses(await next(), from("x", "b"), "x"), ["new b", "gone a"]);
    assert.deepEqual(await statuses(await next(), [], "x"), ["gone b"]);
  },
};

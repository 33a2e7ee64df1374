import { expect, test } from "vitest";
import { ARTICLE, LAUNCH, LAUNCH_REWORDED } from "../../../packages/stories/test/samples.ts";
import { connect } from "./agent.ts";

const consumer = "news";
const report = (source_id, title, text) => ({ url: `https://${source_id}.example/story`, source_id, title, text });
const [first, copy, third] = ["wire", "herald", "post"].map((source) =>
  report(source, "Council approves harbour bridge", ARTICLE),
);

async function newsAgent() {
  const agent = await connect();
  agent.write("seen.config.json", { sameStory: true, fields: { content: "text" } });
  return agent;
}

test("another outlet's report is listed with its reason, and recorded only once the first item is", async () => {
  const { call, records } = await newsAgent();
  const found = await call("seen_filter", { consumer, items: [first, copy] });
  expect(found).toMatchObject({
    new: [{ n: 1 }],
    same_story: [{ n: 2, url: copy.url, earlier: { key: first.url }, score: 1, reason: "near-copy of the body" }],
  });
  expect(await call("seen_commit", { batch: found.batch })).not.toHaveProperty("same_story");
  expect(await call("seen_commit", { batch: found.batch, surfaced: [1] })).toMatchObject({ same_story: 1 });
  expect(records(consumer).map(({ metadata }) => metadata)).toEqual([undefined, { same_story: true }]);
  expect((await call("seen_why", { consumer, item: copy.url })).story).toMatchObject({
    first: { key: first.url },
    others: [{ key: copy.url, reason: "near-copy of the body" }],
  });
  expect(await call("seen_is_new", { consumer, item: third })).toMatchObject({ is_new: false, status: "same_story" });
});

test("nothing is recorded behind a story that was forgotten after the check", async () => {
  const { call } = await newsAgent();
  await call("seen_mark", { consumer, items: [first] });
  const { batch, same_story } = await call("seen_filter", { consumer, items: [copy, third] });
  expect(same_story).toHaveLength(2);
  await call("seen_forget", { consumer, items: [first.url] });
  await call("seen_commit", { batch });
  expect(await call("seen_filter", { consumer, items: [copy, third] })).toMatchObject({
    new: [{ n: 1 }],
    already_seen: 0,
  });
});

test("the model matches a reworded title, and the agent can deliver it anyway", async () => {
  const { call, records } = await newsAgent();
  await call("seen_mark", { consumer, items: [report("wire", LAUNCH)] });
  const { batch, same_story } = await call("seen_filter", { consumer, items: [report("herald", LAUNCH_REWORDED)] });
  expect(same_story).toMatchObject([{ n: 1, earlier: { title: LAUNCH } }]);
  expect(await call("seen_commit", { batch, surfaced: [1] })).toEqual({
    consumer,
    surfaced: 1,
    declined: 0,
    still_new: 0,
  });
  expect(records(consumer).map(({ metadata }) => metadata)).toEqual([undefined, undefined]);
});

test("a pending story brings its other reports, which are recorded with it", async () => {
  const { call, records, write, ok } = await newsAgent();
  write("poll.json", [first, copy, third]);
  ok(["enqueue", consumer, "poll.json"]);
  const found = await call("seen_filter", { consumer, claim: "15m" });
  expect(found).toMatchObject({
    new: [{ n: 1, item: first }],
    same_story: [
      { n: 2, first: 1, item: copy },
      { n: 3, first: 1, item: third },
    ],
  });
  expect(await call("seen_commit", { batch: found.batch, surfaced: [1, 3] })).toEqual({
    consumer,
    surfaced: 2,
    declined: 0,
    same_story: 1,
    still_new: 0,
  });
  const marks = records(consumer).map(({ source_id, metadata }) => [source_id, metadata?.same_story]);
  expect(Object.fromEntries(marks)).toStrictEqual({ wire: undefined, herald: true, post: undefined });
  expect((await call("seen_pending", { consumer })).pending).toEqual([]);
});

test.each([undefined, "15m"])("a report of a story that was told is recorded as such (claim: %s)", async (claim) => {
  const { call, records } = await newsAgent();
  await call("seen_mark", { consumer, items: [first] });
  const { batch, same_story } = await call("seen_filter", { consumer, items: [copy, third], claim });
  expect(same_story).toHaveLength(2);
  await call("seen_commit", { batch });
  expect(records(consumer).map(({ metadata }) => metadata?.same_story)).toEqual([undefined, true, true]);
});

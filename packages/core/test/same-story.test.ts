import { expect, test } from "vitest";
import { post, tracked } from "./tracker-rig.ts";

/** Equal titles are one story; titles with one first word are related. */
function stories() {
  const known = [];
  const judge = (items, now) => {
    const lines = [...known];
    return items.map(({ key, title }) => {
      const same = lines.find((line) => line.title === title);
      const related = lines.find((line) => line.title.split(" ")[0] === title.split(" ")[0]);
      const line = { key, title, seen_at: new Date(now).toISOString(), model: "test", first: same?.key };
      lines.push(line);
      const match = { earlier: same ?? related, score: 1, reason: "title" };
      return { line, verdict: same ? { same: match } : related ? { related: match } : {} };
    });
  };
  return {
    load: (lines) => known.push(...lines.map((line) => JSON.parse(line))),
    match: async (items, now) => judge(items, now).map(({ verdict }) => verdict),
    linesFor: async (items, now) => judge(items, now).map(({ line }) => JSON.stringify(line)),
  };
}

const first = post("first", { title: "Dam opens" });
const copy = post("copy", { title: "Dam opens" });
const withStories = (options?) => tracked({ sameStory: true, stories, ...options });

test("another tracker sets aside a report of a told story, and keeps a related one new", async () => {
  const { seen, backend } = withStories();
  await seen.markSurfaced("c", first);
  const related = post("related", { title: "Dam closes" });
  const other = withStories({ backend }).seen;
  expect(await other.bulkFilter("c", [first, copy, related])).toMatchObject({
    already_seen: [first],
    same_story: [{ item: copy, earlier: { key: first.url } }],
    new: [related],
    related: [{ item: related }],
  });
  expect(await other.isNew("c", copy)).toBe(false);
});

test("process tells a story once, and records its other reports", async () => {
  const { seen } = withStories();
  expect(await seen.process("c", [first, copy], () => {})).toMatchObject({
    done: [first],
    same_story: [{ item: copy }],
  });
  expect(await seen.list("c")).toHaveLength(2);
  expect((await seen.why("c", copy)).story).toMatchObject({ first: { key: first.url }, others: [{ key: copy.url }] });
});

test("a story whose first report failed or was released hides nothing", async () => {
  const { seen } = withStories();
  const result = await seen.process("c", [first, copy], () => Promise.reject(new Error("no")));
  expect(result).toMatchObject({ same_story: [], deferred: [copy] });
  await (await seen.claim("c", [first, copy])).release();
  expect(await seen.isNew("c", copy)).toBe(true);
});

test("committing a claim records the other reports of its stories", async () => {
  const { seen } = withStories();
  await (await seen.claim("c", [first, copy])).commit();
  expect(await seen.list("c")).toHaveLength(2);
});

test("a story that another tracker forgets hides nothing, and a forgotten report comes back", async () => {
  const { seen, backend } = withStories();
  await seen.markSurfaced("c", [first, copy]);
  await withStories({ backend }).seen.forget("c", copy);
  expect(await seen.isNew("c", copy)).toBe(true);
  await withStories({ backend }).seen.forget("c", first);
  expect(await seen.isNew("c", post("third", { title: first.title }))).toBe(true);
});

test("the index is made with the consumer's settings, and only for a consumer that asks", async () => {
  const made = [];
  const consumers = { news: { sameStory: { threshold: 0.9, within: "1h" } } };
  const { seen } = tracked({ consumers, stories: (options) => made.push(options) && stories() });
  expect(await seen.bulkFilter("plain", [first, copy])).toEqual({ new: [first, copy], updated: [], already_seen: [] });
  await seen.bulkFilter("news", [first]);
  expect(made).toEqual([{ threshold: 0.9, within: 3_600_000 }]);
});

test("sameStory without an index is an error", async () => {
  await expect(tracked({ sameStory: true }).seen.isNew("c", first)).rejects.toMatchObject({
    code: "missing_dependency",
  });
});

test("a story's other reports come with its first item, wait with it, and are marked as such", async () => {
  const { seen } = withStories();
  await seen.process("c", [first, copy], () => Promise.reject(new Error("no")));
  const told = [];
  await seen.process("c", [], (item, { sameStory }) => told.push([item, sameStory]));
  expect(told).toMatchObject([[first, [{ item: copy, earlier: { key: first.url } }]]]);
  expect((await seen.list("c")).map(({ metadata }) => metadata)).toEqual([undefined, { same_story: true }]);
});

test("reports that different polls have queued meet in the digest", async () => {
  const { seen } = withStories();
  for (const item of [first, copy]) await seen.enqueue("c", [item]);
  const claim = await seen.claim("c", []);
  expect(claim.held).toMatchObject([{ item: first, sameStory: [{ item: copy }] }]);
  await claim.commit();
  expect([await seen.pending("c"), await seen.isNew("c", copy)]).toEqual([[], false]);
});

test("a stamped report is not recorded behind a story that was forgotten after the check", async () => {
  for (const forgets of [false, true]) {
    const { seen } = withStories();
    await seen.markSurfaced("c", first);
    const service = await seen.service("c");
    const [{ listing }] = await service.check(service.identify([copy]).valid);
    if (forgets) await seen.forget("c", first);
    await seen.markSurfaced("c", { _seen: service.stamp(listing) });
    expect(await seen.statusOf("c", copy)).toBe(forgets ? "new" : "already_seen");
  }
});

test("a pending report joins the story of a run's own item", async () => {
  const { seen } = withStories();
  await seen.process("c", [first], () => Promise.reject(new Error("no")));
  const { held } = await seen.claim("c", [copy], { queue: true });
  expect(held).toMatchObject([{ item: copy, sameStory: [{ item: first }] }]);
});

/** A bot with two channels, of which `chat` can be down. */
function twoChannels(options?) {
  const { seen, clock } = withStories(options);
  const got = { mail: [], chat: [] };
  const poll = (items, { down = [], source = undefined } = {}) =>
    seen.process(
      "c",
      items,
      (item, { fanOut }) => fanOut(["mail", "chat"], (to) => !down.includes(to) && got[to].push(item)),
      { source, queue: true },
    );
  return { seen, clock, got, poll };
}

test.each([
  ["listed after", [copy, first]],
  ["no longer listed beside", [copy]],
])("a report that has reached one channel stays first when it is %s a newer one", async (_, items) => {
  const { seen, got, poll } = twoChannels();
  await poll([first], { down: ["chat"] });
  await poll(items, { down: ["chat"] });
  await poll(items);
  expect(got).toEqual({ mail: [first], chat: [first] });
  expect(await seen.pending("c")).toEqual([]);
});

test("a report waits for another source's that has reached one channel", async () => {
  const { seen, got, poll } = twoChannels();
  await poll([first], { source: "a", down: ["chat"] });
  expect(await poll([copy], { source: "b" })).toMatchObject({ deferred: [copy] });
  await poll([first], { source: "a" });
  expect(await poll([copy], { source: "b" })).toMatchObject({ same_story: [{ item: copy }] });
  expect(got).toEqual({ mail: [first], chat: [first] });
  expect(await seen.pending("c")).toEqual([]);
});

test("a report stops waiting for a source that is no longer polled", async () => {
  const { clock, got, poll } = twoChannels();
  await poll([first], { source: "a", down: ["chat"] });
  await poll([copy], { source: "b" });
  clock.now += 8 * 86_400_000;
  await poll([], { source: "b" });
  expect(got.chat).toEqual([copy]);
});

test("a report does not wait for one that expires", async () => {
  const { clock, poll } = twoChannels({ expireAfter: "1h" });
  await poll([first], { down: ["mail", "chat"] });
  clock.now += 2 * 3_600_000;
  expect(await poll([first, copy])).toMatchObject({ skipped: [first], done: [copy] });
});

test.each([
  ["listed", [first]],
  ["no longer listed", []],
])("a report that has reached one channel reaches the other, %s, whatever it matches later", async (_, items) => {
  const { seen, got, poll } = twoChannels();
  await poll([first], { down: ["chat"] });
  await seen.markSurfaced("c", copy);
  await poll(items);
  expect(got).toEqual({ mail: [first], chat: [first] });
});

test("a pending report that has reached nobody is set aside once its story is told", async () => {
  const { seen, poll } = twoChannels();
  await poll([first], { down: ["mail", "chat"] });
  await seen.markSurfaced("c", copy);
  expect(await poll([first])).toMatchObject({ done: [], same_story: [{ item: first }] });
  expect(await seen.pending("c")).toEqual([]);
});

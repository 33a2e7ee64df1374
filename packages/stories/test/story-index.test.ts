import { readFileSync } from "node:fs";
import type { StoryIndex, StoryItem } from "@seen/core";
import { describe, expect, it } from "vitest";
import { type Embed, type ModelOptions, storyIndex } from "../src/index.ts";
import { miniLm } from "../src/model/mini-lm.ts";
import { ARTICLE, LAUNCH, LAUNCH_REWORDED, noModel, REPORT, REPORT_REWORDED } from "./samples.ts";

const DAY = 86_400_000;
const NOW = Date.parse("2026-03-01T00:00:00Z");
const first = { key: "a", title: LAUNCH, source_id: "gazette" };
const second = { key: "b", title: LAUNCH_REWORDED, source_id: "herald" };
const report = { key: "a", source_id: "gazette", date: NOW, ...REPORT };
const reworded = { key: "b", source_id: "herald", date: NOW, ...REPORT_REWORDED };

const open = async (options?: ModelOptions, within = 7 * DAY) => storyIndex(options)({ within });

async function record(index: StoryIndex, items: StoryItem[], now = NOW): Promise<string[]> {
  const lines = await index.linesFor(items, now);
  index.load(lines);
  return lines;
}

function spy(): { embed: Embed; titles: string[] } {
  const titles: string[] = [];
  const embed: Embed = (texts) => {
    titles.push(...texts);
    return miniLm(texts);
  };
  return { embed, titles };
}

/** Places each title at an angle, so that a test sets the cosines. */
function atAngles(degrees: Record<string, number>): Embed {
  return (texts) => texts.map((text) => ((degrees[text] ?? 0) * Math.PI) / 180).map((r) => [Math.cos(r), Math.sin(r)]);
}

describe("matching", () => {
  it("names the earlier item, in a process that has only the stored lines", async () => {
    const index = await open();
    index.load(await (await open()).linesFor([first], NOW));
    const earlier = { ...first, seen_at: "2026-03-01T00:00:00.000Z" };
    expect(await index.match([second], NOW + DAY)).toEqual([
      { same: { earlier, score: expect.any(Number), reason: expect.any(String) } },
    ]);
  });

  it("works within a batch, and remembers nothing that was not loaded", async () => {
    const index = await open();
    expect(await index.match([first, second], NOW)).toMatchObject([{}, { same: { earlier: { key: "a" } } }]);
    await index.linesFor([first], NOW);
    expect(await index.match([second], NOW)).toEqual([{}]);
  });

  it.each([
    [{ source_id: "x" }, { source_id: "x" }, false],
    [{}, {}, false],
    [{ url: "https://www.a.example/x" }, { url: "https://a.example/y" }, false],
    [{ url: "https://a.example/x" }, { url: "https://b.example/y" }, true],
  ])("needs another source: %j and %j give %j", async (a, b, same) => {
    const items = [
      { key: "a", title: LAUNCH, ...a },
      { key: "b", title: LAUNCH, ...b },
    ];
    expect((await (await open()).match(items, NOW))[1]?.same !== undefined).toBe(same);
  });

  it("needs a recent story, and never matches an item with itself", async () => {
    const index = await open();
    await record(index, [first]);
    expect(await index.match([second], NOW + 8 * DAY)).toEqual([{}]);
    expect(await index.match([{ ...second, key: "a" }], NOW)).toEqual([{}]);
  });

  it("asks more of an old story under a long window", async () => {
    const index = await open({ embed: atAngles({ [LAUNCH_REWORDED]: 32 }) }, 90 * DAY);
    await record(index, [first]);
    expect((await index.match([second], NOW + 7 * DAY))[0]).toHaveProperty("same");
    expect((await index.match([second], NOW + 60 * DAY))[0]).toHaveProperty("related");
  });

  it("does not chain: an item like a later one but unlike the first is new", async () => {
    const third = { key: "c", title: "Solar-powered Acme drone flies to rural clinics", source_id: "post" };
    const index = await open({ embed: atAngles({ [second.title]: 30, [third.title]: 60 }) });
    await record(index, [first, second]);
    expect(await index.match([third], NOW)).toEqual([{}]);
  });

  it("does not gather two advisories under a first item without an id", async () => {
    const items = ["a", "CVE-2026-1001", "CVE-2026-1002"].map((key) => ({ key, title: LAUNCH, source_id: key }));
    expect((await (await open()).match(items, NOW)).map(({ same }) => same?.earlier.key)).toEqual([
      undefined,
      "a",
      undefined,
    ]);
  });

  it("gives a hint when a guard refuses a likely match", async () => {
    const items = [
      { ...first, title: "Ferry sinks off Crete, 12 dead" },
      { ...second, title: "Ferry sinks off Crete, 30 dead" },
    ];
    const [, verdict] = await (await open()).match(items, NOW);
    expect(verdict).toEqual({ related: expect.objectContaining({ reason: expect.stringContaining("numbers") }) });
  });

  it("finds a stored body's copy under another title", async () => {
    const index = await open();
    await record(index, [{ ...first, title: "Council approves harbour bridge", body: ARTICLE }]);
    const copy = { ...second, title: "Commuters to lose their ferry", body: `PORTVILLE - ${ARTICLE.slice(0, 400)}` };
    expect(await index.match([copy], NOW)).toMatchObject([{ same: { reason: "near-copy of the body" } }]);
  });

  it("finds a story among thousands that share its words, and embeds only a few", async () => {
    const { embed, titles } = spy();
    const index = await open({ embed });
    const crowd = Array.from({ length: 5000 }, (_, n) => ({
      ...first,
      key: `k${n}`,
      title: `Acme delivery drone log ${n}`,
    }));
    await record(index, [first, ...crowd]);
    expect(await index.match([second], NOW)).toMatchObject([{ same: { earlier: { key: "a" } } }]);
    expect(titles.length).toBeLessThan(15);
  });
});

describe("reports with bodies", () => {
  const verdictAfter = async (earlier: StoryItem[], item: StoryItem) =>
    (await (await open()).match([...earlier, item], NOW)).at(-1);

  it("score lower the further apart they were published, whichever came first", async () => {
    expect(await verdictAfter([report], reworded)).toHaveProperty("same");
    for (const date of [NOW - 6 * DAY, NOW + 6 * DAY]) {
      expect(await verdictAfter([report], { ...reworded, date })).not.toHaveProperty("same");
      expect(await verdictAfter([report], { ...reworded, ...REPORT, date })).toHaveProperty("same");
    }
  });

  it("never match when published further apart than the window", async () => {
    expect(await verdictAfter([report], { ...reworded, ...REPORT, date: NOW + 8 * DAY })).toEqual({});
  });

  it("need more in common within a running topic", async () => {
    const topic = ["Ferry crews strike over harbour bridge", "Harbour bridge cost worries ferry commuters"].map(
      (title) => ({
        ...reworded,
        key: title,
        title,
        body: "Eastern districts wait for a crossing, the council heard.",
      }),
    );
    expect(await verdictAfter([report], reworded)).toHaveProperty("same");
    expect(await verdictAfter([...topic, report], reworded)).not.toHaveProperty("same");
  });

  it("get the same verdicts however the list is cut into polls", async () => {
    const items = [
      report,
      { ...first, key: "c" },
      reworded,
      { ...second, key: "d" },
      { ...reworded, key: "e", source_id: "post", date: NOW + DAY / 4 },
    ];
    const whole = await (await open()).match(items, NOW);
    expect(whole.filter(({ same }) => same)).toHaveLength(3);
    for (let cut = 1; cut < items.length; cut++) {
      const index = await open();
      index.load(await (await open()).linesFor(items.slice(0, cut), NOW));
      expect(await index.match(items.slice(cut), NOW)).toEqual(whole.slice(cut));
    }
  });

  it("are not embedded again by a later poll", async () => {
    const { embed, titles } = spy();
    const index = await open({ embed, model: "m" });
    index.load(await record(await open({ embed: miniLm, model: "m" }), [report, reworded]));
    const next = { ...reworded, key: "c", source_id: "post" };
    expect(await index.match([next], NOW)).toMatchObject([{ same: { earlier: { key: "a" } } }]);
    expect(await record(index, [next])).toHaveLength(1);
    expect(titles).toEqual([`${next.title}. ${next.body}`]);
  });
});

describe("lines", () => {
  it("of format 1 still match by title, with their vectors and their later items' ids", async () => {
    const { embed, titles } = spy();
    const index = await open({ embed, model: "all-MiniLM-L6-v2-int8" });
    index.load(readFileSync(new URL("fixtures/clusters-v1.jsonl", import.meta.url), "utf8").split("\n"));
    const items = [second, { ...second, key: "CVE-2026-1002" }, { ...reworded, key: "c", title: REPORT.title }];
    expect((await index.match(items, NOW)).map(({ same }) => same?.earlier.key)).toEqual(["a", undefined, "bridge"]);
    expect(titles).not.toContain(LAUNCH);
  });

  it("keep apart two sources' items with one key", async () => {
    const items = [first, { ...report, source_id: "post" }, second, { ...reworded, source_id: "times" }];
    const lines = await record(await open(), items);
    expect(lines.map((line) => JSON.parse(line).first_source)).toEqual([undefined, undefined, "gazette", "post"]);
    const index = await open();
    index.load(lines);
    const verdicts = await index.match(
      [second, reworded].map((item) => ({ ...item, key: "c" })),
      NOW,
    );
    expect(verdicts.map(({ same }) => same?.earlier.source_id)).toEqual(["gazette", "post"]);
  });

  it("file an item under the story for which it was set aside, in another process", async () => {
    const [, verdict] = await (await open()).match([report, reworded], NOW);
    const lines = await record(await open(), [{ ...reworded, sameAs: verdict?.same }]);
    expect(lines.map((line) => JSON.parse(line))).toMatchObject([{ first: "a", score: verdict?.same?.score }]);
  });

  it("carry the model, and a later item's story, score and reason", async () => {
    const lines = await record(await open(), [first, second]);
    expect(lines.map((line) => JSON.parse(line))).toMatchObject([
      { ...first, model: "all-MiniLM-L6-v2-int8", vector: expect.any(String) },
      { ...second, model: "all-MiniLM-L6-v2-int8", first: "a", score: expect.any(Number), reason: expect.any(String) },
    ]);
  });

  it("never let an item that was held back hide its story's first item", async () => {
    const index = await open();
    await index.match([first, second], NOW);
    await record(index, [second]);
    expect(await index.match([first], NOW)).toEqual([{}]);
  });

  it("load in any order, doubled, and among unreadable ones", async () => {
    const writer = await open();
    const lines = [...(await record(writer, [first])), ...(await record(writer, [second]))];
    const index = await open();
    index.load(["", "{", "null", '{"key":1}', ...lines.toReversed(), ...lines]);
    const third = { ...second, key: "c", source_id: "post" };
    expect(await index.match([third], NOW)).toEqual(await writer.match([third], NOW));
  });
});

describe("the model", () => {
  it("is never used for a single source", async () => {
    const index = await open({ embed: noModel });
    await record(index, [first]);
    const again = { ...second, source_id: first.source_id };
    expect(await index.match([again], NOW)).toEqual([{}]);
    expect(await record(index, [again])).toHaveLength(1);
  });

  it("embeds a title once, and a later line stores the vector under the story's own date", async () => {
    const [run, next] = [spy(), spy()];
    const index = await open({ embed: run.embed, model: "m" });
    const lines = await record(index, [first]);
    await index.match([second], NOW + DAY);
    lines.push(...(await record(index, [second], NOW + DAY)));
    expect(run.titles.toSorted()).toEqual([LAUNCH, LAUNCH_REWORDED]);
    expect(JSON.parse(lines[2] ?? "")).toEqual({ ...JSON.parse(lines[0] ?? ""), vector: expect.any(String) });

    const later = await open({ embed: next.embed, model: "m" });
    later.load(lines);
    await later.match([{ ...second, key: "c" }], NOW + DAY);
    expect(next.titles).toEqual([LAUNCH_REWORDED]);
  });

  it.each(["another", undefined])("named %s embeds a stored title again", async (model) => {
    const lines = await record(await open({ embed: miniLm, model: model && "m" }), [first, second]);
    const { embed, titles } = spy();
    const index = await open({ embed, model });
    index.load(lines);
    expect((await index.match([{ ...second, key: "c" }], NOW))[0]).toHaveProperty("same");
    expect(titles).toContain(LAUNCH);
  });
});

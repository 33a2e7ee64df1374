import { describe, expect, it } from "vitest";
import { createStoryMatcher } from "../src/index.ts";
import { ARTICLE, LAUNCH, LAUNCH_REWORDED, noModel, REPORT, REPORT_REWORDED } from "./samples.ts";

const matcher = await createStoryMatcher();
/** Calls all titles identical, so that only a guard can refuse a pair. */
const credulous = await createStoryMatcher({ embed: (texts) => texts.map(() => [1, 0]) });
const modelless = await createStoryMatcher({ embed: noModel });

describe("titles", () => {
  it.each([
    [LAUNCH, LAUNCH_REWORDED],
    ["Acme raises $40 million to build warehouse robots", "Warehouse robot maker Acme raises $40M"],
    ["Ferry sinks off Crete, killing twelve", "12 dead as ferry sinks off Crete"],
    ["Zig 2.0 released with async rewrite", "Zig v2 is out, with a rewrite of async"],
  ])("matches %j with %j", async (a, b) => {
    expect(await matcher.compare(a, b)).toMatchObject({
      same: true,
      reason: expect.stringContaining("similar titles"),
    });
  });

  it("keeps apart titles that only share words", async () => {
    expect((await matcher.compare(LAUNCH, "Acme sued over late delivery of solar panels")).same).toBe(false);
  });

  it.each([
    ["Python 3.13.1 released today", "Python 3.13.2 released today", "different ids"],
    ["Python 3.1 final released", "Python 3.10 final released", "different numbers"],
    ["Acme raises $5 million in funding", "Acme raises $5 billion in funding", "different numbers"],
    ["Leeds beat Derby 2-1 at home", "Leeds beat Derby 1-2 at home", "different numbers"],
    ["OpenAI releases GPT-4", "OpenAI releases GPT-4o with more features", "different numbers"],
    ["Acme security bulletin for March", "Acme security bulletin for April", "different dates"],
    ["Linux 6.12-rc1 released", "Linux 6.12 released", "release candidate"],
    ["Acme to release database fix", "Acme releases database fix", "looks ahead"],
    ["Mayor will resign over scandal", "Mayor will not resign over scandal", "negation"],
    ["Tesla stock rises after earnings", "Tesla stock falls after earnings", "different stages"],
    ["Acme patches critical gateway flaw", "Critical Acme gateway flaw now exploited", "exploitation"],
    ["Dock workers to strike over pay", "Dock workers strike over pay with wide support", "looks ahead"],
    ["Storm hits Cornish coast overnight", "Storm hits Cornish coast overnight, with hikers killed", "deaths"],
    ["Apple sues Samsung over patents", "Samsung sues Apple over patents", "swapped roles"],
    ["Google announces Pixel 9", "Google announces Pixel 9 Pro", "one title only"],
    ["Floods close schools across Peru", "Schools in Chile close after heavy floods", "different names"],
    ["Critical flaw in curl allows code execution", "Critical flaw in wget allows code execution", "alike but for"],
    ["Styling the <dialog> element in forms", "Styling the <select> element in forms", "alike but for"],
    [
      "Harbour strike: port workers fear for their pensions",
      "Harbour strike: port workers meet the minister today",
      "their topic",
    ],
    [
      "Harbour strike: port workers fear for their pensions",
      "Port workers meet the minister in harbour strike talks",
      "their topic",
    ],
    ["Why the harbour strike is spreading along the coast", "Harbour strike is spreading along the coast", "explainer"],
    ["Release notes", "Release notes", "too few words"],
    ["Changelog | Acme Documentation", "Changelog | Acme Documentation", "pages of"],
    ["Правительство повысило налоги на бензин", "Правительство снизило налоги на бензин", "not in English"],
  ])("keeps %j apart from %j whatever the model says", async (a, b, reason) => {
    const refusal = { same: false, reason: expect.stringContaining(reason) };
    expect(await credulous.compare(a, b)).toMatchObject(refusal);
    expect(await credulous.compare(b, a)).toMatchObject(refusal);
  });

  it("ignores an outlet's name at the end of its title", async () => {
    const a = { title: `${LAUNCH} - The Gazette`, url: "https://gazette.example/a" };
    const b = { title: `${LAUNCH} | Herald`, url: "https://herald.example/b" };
    expect(await matcher.compare(a, b)).toMatchObject({ same: true, score: 1 });
  });

  it.each([
    ["Harbour strike: port workers accept pay offer", "Port workers accept improved pay offer to end harbour strike"],
    ["Acme Engine 2.4: faster builds and smaller bundles", "Acme Engine 2.4 is out with a quicker compiler"],
  ])("matches %j with %j in spite of its label", async (a, b) => {
    expect(await credulous.compare(a, b)).toMatchObject({ same: true });
  });

  it("follows the threshold", async () => {
    const strict = await createStoryMatcher({ threshold: 0.999 });
    expect((await strict.compare(LAUNCH, LAUNCH_REWORDED)).same).toBe(false);
  });

  it("never matches items with nothing to read", async () => {
    expect((await modelless.compare({}, {})).same).toBe(false);
  });
});

describe("ids", () => {
  const title = "Acme Gateway remote code execution vulnerability";

  it.each([
    [{ key: "CVE-2026-1001" }, { key: "CVE-2026-1002" }],
    [{ id: "CVE-2026-1001" }, { url: "https://b.example/cve-2026-1002" }],
    [{ body: "Tracked as CVE-2026-1001." }, { description: "<p>Tracked as CVE-2026-1002.</p>" }],
    [{ key: "CVE-2026-1001" }, { key: "CVE-2026-1002", body: "This is not CVE-2026-1001." }],
    [{ key: "CVE-2026-1001" }, { key: "GHSA-aaaa-bbbb-cccc" }],
    [{ key: "KB5034441" }, { key: "KB5034442" }],
    [{ url: "https://a.example/tag/v1.2.0" }, { url: "https://b.example/v1.3.0" }],
    [{ url: "https://a.example/advisory/1204" }, { url: "https://a.example/advisory/1377" }],
  ])("tells %j from %j under one title, without the model", async (a, b) => {
    const result = await modelless.compare({ title, ...a }, { title, ...b });
    expect(result).toMatchObject({ same: false, reason: expect.stringContaining("different ids") });
  });

  it.each([
    [
      { id: 48213, url: "https://a.example/2026/03/01/acme-48213" },
      { id: "99", url: "https://b.example/2026-03-02/7741" },
    ],
    [{ key: "post-1001" }, { key: "post-2002" }],
    [{ key: "CVE-2026-1001" }, { body: "CVE-2026-1001 follows last year's CVE-2025-7." }],
    [{ key: "CVE-2026-1001" }, { key: "GHSA-aaaa-bbbb-cccc", body: "Also known as CVE-2026-1001." }],
  ])("lets %j match %j", async (a, b) => {
    expect((await matcher.compare({ title, ...a }, { title, ...b })).same).toBe(true);
  });
});

describe("bodies", () => {
  const original = { title: "Council approves harbour bridge", content: `${ARTICLE} Copyright 2026 The Gazette.` };
  const title = "Commuters to lose their ferry";

  it.each([
    ["another footer", `${ARTICLE} Sign up for the Herald newsletter.`],
    ["a dateline and markup", `<p>PORTVILLE (Wire) - <b>${ARTICLE}</b></p>`],
    ["a cut in mid-word", `${ARTICLE.slice(0, 243)}…`],
  ])("matches a copy with %s", async (_, summary) => {
    const result = await matcher.compare(original, { title, summary });
    expect(result).toMatchObject({ same: true, reason: "near-copy of the body" });
  });

  it("matches copies that have no titles", async () => {
    expect((await matcher.compare({ body: ARTICLE }, { body: `${ARTICLE} Read more.` })).same).toBe(true);
  });

  it.each([
    ["figure", ARTICLE.replace("84 million", "91 million")],
    ["name", ARTICLE.replace("Okafor", "Lindqvist")],
  ])("takes one text with another %s for another story", async (_, content) => {
    expect((await credulous.compare(original, { ...original, content })).same).toBe(false);
  });

  it("matches reports whose titles alone would not", async () => {
    expect((await matcher.compare(REPORT.title, REPORT_REWORDED.title)).same).toBe(false);
    expect(await matcher.compare(REPORT, REPORT_REWORDED)).toMatchObject({ same: true });
    const strict = await createStoryMatcher({ threshold: 0.9 });
    expect((await strict.compare(REPORT, REPORT_REWORDED)).same).toBe(false);
    expect(await strict.compare(REPORT, { ...REPORT, body: `${REPORT.body} Read more.` })).toMatchObject({
      same: true,
    });
  });

  it.each([
    ["an explainer", { title: "Why a harbour bridge is to replace the ferry" }],
    ["the opposite", { title: "Ferry stays as council blocks harbour bridge" }],
    ["a look-alike title", { title: "Council approves harbour bridge again after late debate" }],
    ["an advisory", { key: "CVE-2026-1001" }],
  ])("does not let bodies outvote %s", async (_, change) => {
    expect((await credulous.compare(REPORT, REPORT_REWORDED)).same).toBe(true);
    expect((await credulous.compare(REPORT, { ...REPORT_REWORDED, ...change })).same).toBe(false);
  });

  it.each<[string, (title: string, n: number) => string]>([
    ["a paywall notice", () => "Subscribe today to keep reading, with unlimited digital access on every device."],
    ["links and counts", (_, n) => `Article URL: https://a.example/${n} Comments URL: https://b.example Points: ${n}`],
    ["the title again", (title) => `<a href="https://a.example">${title}</a> Gazette`],
  ])("goes by the titles when the bodies are %s", async (_, body) => {
    for (const titles of [
      [LAUNCH, LAUNCH_REWORDED],
      [LAUNCH, "Acme sued over late delivery of solar panels"],
    ] as const) {
      const [a = {}, b = {}] = titles.map((title, n) => ({ title, body: body(title, n + 10) }));
      expect(await matcher.compare(a, b)).toEqual(await matcher.compare(...titles));
    }
  });

  it("applies the title guards to a copy", async () => {
    const [a, b] = ["Harbour bridge vote, day 1", "Harbour bridge vote, day 2"];
    expect((await credulous.compare({ title: a, body: ARTICLE }, { title: b, body: ARTICLE })).same).toBe(false);
  });

  it("does not match on a body that has nothing to do with the titles", async () => {
    const result = await matcher.compare(
      { title: LAUNCH, body: ARTICLE },
      { title: "Wheat prices slump", body: ARTICLE },
    );
    expect(result.same).toBe(false);
  });
});

describe("failures", () => {
  it.each([0, 1.5, Number.NaN])("refuses the threshold %d", async (threshold) => {
    await expect(createStoryMatcher({ threshold })).rejects.toMatchObject({ code: "invalid_settings" });
  });

  it("refuses what is not an item", async () => {
    await expect(matcher.compare(null as never, LAUNCH)).rejects.toMatchObject({ code: "invalid_item" });
  });

  it("reports a failing model instead of answering", async () => {
    await expect(modelless.compare(LAUNCH, LAUNCH_REWORDED)).rejects.toMatchObject({ name: "SeenError" });
  });

  it.each([[[]], [[[1], [Number.NaN]]], [[[1], [1, 2]]]])("refuses the vectors %j", async (vectors) => {
    const broken = await createStoryMatcher({ embed: () => vectors });
    await expect(broken.compare(LAUNCH, LAUNCH_REWORDED)).rejects.toMatchObject({ code: "invalid_settings" });
  });
});

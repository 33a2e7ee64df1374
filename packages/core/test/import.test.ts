import { hash } from "node:crypto";
import { expect, test } from "vitest";
import { exported, post, posts, tracked } from "./tracker-rig.ts";

const RECIPE = { algorithm: "sha256", length: 16, template: "{url,title:lower}" };

async function withHashes(texts, recipe = RECIPE) {
  const { seen } = tracked();
  const lines = texts.map((text) => JSON.stringify({ key: hash(recipe.algorithm, text).slice(0, recipe.length) }));
  await seen.import("c", [{ lines, recipe }]);
  return seen;
}

test("another tool's hashes match the URL as given or tidied, or else the title", async () => {
  const seen = await withHashes([post("a").url, post("b?utm_source=x").url, "a title"]);
  const known = [...posts("A", "a/?utm_medium=y#top", "b?utm_source=x"), { title: " A Title " }];
  expect(await seen.bulkFilter("c", [...known, post("c")])).toEqual({
    new: posts("c"),
    updated: [],
    already_seen: known,
  });
  expect((await seen.why("c", post("a"))).matches).toMatchObject([{ matched: "imported_hash" }]);
});

test("a template joins several fields", async () => {
  const seen = await withHashes([`T|${post("a").url}`], { algorithm: "md5", length: 32, template: "{title}|{url}" });
  expect(await seen.isNew("c", post("a", { title: "T" }))).toBe(false);
  expect(await seen.isNew("c", post("a", { title: "U" }))).toBe(true);
});

test("imported hashes outlive a prune and an export, and can be forgotten", async () => {
  const seen = await withHashes([post("a").url]);
  await seen.prune("c", { keep: 0 });
  const copy = tracked().seen;
  await copy.import("c", [{ lines: await exported(seen) }]);
  expect(await copy.isNew("c", post("a"))).toBe(false);
  await copy.forget("c", post("a").url);
  expect(await copy.isNew("c", post("a"))).toBe(true);
});

test("an item known by an imported hash is no update until it has been edited", async () => {
  const seen = await withHashes([post("a").url]);
  expect((await seen.markSurfaced("c", post("a", { content: "A" }))).already_seen).toBe(1);
  expect((await seen.markSurfaced("c", post("a", { content: "B" }))).updated).toBe(1);
});

test("the hash of a shared link hides no episode", async () => {
  const seen = await withHashes([post("show").url]);
  expect((await seen.bulkFilter("c", [post("show", { id: 1 }), post("show", { id: 2 })])).new).toHaveLength(2);
});

test.each([{ algorithm: "crc32" }, { length: 4 }, { template: "constant" }, { template: "{url}{author}" }])(
  "a recipe with %j is refused",
  async (change) => {
    const chunk = { lines: ['{"key":"00"}'], recipe: { ...RECIPE, ...change } };
    await expect(tracked().seen.import("c", [chunk])).rejects.toMatchObject({ code: "invalid_settings" });
  },
);

test("lines that are no records are reported, and the others imported", async () => {
  const invalid = [
    "{torn",
    "null",
    '{"title":"no key"}',
    '{"key":\n"two lines"}',
    '{"_seen_export":"fingerprint","value":"short"}',
    '{"_seen_export":"header","urls":"text"}',
    '{"_seen_export":"header","urls":[{"version":1,"ignoreParams":7}]}',
    '{"_seen_export":"header","hashed":[null]}',
  ];
  const { seen } = tracked();
  expect(await seen.import("c", [{ lines: [...invalid, '{"key":"k"}'] }])).toEqual({
    imported: 1,
    already_present: 0,
    invalid,
  });
  expect(await seen.isNew("c", "k")).toBe(false);
});

test("an export in a newer format is refused before its records", async () => {
  const { seen, backend } = tracked();
  const lines = ['{"_seen_export":"header","format":99}', '{"key":"k"}'];
  await expect(seen.import("c", [{ lines }])).rejects.toMatchObject({ code: "store_too_new" });
  expect(await backend.consumers()).toEqual([]);
});

test("an export's pruned history still matches under other URL settings", async () => {
  const { seen } = tracked({ ignoreParams: ["v"] });
  await seen.markSurfaced("c", post("a?v=1"));
  await seen.prune("c", { keep: 0 });
  const copy = tracked().seen;
  await copy.import("c", [{ lines: await exported(seen) }]);
  expect(await copy.isNew("c", post("a?v=1"))).toBe(false);
});

test("an export that is cut off is an error, and importing the whole completes it", async () => {
  const { seen } = tracked();
  await seen.markSurfaced("a", ["k1", "k2", "k3"]);
  await seen.prune("a", { keep: 1 });
  const lines = [];
  for await (const page of seen.export("a")) lines.push(...page);
  await expect(seen.import("b", [{ lines: lines.slice(0, 2) }])).rejects.toMatchObject({ code: "invalid_input" });
  expect(await seen.import("b", [{ lines }])).toMatchObject({ imported: 2, already_present: 1 });
});

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";

const SRC = join(import.meta.dirname, "../src");

/** From the top. A part may import only those in later rows. */
const LAYERS = [
  ["index.ts", "app.ts", "backend.ts"],
  ["tracker.ts"],
  ["library"],
  ["consumer.ts"],
  ["inspection", "transfer"],
  ["delivery"],
  ["batch"],
  ["retention"],
  ["stories"],
  ["outbox"],
  ["store"],
  ["rows"],
  ["verdicts"],
  ["identity"],
  ["suggest"],
  ["options.ts"],
  ["settings.ts"],
  ["duration.ts"],
  ["errors.ts", "warnings.ts", "collections.ts", "fields.ts"],
];

const files = readdirSync(SRC, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".ts"));
const importsOf = (file) =>
  Array.from(readFileSync(join(SRC, file), "utf8").matchAll(/from "(\.[^"]+)"/g), ([, path]) =>
    relative(SRC, join(SRC, dirname(file), path)),
  );
const partOf = (file) => file.split(sep)[0];
const depthOf = (file) => LAYERS.findIndex((layer) => layer.includes(partOf(file)));

test("imports point down, types included", () => {
  expect(files.filter((file) => depthOf(file) < 0)).toEqual([]);
  const across = files.flatMap((file) =>
    importsOf(file)
      .filter((other) => partOf(other) !== partOf(file))
      .map((other) => [file, other]),
  );
  expect(across.length).toBeGreaterThan(100);
  expect(across.filter(([file, other]) => depthOf(other) <= depthOf(file))).toEqual([]);
});

test("no files import each other in a circle", () => {
  let left = new Map(files.map((file) => [file, importsOf(file)]));
  for (let before = 0; before !== left.size; ) {
    before = left.size;
    left = new Map([...left].filter(([, imports]) => imports.some((other) => left.has(other))));
  }
  expect([...left.keys()]).toEqual([]);
});

test("the entries export what their docs name", async () => {
  const docs = (page) => readFileSync(join(SRC, "../../../docs", page), "utf8");
  const main = Object.keys(await import("../src/index.ts")).sort();
  expect(main).toEqual(["GiveUp", "RetryLater", "SeenError", "createTracker", "isGone", "memory"]);
  expect(main.filter((name) => !docs("library.md").includes(name))).toEqual([]);
  const forBackends = Object.keys(await import("../src/backend.ts"));
  expect(forBackends.filter((name) => !docs("writing-a-backend.md").includes(`\`${name}`))).toEqual([]);
});

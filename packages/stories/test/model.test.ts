import { execFileSync } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it, onTestFinished } from "vitest";
import { createStoryMatcher } from "../src/index.ts";
import { readModelFile } from "../src/model/model-files.ts";
import { LAUNCH, LAUNCH_REWORDED } from "./samples.ts";

it("refuses a model file that is missing or changed", async () => {
  const folder = await mkdtemp(join(tmpdir(), "seen-model-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const read = () => readModelFile("tokenizer.json", pathToFileURL(`${folder}/`));
  await expect(read()).rejects.toMatchObject({ code: "missing_dependency" });
  await writeFile(join(folder, "tokenizer.json"), "{}");
  await expect(read()).rejects.toThrow("sha256");
});

it("runs from the built package, prints nothing and lets the process end", () => {
  const script = `
    const { createStoryMatcher } = await import(${JSON.stringify(new URL("../dist/index.js", import.meta.url))});
    const { same } = await (await createStoryMatcher()).compare(...${JSON.stringify([LAUNCH, LAUNCH_REWORDED])});
    process.stdout.write(String(same));`;
  expect(execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" })).toBe("true");
});

it("meets its targets on the model-labelled tech headlines", async () => {
  const text = await readFile(new URL("fixtures/tech-headlines.jsonl", import.meta.url), "utf8");
  const pairs: { a: string; b: string; same: boolean }[] = text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const matcher = await createStoryMatcher();
  const merged = [];
  for (const pair of pairs) if ((await matcher.compare(pair.a, pair.b)).same) merged.push(pair);
  const right = merged.filter((pair) => pair.same).length;
  expect(right / merged.length).toBeGreaterThanOrEqual(0.95);
  expect(right / pairs.filter((pair) => pair.same).length).toBeGreaterThanOrEqual(0.55);
});

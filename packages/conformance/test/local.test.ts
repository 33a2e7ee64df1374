import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createTracker } from "@seen/core";
import { jsonl } from "@seen/jsonl";
import { describe, expect, it } from "vitest";
import { scratch } from "../../../test/support/sandbox.ts";
import { conformance } from "../dist/index.js";

for (const name of ["memory", "jsonl", "sqlite"]) {
  const factory = new URL(`factories/${name}.js`, import.meta.url);
  describe(name, () => conformance({ describe, it, factory, processes: name !== "memory" }));
}

it("the acceptance test's record is a line of .state/feed-watcher/seen.jsonl", async () => {
  const dir = join(scratch(), ".state");
  await createTracker({ backend: jsonl({ dir }), onWarning() {} }).markSurfaced("feed-watcher", "https://a.example/1");
  expect(JSON.parse(readFileSync(join(dir, "feed-watcher/seen.jsonl"), "utf8")).key).toBe("https://a.example/1");
});

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { scratch } from "../../../test/support/sandbox.ts";
import { failure, track } from "../../../test/support/trackers.ts";
import { sqlite } from "../src/index.ts";

// The real driver, without its native part: it imports well, and throws on first use.
vi.mock("better-sqlite3", async (original) => {
  const { default: Driver } = await original();
  return { default: Driver.bind(null, ":memory:", { nativeBinding: join(import.meta.dirname, "unbuilt.node") }) };
});

test("a driver that was never built is an error that says how to build it", async () => {
  const dir = scratch();
  const seen = track(sqlite({ path: join(dir, "seen.db") }));
  const { message, cause } = await failure(seen.isNew("job", "a"), "missing_dependency");
  expect(message).toMatch(/npm rebuild better-sqlite3.*pnpm approve-builds/);
  expect(cause.message).toContain("unbuilt.node");
  expect(readdirSync(dir)).toEqual([]);
});

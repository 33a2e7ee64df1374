import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratch } from "../../../test/support/sandbox.ts";
import { failure, track } from "../../../test/support/trackers.ts";
import { DRIVER_MAJOR } from "../src/driver.ts";
import { sqlite } from "../src/index.ts";

vi.mock("../src/builtin-driver.ts", () => ({ BuiltinDriver: { isAvailable: () => false } }));

// The real driver, without its native part: it imports well, and throws on first use.
vi.mock("better-sqlite3", async (original) => {
  const { default: Driver } = await original();
  return { default: Driver.bind(null, ":memory:", { nativeBinding: join(import.meta.dirname, "unbuilt.node") }) };
});

test("a driver that was never built is an error that says how to build it", async () => {
  vi.doMock("better-sqlite3/package.json", () => ({ default: { version: `${DRIVER_MAJOR}.0.0` } }));
  const dir = scratch();
  const seen = track(sqlite({ path: join(dir, "seen.db") }));
  const { message, cause } = await failure(seen.isNew("job", "a"), "missing_dependency");
  expect(message).toMatch(new RegExp(`not built.*npm install better-sqlite3@${DRIVER_MAJOR}.*pnpm add`));
  expect(cause.message).toContain("unbuilt.node");
  expect(readdirSync(dir)).toEqual([]);
});

test.each([
  ["13.2.0", "20.19.0", "better-sqlite3@12"],
  ["12.11.1", "24.19.0", "better-sqlite3@13"],
])("version %s, which would crash Node %s, is refused for %s", async (version, node, wanted) => {
  vi.resetModules();
  vi.doMock("better-sqlite3/package.json", () => ({ default: { version } }));
  const versions = vi.spyOn(process, "versions", "get").mockReturnValue({ ...process.versions, node });
  onTestFinished(() => versions.mockRestore());
  const { loadDriver } = await import("../src/driver.ts");
  await expect(loadDriver()).rejects.toThrow(new RegExp(`is version ${version}.*npm install ${wanted}`));
});

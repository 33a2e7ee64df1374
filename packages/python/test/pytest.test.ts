import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { pythonWith, TEST_MODULES } from "../../../scripts/need-python.mjs";
import { run } from "../../../test/support/shell.ts";

const python = pythonWith(...TEST_MODULES);
const files = readdirSync(import.meta.dirname).filter((name) => /^test_.*\.py$/.test(name));

test.each(files)("pytest %s", { timeout: 300_000 }, async (file) => {
  const options = { cwd: import.meta.dirname, timeout: 280_000 };
  const { status, stdout, stderr } = await run([python, "-m", "pytest", "--quiet", "--tb=short", file], options);
  expect(status, stdout + stderr).toBe(0);
});

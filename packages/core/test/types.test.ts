import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";

test("the public types accept right programs, and refuse wrong ones", () => {
  const tsc = join(import.meta.dirname, "../../../node_modules/.bin/tsc");
  const flags = "--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --types node".split(" ");
  const { status, stdout } = spawnSync(tsc, [...flags, join(import.meta.dirname, "types/programs.ts")], {
    encoding: "utf8",
  });
  expect([stdout, status]).toEqual(["", 0]);
});

import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { test } from "vitest";
import { ROOT } from "./support/sandbox.ts";

const SIZES = ["--items=600", "--workers=2", "--kills=4", "--concurrency=4", "--lease=6"];

test.concurrent.for(["jsonl", "sqlite", "redis", "postgres"])(
  "on %s, killed workers and two failing, busy destinations lose nothing of a source that moves on",
  async (backend, { expect }) => {
    const { stdout } = await promisify(execFile)(process.execPath, [join(ROOT, "scripts/soak.mjs"), backend, ...SIZES]);
    const result = JSON.parse(stdout);
    expect(result).toMatchObject({ passed: true, kills: 4, lost: 0, strayRepeats: 0, wrongKeys: 0 });
    expect(result.afterUnlisted).toBeGreaterThan(0);
    expect(result.busyCalls).toBeGreaterThan(0);
  },
);

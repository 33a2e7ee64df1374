import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { memory } from "../packages/core/dist/index.js";
import { lines, ROOT } from "./support/sandbox.ts";
import { track } from "./support/trackers.ts";

const PAGE = readFileSync(join(ROOT, "docs/keys.md"), "utf8");
const EXAMPLES = Array.from(PAGE.matchAll(/^```jsonc\n(?:\/\/ Settings: (.*)\n)?([\s\S]*?)^```/gm));

it.each(EXAMPLES.map(([, settings = "{}", polls], at) => [at + 1, JSON.parse(settings), polls]))(
  "example %i of keys.md gets the verdicts in its comments",
  async (_, settings, polls) => {
    const seen = track(memory(), settings);
    for (const poll of polls.split("\n\n")) {
      const rows = lines(poll).map((line) => /^(.*\}) +\/\/ (new|updated|already_seen)$/.exec(line).slice(1));
      const items = rows.map(([json]) => JSON.parse(json));
      const buckets = await seen.bulkFilter("job", items);
      const verdicts = items.map((item) => Object.keys(buckets).find((name) => buckets[name].includes(item)));
      expect(verdicts).toEqual(rows.map(([, verdict]) => verdict));
      await seen.markSurfaced("job", items);
    }
  },
);

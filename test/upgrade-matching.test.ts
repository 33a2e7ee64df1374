import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { restore } from "./support/samples.ts";
import { track } from "./support/trackers.ts";

// The state that two jobs left in format 2, and the items that they had been given: one of each kind that is
// identified differently now. Half of them were pruned.
const SAMPLE = join(import.meta.dirname, "fixtures/matching-2");
const POLLS = JSON.parse(readFileSync(join(SAMPLE, "polls.json"), "utf8"));

describe.each(["jsonl", "sqlite"].flatMap((kind) => ["kept", "pruned"].map((part) => [kind, part])))(
  "state of format 2 on %s, with its records %s",
  (kind, part) => {
    const { news, prices } = POLLS[part];
    async function open(settings = {}) {
      const backend = (await import(`../packages/${kind}/dist/index.js`))[kind];
      return track(backend(restore[kind](SAMPLE).options), { requireState: true, ...settings });
    }

    it("reposts nothing, in a first poll or a second", async () => {
      const seen = await open();
      for (const _ of [1, 2]) expect((await seen.process("news", news, () => {})).done).toEqual([]);
    });

    it("matches by text alone, and also once the title is the key", async () => {
      const recoded = news.filter(({ code }) => code).map((item) => ({ ...item, code: "C3" }));
      for (const settings of [{}, { fields: { key: "title" } }])
        expect((await (await open(settings)).bulkFilter("news", recoded)).already_seen).toEqual(recoded);
    });

    it("shows the next job under a shared link", async () => {
      const jobs = news.filter(({ url }) => url?.endsWith("/jobs"));
      const cook = { ...jobs[0], title: "Cook" };
      expect(await (await open()).bulkFilter("news", [cook, ...jobs])).toMatchObject({ new: [cook], updated: [] });
    });

    it("knows a product that went by its price, and shows its next price and another product", async () => {
      const seen = await open({ fields: { content: "price" } });
      const [kettle] = prices;
      const [toaster, cheaper] = [{ title: "Toaster" }, { price: 9 }].map((change) => ({ ...kettle, ...change }));
      expect(await seen.bulkFilter("prices", [kettle, toaster])).toMatchObject({ new: [toaster], updated: [] });
      expect((await seen.bulkFilter("prices", [cheaper])).updated).toEqual([cheaper]);
    });
  },
);

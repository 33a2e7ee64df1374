import assert from "node:assert/strict";
import { doc, numbered, page, pages } from "../items.ts";
import type { Job } from "../job.ts";
import type { Checks, Rig } from "../rig.ts";
import { write } from "../stores.ts";
import { collect } from "../waiting.ts";

async function markDaily(rig: Rig, job: Job, ...paths: string[]): Promise<void> {
  for (const path of paths) {
    rig.advance("1d");
    await job.mark(page(path));
  }
}

export const retentionChecks: Checks = {
  async "nothing is removed unasked, and prune keeps the newest 1,000"(rig) {
    const job = await rig.job();
    const items = numbered(1600);
    await job.mark(...items);
    await job.expectCounts(1600, 0);
    assert.deepEqual(await job.tracker.prune(job.name), { kept: 1000, dropped: 600 });
    assert.deepEqual(
      await job.keys(),
      items.slice(600).map(({ url }) => url),
    );
    await job.expectAll(items, "s");
  },

  async "prune drops records older than maxAge, unless it is a dry run"(rig) {
    const job = await rig.job();
    await markDaily(rig, job, "a", "b", "c");
    assert.deepEqual(await job.tracker.prune(job.name, { maxAge: "36h", dryRun: true }), { kept: 2, dropped: 1 });
    await job.expectCounts(3, 0);
    await job.tracker.prune(job.name, { maxAge: "36h" });
    assert.deepEqual(await job.keys(), [page("b").url, page("c").url]);
    await job.expect(pages("a", "b", "c"), "sss");
  },

  async "keep prunes after a write, once over 1.5 times the limit"(rig) {
    const job = await rig.job({ keep: 4 });
    await job.mark(...numbered(6));
    await job.expectCounts(6, 0);
    await job.send(page(6));
    await job.expectCounts(4, 3);
    await job.expectAll(numbered(7), "s");
  },

  async "maxAge prunes after a write, once over 1.5 times the limit"(rig) {
    const job = await rig.job({ maxAge: "2d" });
    await markDaily(rig, job, "a", "b", "c", "d");
    await job.expectCounts(4, 0);
    await markDaily(rig, job, "e");
    await job.expectCounts(3, 2);
  },

  async "remember drops the oldest fingerprints, with a warning"(rig) {
    const job = await rig.job({ remember: 2 });
    await markDaily(rig, job, "a", "b", "c", "d", "e");
    await job.prune(1);
    await job.expect(pages("a", "b", "c", "d", "e"), "nnsss");
    assert.deepEqual(rig.warned, ["state_initialized", "fingerprints_dropped"]);
  },

  async "forget makes every version new again, by key, URL or id, pruned or not"(rig) {
    const job = await rig.job();
    const items = [doc("A"), { key: "k" }, page("b", { id: 7, source_id: "x" }), page("kept")];
    await job.mark(doc("B"), ...items);
    await job.prune(3);
    const keys = [`${page("doc").url}?utm_source=x`, "k", "7"];
    const result = { forgotten: keys, unknown: ["never"] };
    assert.deepEqual(await job.tracker.forget(job.name, [...keys, "never"], { dryRun: true }), result);
    await job.expect(items, "ssss");
    assert.deepEqual(await job.tracker.forget(job.name, [...keys, "never"]), result);
    await job.expect(items, "nnns");
    await job.expectCounts(1, 0);
    await job.mark(...items);
    await job.expect([...items, doc("B")], "ssssu");
  },

  async "a forgotten record stays forgotten when a merge brings it back, and not when an import does"(rig) {
    const [job, store] = [await rig.job(), await rig.store()];
    await job.mark(...pages("a", "b"));
    const [lines, add] = [await job.exported(), await collect(store.records())];
    await job.tracker.forget(job.name, pages("a", "b"));
    await write(store, { add: add.slice(0, 1) });
    await job.expect(pages("a", "b"), "nn");
    await job.tracker.import(job.name, [{ lines }]);
    await job.expect(pages("a", "b"), "ss");
  },

  async "prune with forget makes what is beyond the limit new again, pruned earlier or not"(rig) {
    const job = await rig.job();
    await job.mark(doc("A"));
    await markDaily(rig, job, "a", "b", "c");
    await job.mark(doc("B"));
    await job.prune(3);
    await job.tracker.prune(job.name, { keep: 2, forget: true });
    await job.expect([...pages("a", "b", "c"), doc("B")], "nnss");
  },
};

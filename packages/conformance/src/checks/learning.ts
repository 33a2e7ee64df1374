import assert from "node:assert/strict";
import type { Item } from "@seen/core";
import { doc, page } from "../items.ts";
import { fail, type Job } from "../job.ts";
import type { Checks } from "../rig.ts";

const CHECKS: readonly ((job: Job, item: Item) => Promise<unknown>)[] = [
  ({ tracker, name }, item) => tracker.isNew(name, item),
  ({ tracker, name }, item) => tracker.bulkFilter(name, [item]),
  (job, item) => job.process([item], fail),
  (job, item) => job.enqueue(item),
];

export const learningChecks: Checks = {
  async "every check keeps a first hash, so that the next edit of an imported or pruned item shows"(rig) {
    const job = await rig.job();
    await job.mark(...CHECKS.map((_, at) => page(`pruned${at}`)));
    await job.prune(0);
    const lines = CHECKS.map((_, at) => JSON.stringify({ key: page(`imported${at}`).url }));
    await job.tracker.import(job.name, [{ lines }]);
    const versions = (at: number, content: string): Item[] =>
      ["pruned", "imported"].map((kind) => page(kind + at, { content }));
    for (const [at, check] of CHECKS.entries()) for (const item of versions(at, "A")) await check(job, item);
    await job.expectPending();
    assert.equal((await job.keys()).length, CHECKS.length);
    await job.prune(0);
    const later = await rig.job();
    for (const at of CHECKS.keys()) await later.expect([...versions(at, "B"), ...versions(at, "A")], "uuss");
  },

  async "why and a dry run learn nothing, and a second check nothing more"(rig) {
    const job = await rig.job();
    const { tracker, name } = job;
    await job.mark(page("doc"));
    const before = await job.exported();
    await tracker.why(name, doc("A"));
    await tracker.isNew(name, doc("A"), { dryRun: true });
    await tracker.bulkFilter(name, [doc("A")], { dryRun: true });
    assert.deepEqual(await job.exported(), before);
    await job.expect([doc("B")], "s");
    const learned = await job.exported();
    assert.notDeepEqual(learned, before);
    await job.expect([doc("B")], "s");
    assert.deepEqual(await job.exported(), learned);
  },

  async "a check remembers that a URL is shared, even if nothing is marked"(rig) {
    const episode = (topic: string): Item => page("show", { title: `The show about ${topic}`, source_id: "x" });
    const job = await rig.job();
    await job.mark(episode("cats"));
    await job.expect([episode("dogs"), episode("owls")], "nn");
    await job.prune(0);
    await (await rig.job()).expect([episode("owls")], "n");
  },

  async "an item that is marked alone on a shared URL hides no other source's item there"(rig) {
    const job = await rig.job();
    const alert = (title: string, source_id = "x"): Item => page("status", { id: title, title, source_id });
    await job.mark(alert("Outage"), alert("Resolved"));
    await job.mark(alert("Maintenance"));
    await job.expect([alert("Flood", "y")], "n");
  },

  async "a check records no item as surfaced"(rig) {
    const job = await rig.job();
    await job.mark(page("doc"));
    for (let round = 0; round < 2; round++) await job.expect([doc("A"), doc("B"), page("b"), page("b")], "suns");
  },

  async "changing fields.content floods nothing, and the next edit shows"(rig) {
    const lamp = (price: number): Item => page("lamp", { price, content: "A lamp" });
    await (await rig.job()).mark(lamp(100));
    const job = await rig.job({ fields: { content: "price" } });
    await job.prune(0);
    await job.expect([lamp(100)], "s");
    await job.expect([lamp(90)], "u");
  },
};

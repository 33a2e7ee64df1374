import assert from "node:assert/strict";
import { memory } from "@seen/core";
import { doc, numbered, page, pages } from "../items.ts";
import type { Checks } from "../rig.ts";
import { NEWER_HEADER } from "../stores.ts";
import { collect } from "../waiting.ts";

export const stateChecks: Checks = {
  async "a first run warns once, naming the store, and later runs do not"(rig) {
    const job = await rig.job();
    await job.expect(pages("a"), "n");
    await job.mark(page("a"));
    await (await rig.job()).expect(pages("a"), "s");
    assert.deepEqual(rig.warned, ["state_initialized"]);
    assert.ok(rig.warnings[0]?.message.includes((await rig.store()).location));
  },

  async "a check with nothing to learn writes nothing"(rig) {
    const job = await rig.job();
    await job.expect(pages("doc"), "n");
    assert.equal((await (await rig.store()).read({})).header, undefined);
    await job.mark(page("doc"));
    const before = await job.exported();
    await job.expect([page("doc"), page("b")], "sn");
    await job.tracker.isNew(job.name, page("b"));
    await (await rig.job({ ignoreFragments: true })).expect(pages("doc#top"), "s");
    assert.deepEqual(await job.exported(), before);
  },

  async "marking a known item changes nothing"(rig) {
    const job = await rig.job();
    await job.mark(doc("text"));
    const before = await job.exported();
    rig.advance("1d");
    const counts = await job.tracker.markSurfaced(job.name, [doc("text"), page("doc")]);
    assert.deepEqual(counts, { new: 0, updated: 0, already_seen: 2 });
    assert.deepEqual(await job.exported(), before);
  },

  async "marks at one moment record an item once"(rig) {
    const jobs = [await rig.job(), await rig.job(), await rig.job()];
    const counts = await Promise.all(jobs.map(({ tracker, name }) => tracker.markSurfaced(name, numbered(20))));
    assert.equal(
      counts.reduce((sum, count) => sum + count.new, 0),
      20,
    );
    await jobs[0]?.expectCounts(20, 0);
  },

  async "consumers never affect each other"(rig) {
    const backend = await rig.backend();
    const [mine, theirs] = [await rig.job({ backend }), await rig.job({ backend, name: `${rig.consumer}.2` })];
    await mine.mark(...pages("a", "b"));
    await mine.claim(pages("c"));
    await theirs.expect(pages("a", "b"), "nn");
    assert.equal((await theirs.process(pages("a", "b", "c"), () => {})).done.length, 3);
    await theirs.tracker.forget(theirs.name, page("a"));
    await theirs.prune(0);
    await theirs.tracker.migrate(theirs.name, memory());
    await mine.expect(pages("a", "b", "c"), "ssn");
    await mine.expectCounts(2, 0);
  },

  async "keys stay apart however alike they look, up to the longest"(rig) {
    const long = "k".repeat(16 * 1024 - 1);
    const job = await rig.job();
    const keys = ["1", "a", "__proto__", "header", "'; --", "two\nlines", "😀", `${long}1`];
    await job.mark(...keys);
    await job.expectAll(keys, "s");
    await job.expectAll(["1.0", "01", "A", "constructor", "two", "😁", `${long}2`], "n");
    assert.deepEqual(await job.keys(), keys);
  },

  async "a newer format is refused untouched"(rig) {
    const running = await rig.job();
    await running.mark(page("a"));
    const store = await rig.store();
    const header = NEWER_HEADER;
    await store.update({}, () => ({ header }));
    for (const job of [running, await rig.job()]) {
      const uses = [
        () => job.expect(pages("a"), "s"),
        () => job.mark(page("b")),
        () => job.prune(0),
        () => job.claim(pages("b")),
        () => job.exported(),
      ];
      for (const use of uses) await assert.rejects(use, { name: "SeenError", code: "store_too_new" });
    }
    assert.deepEqual([(await store.read({})).header, (await collect(store.records())).length], [header, 1]);
  },

  async "a damaged header is an error, never a first run"(rig) {
    await (await rig.job()).mark(page("a"));
    await (await rig.store()).update({}, () => ({ header: '{"form' }));
    await assert.rejects((await rig.job()).expect(pages("a"), "n"), { code: "store_damaged" });
  },
};

import assert from "node:assert/strict";
import type { Settings } from "@seen/core";
import { doc, page, pages } from "../items.ts";
import type { Check, Checks } from "../rig.ts";

/** History stays known, live and pruned, before and after a write under the new settings, and on the way back. */
function changingUrlSettings(before: Settings, after: Settings): Check {
  return async (rig) => {
    const history = [page("pruned?v=1&utm_id=2#c"), page("live?v=1&utm_id=2#c"), { id: page("id?v=1&utm_id=2#c").url }];
    const old = await rig.job(before);
    await old.mark(...history);
    await old.prune(2);
    const job = await rig.job(after);
    await job.expectAll(history, "s");
    history.push(page("later?v=1&utm_id=2#c"));
    await job.mark(...history);
    await job.expectCounts(3, 1);
    for (const keep of [3, 0]) {
      await job.prune(keep);
      for (const reader of [job, old, await rig.job(before), await rig.job(after)])
        await reader.expectAll(history, "s");
    }
  };
}

export const settingChecks: Checks = {
  async "fields maps roles to dotted paths, and content to several of any type"(rig) {
    const job = await rig.job({ fields: { key: "cve.id", content: ["score", "tags"] } });
    const cve = (id: string, score: number, body = ""): object => ({ cve: { id }, score, tags: ["rce"], body });
    await job.mark(cve("A", 7));
    await job.expect([cve("A", 7, "not read"), cve("A", 9), cve("B", 7)], "sun");
  },

  async 'updates: "latest" compares with the last version only'(rig) {
    const job = await rig.job({ updates: "latest" });
    for (const state of ["in", "out", "in", "out"]) {
      assert.equal(await job.tracker.isNew(job.name, doc(state)), true);
      await job.mark(doc(state));
      await job.expect([doc(state)], "s");
    }
    await job.prune(0);
    await job.expect([doc("in")], "u");
    await job.expect([doc("in"), doc("out")], "ss");
  },

  async 'updates: "latest" keeps its order when a clock is behind'(rig) {
    const job = await rig.job({ updates: "latest" });
    await job.mark(doc("in"));
    await (await rig.job({ updates: "latest", now: () => rig.now - 60_000 })).mark(doc("out"));
    await job.expect([doc("in")], "u");
  },

  async 'updates: "ignore" reports no update'(rig) {
    const job = await rig.job({ updates: "ignore" });
    await job.mark(doc("A"), doc("B"));
    await job.expect([doc("C"), page("other")], "sn");
    await job.expectCounts(1, 0);
  },

  async "requireState makes a first run an error until there is state"(rig) {
    const job = await rig.job({ requireState: true });
    await assert.rejects(job.expect(pages("a"), "n"), { code: "state_missing" });
    await assert.rejects(job.mark(page("a")), { code: "state_missing" });
    await (await rig.job()).mark(page("b"));
    await job.expect(pages("a", "b"), "ns");
  },

  async "resurfaceAfter counts from the last surfacing, pruned or not"(rig) {
    const job = await rig.job({ resurfaceAfter: "7d" });
    for (const keep of [10, 0]) {
      await job.mark(page("alert"));
      await job.prune(keep);
      rig.advance("6d");
      await job.mark(page("alert"));
      await job.expect(pages("alert"), "s");
      rig.advance("1d");
      await job.expect(pages("alert"), "n");
    }
  },

  async "maxNew refuses a batch before acting on any of it"(rig) {
    const job = await rig.job({ maxNew: 1 });
    await job.mark(doc("A"), page("known"));
    const flood = [doc("B"), page("fresh")];
    await assert.rejects(job.expect(flood, "un"), { code: "too_many_new" });
    await assert.rejects(
      job.process(flood, () => {}),
      { code: "too_many_new" },
    );
    await assert.rejects(job.claim(flood), { code: "too_many_new" });
    assert.deepEqual((await job.process(pages("known", "fresh"), () => {})).done, pages("fresh"));
  },

  "adding ignoreParams resurfaces nothing": changingUrlSettings({}, { ignoreParams: ["v"] }),
  "dropping ignoreParams resurfaces nothing": changingUrlSettings({ ignoreParams: ["v"] }, {}),
  "adding keepParams resurfaces nothing": changingUrlSettings({}, { keepParams: ["utm_id"] }),
  "adding ignoreFragments resurfaces nothing": changingUrlSettings({}, { ignoreFragments: true }),

  async "new URL settings apply to the records already stored"(rig) {
    await (await rig.job({ ignoreParams: ["page"] })).mark(page("a?session=1"), page("b?page=1"));
    const job = await rig.job({ ignoreParams: ["session"] });
    await job.expect(pages("a?session=2", "b?page=2"), "sn");
    await job.mark(page("c"));
    await job.expect(pages("a?session=2", "b?page=2"), "sn");
  },
};

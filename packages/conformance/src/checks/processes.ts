import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { numbered, type Post, page, pages } from "../items.ts";
import type { Child } from "../processes/child.ts";
import type { Report } from "../processes/worker.ts";
import { Random } from "../random.ts";
import type { Checks, Rig } from "../rig.ts";
import { eventually } from "../waiting.ts";

const KILLS = 3;
const urlsOf = (reports: readonly Report[]): string[] => reports.flatMap(({ urls }) => urls);

/** The wait only scatters the kill over the steps of a write; no result depends on it. */
async function killAtRandom(child: Child, random: Random): Promise<Report[]> {
  await child.reported(1 + random.below(8));
  await sleep(random.below(8));
  await child.kill();
  return child.reports;
}

async function survivesKills(rig: Rig, keep?: number): Promise<void> {
  const random = new Random(rig.seed);
  const acknowledged: string[] = [];
  for (let round = 0; round < KILLS; round++) {
    const [child] = await rig.start({ do: "mark-until-killed", prefix: `round-${round}`, keep });
    acknowledged.push(...urlsOf(await killAtRandom(child, random)));
    const job = await rig.job();
    await job.expectAll(acknowledged, "s");
    await job.mark(page(round));
    acknowledged.push(page(round).url);
  }
  const job = await rig.job();
  await job.prune(1);
  await job.expectAll(acknowledged, "s");
  await job.expect([page("never marked")], "n");
}

export const processChecks: Checks = {
  async "the acceptance test: a marked item is not new, even after a restart"(rig) {
    const { tracker, name } = await rig.job();
    const [marked, other] = [page("marked"), page("other")];
    await tracker.markSurfaced(name, marked);
    assert.equal(await tracker.isNew(name, marked), false);
    assert.equal(await tracker.isNew(name, other), true);
    assert.deepEqual(await (await rig.job()).keys(), [marked.url]);
    await tracker.close();
    const [child] = await rig.start({ do: "check", items: [marked, other] });
    assert.deepEqual(urlsOf(await child.finished()), [other.url]);
  },

  async "a long-lived tracker sees what other processes mark and forget"(rig) {
    const job = await rig.job();
    await job.mark(page("a"));
    await job.expect(pages("a", "b"), "sn");
    const children = await rig.start({ do: "mark", items: pages("b") }, { do: "forget", items: pages("a") });
    for (const child of children) await child.finished();
    await job.expect(pages("a", "b"), "ns");
  },

  async "first opens at one moment lose nothing and record nothing twice"(rig) {
    const tasks = ["a", "b", "c"].map((own) => ({ do: "mark" as const, items: pages(own, "common") }));
    for (const child of await rig.start(...tasks)) await child.finished();
    const expected = pages("a", "b", "c", "common").map(({ url }) => url);
    assert.deepEqual((await (await rig.job()).keys()).sort(), expected);
  },

  async "overlapping runs act on each item once"(rig) {
    const items = numbered(120);
    const task = { do: "process", items, options: { concurrency: 4, lease: "1h" } } as const;
    const reports = await Promise.all((await rig.start(task, task, task)).map((child) => child.finished()));
    assert.deepEqual(urlsOf(reports.flat()).sort(), items.map(({ url }) => url).sort());
    await (await rig.job()).expectCounts(items.length, 0);
  },

  "kill -9 during mark loses no acknowledged record": (rig) => survivesKills(rig),
  "kill -9 during prune loses no acknowledged record": (rig) => survivesKills(rig, 10),

  async "kill -9 during process drops no item, and repeats only those in hand"(rig) {
    const random = new Random(rig.seed);
    const items = numbered(120);
    const options = { concurrency: 3, lease: "200ms" } as const;
    const reports: Report[] = [];
    for (let round = 0; round < KILLS; round++) {
      // The source moves on, so only the queue can bring back what a killed run was shown.
      const [child] = await rig.start({ do: "process", items: items.slice(40 * round, 40 * (round + 1)), options });
      reports.push(...(await killAtRandom(child, random)));
    }
    const job = await rig.job({ now: Date.now });
    await eventually("the dead runs' leases end", async () => {
      await job.process<Post>([], ({ url }, { attempt, idempotencyKey }) =>
        reports.push({ urls: [url], attempt, idempotencyKey }),
      );
      return (await job.pending()).length === 0;
    });
    const earlier = new Map<string | undefined, Report>();
    for (const report of reports) {
      const { attempt = 0, idempotencyKey = report.idempotencyKey } = earlier.get(report.urls[0]) ?? {};
      assert.ok((report.attempt ?? 0) > attempt, `${report.urls} was repeated without a higher attempt`);
      assert.equal(report.idempotencyKey, idempotencyKey);
      earlier.set(report.urls[0], report);
    }
    assert.equal(earlier.size, items.length);
    assert.ok(reports.length - items.length <= KILLS * options.concurrency, "more repeats than items in hand");
    await job.expectAll(items, "s");
  },

  async "kill -9 in a step repeats only that step, with its key"(rig) {
    const items = pages("a");
    const [child] = await rig.start({ do: "die-in-step", items, options: { lease: "200ms" } });
    await child.reported(2);
    const job = await rig.job({ now: Date.now });
    const later: Report[] = [];
    await eventually("the dead run's lease ends", async () => {
      const { done } = await job.process(items, (_, { fanOut }) =>
        fanOut(["mail", "chat", "pager"], (url, { idempotencyKey }) => later.push({ urls: [url], idempotencyKey })),
      );
      return done.length > 0;
    });
    assert.deepEqual(urlsOf(later), ["chat", "pager"]);
    assert.deepEqual(later[0], child.reports[1]);
  },

  async "a stalled owner that wakes after its lease is told, and leaves its successor's claim alone"(rig) {
    const item = page("slow");
    const [child] = await rig.start({ do: "stall", items: [item], options: { lease: "150ms" } });
    await child.reported(1);
    const job = await rig.job({ now: Date.now });
    const successor = await job.takeOver(item);
    const [first, woken] = await child.wake();
    assert.deepEqual(successor.held, [{ item, status: "new", attempt: 2, idempotencyKey: first?.idempotencyKey }]);
    assert.equal(woken?.abortedWith, "lease_lost");
    assert.deepEqual((await job.claim([item])).busy, [item]);
    await successor.commit();
    await job.expectCounts(1, 0);
  },
};

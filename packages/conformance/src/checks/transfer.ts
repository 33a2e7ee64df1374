import assert from "node:assert/strict";
import { memory } from "@seen/core";
import { doc, page, pages } from "../items.ts";
import { FAILURE, type Job } from "../job.ts";
import type { Checks } from "../rig.ts";

const FOREIGN = '{"key":"old", "seen_at":"2026-06-20T15:00:00Z","big":12345678901234567890,"empty":[],"ratio":1.50}';

/** Gives the consumer some of everything that a store holds. */
async function fill(job: Job): Promise<void> {
  await job.mark(doc("A", { source_id: "blog" }), ...pages("z", "forgotten", "a"));
  await job.tracker.import(job.name, [{ lines: [FOREIGN] }]);
  await job.tracker.forget(job.name, page("forgotten"));
  await job.prune(3);
}

/** Fingerprints come in any order. */
async function contentsOf(job: Job): Promise<object> {
  const lines = await job.exported();
  const isRecord = (line: string): boolean => !line.includes("_seen_export");
  return { records: lines.filter(isRecord), others: lines.filter((line) => !isRecord(line)).sort() };
}

async function expectFilled(job: Job): Promise<void> {
  await job.expect([doc("A"), doc("B"), ...pages("z", "forgotten", "a"), "old"], "susnss");
  assert.ok((await job.exported()).includes(FOREIGN));
}

const WATCHING = { fields: { content: "price" } };

/** Leaves a price and two pending items, and gives the idempotency key of the one that failed. */
async function owe(job: Job): Promise<string | undefined> {
  await job.mark(page("lamp", { price: 100 }));
  const claim = await job.claim(pages("failed"));
  await claim.release(undefined, { error: FAILURE });
  await job.enqueue(page("waiting"));
  return claim.held[0]?.idempotencyKey;
}

async function expectOwed(job: Job, key: string | undefined): Promise<void> {
  await job.expectPending("failed failed 1", "waiting waiting 0");
  assert.equal((await job.pending())[0]?.last_error, FAILURE.message);
  assert.deepEqual((await job.send(page("lamp", { price: 90 }))).previous, { price: 100 });
  const { held } = await job.claim([]);
  assert.deepEqual(held[0], { item: page("failed"), status: "new", attempt: 2, idempotencyKey: key });
  assert.deepEqual(held[1]?.item, page("waiting"));
}

export const transferChecks: Checks = {
  async "export and import lose nothing, and a second import changes nothing"(rig) {
    const [job, copy] = [await rig.job(), await rig.job({ name: `${rig.consumer}-copy` })];
    await fill(job);
    const lines = await job.exported();
    assert.deepEqual(await copy.tracker.import(copy.name, [{ lines }]), {
      imported: 5,
      already_present: 0,
      invalid: [],
    });
    assert.deepEqual(await copy.tracker.import(copy.name, [{ lines }]), {
      imported: 0,
      already_present: 5,
      invalid: [],
    });
    assert.deepEqual(await contentsOf(copy), await contentsOf(job));
    await expectFilled(copy);
  },

  async "a migration in brings records, order, unknown fields, fingerprints and claims"(rig) {
    const source = await rig.job({ backend: memory() });
    await fill(source);
    await source.claim(pages("held"), { lease: "100y" });
    const before = await contentsOf(source);
    const { records, fingerprints } = await source.tracker.migrate(source.name, await rig.backend());
    assert.deepEqual([records, fingerprints], [3, 2]);
    const job = await rig.job();
    assert.deepEqual(await contentsOf(job), before);
    await expectFilled(job);
    assert.deepEqual((await job.claim(pages("held"))).busy, pages("held"));
  },

  async "a consumer that has migrated out fails with store_moved until it migrates back"(rig) {
    const [job, running] = [await rig.job(), await rig.job()];
    await fill(job);
    await expectFilled(running);
    const before = await contentsOf(job);
    await job.tracker.migrate(job.name, memory());
    assert.deepEqual(await contentsOf(job), before);
    for (const left of [running, await rig.job()]) {
      await assert.rejects(left.expect(pages("a"), "s"), { code: "store_moved", message: /memory/ });
      await assert.rejects(left.mark(page("lost")), { code: "store_moved" });
    }
    await job.mark(page("while away"));
    await job.tracker.forget(job.name, page("z"));
    await job.tracker.migrate(job.name, await rig.backend());
    for (const back of [running, await rig.job()]) await back.expect(pages("a", "while away", "z", "lost"), "ssnn");
    await running.expectCounts(3, 1);
  },

  async "an export carries pending items and facts"(rig) {
    const [job, copy] = [await rig.job(WATCHING), await rig.job({ ...WATCHING, name: `${rig.consumer}-copy` })];
    const key = await owe(job);
    await copy.tracker.import(copy.name, [{ lines: await job.exported() }]);
    await expectOwed(copy, key);
  },

  async "a migration carries pending items and facts, in and out"(rig) {
    const job = await rig.job({ ...WATCHING, backend: memory() });
    const key = await owe(job);
    await job.tracker.migrate(job.name, await rig.backend());
    const moved = await rig.job(WATCHING);
    await moved.expectPending("failed failed 1", "waiting waiting 0");
    await moved.tracker.migrate(moved.name, memory());
    await expectOwed(moved, key);
  },

  async "an older export revives no item that has been delivered since"(rig) {
    const job = await rig.job();
    await job.enqueue(...pages("a", "b"));
    const lines = await job.exported();
    await job.deliver([], { limit: 1 });
    await job.prune(0);
    await job.tracker.import(job.name, [{ lines }]);
    await job.expectPending("b waiting 0");
    assert.deepEqual(await job.deliver([]), pages("b"));
  },

  async "a migration under changed URL settings resurfaces nothing"(rig) {
    const history = pages("pruned?v=1", "live?v=1");
    const backend = memory();
    const old = await rig.job({ backend });
    await old.mark(...history);
    await old.prune(1);
    await (await rig.job({ backend, ignoreParams: ["v"] })).tracker.migrate(old.name, await rig.backend());
    await (await rig.job()).expect(history, "ss");
    await (await rig.job({ ignoreParams: ["v"] })).expect([...history, page("live?v=2")], "sss");
  },

  async "a migration refuses a target that has history of its own"(rig) {
    const [target, source] = [await rig.job(), await rig.job({ backend: memory() })];
    await target.mark(page("theirs"));
    await source.mark(page("ours"));
    await assert.rejects(source.tracker.migrate(source.name, await rig.backend()), { code: "migration_failed" });
    await target.expect(pages("theirs", "ours"), "sn");
    await source.expect(pages("theirs", "ours"), "ns");
  },
};

import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { memory } from "../src/index.ts";
import { gate, keyed, posts, tracked } from "./tracker-rig.ts";

test.each(["at-least-once", "at-most-once"])("an outcome is stored with the record, %s", async (delivery) => {
  const { seen } = tracked({ delivery });
  await seen.process("c", [{ key: "a", metadata: { own: 1 } }], (_, { record }) => record({ post: 7 }));
  await (await seen.claim("c", keyed("b"))).commit(undefined, { metadata: { mail: 8 } });
  expect((await seen.list("c")).map(({ metadata }) => metadata)).toEqual([{ own: 1, post: 7 }, { mail: 8 }]);
});

test("a claim has one key for its whole batch, the same on the next attempt", async () => {
  const { seen } = tracked();
  const first = await seen.claim("c", posts("a", "b"));
  await first.release(undefined, { error: new Error("bounced") });
  expect((await seen.pending("c"))[0].last_error).toBe("bounced");
  const second = await seen.claim("c", posts("b", "a"));
  await second.release();
  expect(
    [second.idempotencyKey, (await seen.claim("c", posts("a"))).idempotencyKey].map(
      (key) => key === first.idempotencyKey,
    ),
  ).toEqual([true, false]);
});

test("a claim from a clock that ran ahead ends one lease after it is noticed", async () => {
  const { seen, backend, clock } = tracked();
  await tracked({ backend, now: () => clock.now + 1e10 }).seen.claim("c", posts("a"), { lease: "10s" });
  expect((await seen.claim("c", posts("a"))).busy).toEqual(posts("a"));
  clock.now += 10_000;
  expect((await seen.claim("c", posts("a"))).new).toEqual(posts("a"));
});

test("a migration waits for the running handlers, and open claims go on in the new store", async () => {
  const { seen } = tracked();
  const [started, finish, target] = [gate(), gate(), memory()];
  const claim = await seen.claim("c", posts("held"));
  const run = seen.process("c", posts("a"), () => started.open() ?? finish.opened);
  await started.opened;
  const moving = seen.migrate("c", target);
  await nextTurn();
  finish.open();
  expect([(await run).done, (await moving).records]).toEqual([posts("a"), 1]);
  await claim.commit();
  expect((await tracked({ backend: target }).seen.bulkFilter("c", posts("a", "held"))).new).toEqual([]);
});

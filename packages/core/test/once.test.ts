import { setImmediate as nextTurn } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { fail, gate, tracked } from "./tracker-rig.ts";

describe("once", () => {
  test("gives a repeat the stored result, and nothing after pruning", async () => {
    const { seen } = tracked();
    const result = { id: 2n ** 64n, ok: false };
    expect([await seen.once("c", 7, () => result), await seen.once("c", "7", fail)]).toEqual([
      { value: result, repeated: false },
      { value: result, repeated: true },
    ]);
    await seen.prune("c", { keep: 0 });
    expect(await seen.once("c", 7, fail)).toEqual({ value: undefined, repeated: true });
  });

  test("waits for another holder, takes over if that fails, and queues nothing", async () => {
    const { seen, backend } = tracked();
    const [started, finish] = [gate(), gate()];
    const first = seen.once("c", "k", () => started.open() ?? finish.opened.then(fail));
    await started.opened;
    const second = tracked({ backend }).seen.once("c", "k", ({ attempt }) => attempt);
    await nextTurn();
    finish.open();
    await expect(first).rejects.toThrow("down");
    expect([await second, await seen.pending("c")]).toEqual([{ value: 2, repeated: false }, []]);
  });

  test("gives a repeat dates, bytes and large results as they were", async () => {
    const { seen } = tracked();
    const result = { at: new Date(7), bytes: Buffer.from("ab"), ids: new Set([1n]), text: "x".repeat(70_000) };
    await seen.once("c", "k", () => result);
    expect((await seen.once("c", "k", fail)).value).toEqual(result);
  });

  test("delivers a key that a run has left pending", async () => {
    const { seen } = tracked();
    await seen.process("c", ["k"], fail);
    expect([await seen.once("c", "k", ({ attempt }) => attempt), await seen.pending("c")]).toEqual([
      { value: 2, repeated: false },
      [],
    ]);
  });

  test("records an action whose result cannot be stored, and warns", async () => {
    const { seen, warnings } = tracked();
    await seen.once("c", "k", () => ({ close() {} }));
    expect([warnings.at(-1).code, await seen.once("c", "k", fail)]).toEqual([
      "upkeep_failed",
      { value: undefined, repeated: true },
    ]);
  });
});

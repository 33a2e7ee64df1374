import fc from "fast-check";
import { expect, test } from "vitest";
import { exported, fail, tracked } from "./tracker-rig.ts";

async function afterWaiting(item) {
  const { seen } = tracked();
  await seen.enqueue("c", [item]);
  return (await seen.claimPending("c")).new[0];
}

test.each([
  ["a date", new Date(7)],
  ["small and large integers", [5n, 2n ** 70n]],
  ["numbers that JSON lacks", [Number.NaN, Number.POSITIVE_INFINITY]],
  ["a set and a map", [new Set(["x"]), new Map([[1, { at: new Date(0) }]])]],
  ["a URL", new URL("https://site.example/a?b=1")],
  ["bytes", [Buffer.from("ab"), Uint8Array.of(1, 2)]],
  ["text that looks like a row", '\u2028\0,"item":\n'],
  ["more than a mebibyte", "x".repeat(2 ** 21)],
])("%s comes back from the outbox as it went in", async (_, value) => {
  expect(await afterWaiting({ key: "k", value })).toStrictEqual({ key: "k", value });
});

test("so does any JSON", async () => {
  const comesBack = fc.asyncProperty(fc.json(), async (json) => {
    const item = { key: "k", value: JSON.parse(json) };
    expect(await afterWaiting(item)).toEqual(item);
  });
  await fc.assert(comesBack, { seed: 1, numRuns: 60 });
});

test("a class instance comes back as its fields, and one with none as its JSON", async () => {
  class Id {
    toJSON() {
      return "id-1";
    }
  }
  class Order {
    key = "k";
    id = new Id();
    total = () => 5;
  }
  expect(await afterWaiting(new Order())).toStrictEqual({ key: "k", id: "id-1" });
});

test("a view keeps only its own bytes, and not the rest of its buffer", async () => {
  const { seen } = tracked();
  const whole = new TextEncoder().encode("ab".repeat(500));
  await seen.enqueue("c", [{ key: "k", part: whole.subarray(0, 2), pooled: Buffer.from("c") }]);
  expect((await exported(seen)).join().length).toBeLessThan(1200);
});

test.each([
  ["a function", () => {}],
  ["a promise", Promise.resolve()],
  ["over 16 MiB", "x".repeat(2 ** 24)],
])("an item with %s is refused before anything acts", async (_, value) => {
  const { seen } = tracked();
  await expect(seen.process("c", [{ key: "a" }, { key: "b", value }], fail)).rejects.toMatchObject({
    code: "invalid_item",
  });
  expect(await seen.pending("c")).toEqual([]);
  expect((await seen.process("c", [{ key: "b", value }], () => {}, { queue: false })).done).toHaveLength(1);
});

test("a handler gets the caller's own object while the outbox holds just that", async () => {
  const { seen } = tracked();
  await seen.process("c", [{ key: "k", votes: 1 }], fail);
  const [same, other] = [1, 2].map((votes) => ({ key: "k", votes }));
  const got = [];
  for (const item of [same, other]) await seen.process("c", [item], (given) => got.push(given) && fail());
  expect([got[0] === same, got[1]]).toEqual([true, same]);
});

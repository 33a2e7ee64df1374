import { expect, test } from "vitest";
import { createTracker, memory } from "../src/index.ts";

const quiet = (backend) => createTracker({ backend, onWarning: () => {} });

test("workers that spread out over one long list act once on each version, in order", async () => {
  const backend = memory();
  const keys = Array.from({ length: 1500 }, (_, n) => `k${n}`);
  const items = ["one", "two"].flatMap((content) => keys.map((key) => ({ key, content })));
  await quiet(backend).markSurfaced("c", "begun");
  const held = await quiet(backend).claim("c", [items[0]]);
  const acted = [];
  const result = await quiet(backend).process("c", items, (item) => acted.push(item), { concurrency: 4 });
  await held.release();
  expect(result).toMatchObject({ busy: [items[0], items[1500]], deferred: [] });
  expect(acted).toHaveLength(2998);
  const last = new Map(acted.map(({ key, content }) => [key, content]));
  expect(new Set(last.values())).toEqual(new Set(["two"]));
});

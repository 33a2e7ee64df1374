import { expect, onTestFinished, test, vi } from "vitest";
import { createTracker, memory } from "../src/index.ts";

const quiet = (backend) => createTracker({ backend, onWarning: () => {} });

test("workers that spread out over one long list act once on each version, in order", async () => {
  const random = vi.spyOn(Math, "random").mockReturnValue(0.75);
  onTestFinished(() => random.mockRestore());
  const backend = memory();
  const keys = Array.from({ length: 1500 }, (_, n) => `k${n}`);
  const items = ["one", "two"].flatMap((content) => keys.map((key) => ({ key, content })));
  await quiet(backend).markSurfaced("c", "begun");
  const acted = [];
  let rival: Promise<unknown>;
  const handler = (item) => {
    rival ??= quiet(backend).claim("c", [items[9]]);
    return acted.push(item) && rival;
  };
  const result = await quiet(backend).process("c", items, handler, { concurrency: 4 });
  expect(result).toMatchObject({ busy: [items[9], items[1509]], deferred: [] });
  expect(acted).toHaveLength(2998);
  // After the busy item it went on far down the list, and came round to the rest.
  const places = acted.map(({ key }) => keys.indexOf(key));
  expect(places.indexOf(1400)).toBeLessThan(places.indexOf(100));
  const last = new Map(acted.map(({ key, content }) => [key, content]));
  expect(new Set(last.values())).toEqual(new Set(["two"]));
});

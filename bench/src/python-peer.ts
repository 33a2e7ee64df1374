// The TypeScript side of ../python.py. For each line that it reads, it prints a new poll and its own time for it.
import { createInterface } from "node:readline";
import { createTracker } from "@seen/core";
import { jsonl } from "@seen/jsonl";
import { asParsed, poll, posts } from "./items.ts";

const SIZE = 1000;

const tracker = createTracker({ backend: jsonl({ dir: ".state" }), onWarning() {} });
await tracker.markSurfaced("bench", posts(0, SIZE));
for await (const round of createInterface({ input: process.stdin })) {
  const items = asParsed(poll(Number(round), SIZE, SIZE));
  const start = performance.now();
  const buckets = await tracker.bulkFilter("bench", items);
  console.log(JSON.stringify({ ms: performance.now() - start, new: buckets.new.length, items }));
}
await tracker.close();

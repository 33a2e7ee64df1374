import { once } from "node:events";
import { createTracker } from "@seen/core";
import { redis } from "@seen/redis";
import type { Job } from "./fleet.ts";
import { asParsed, posts } from "./items.ts";

const { url, from, count }: Job = JSON.parse(process.argv[2] as string);
const lists = Array.from({ length: Math.ceil(count / 5000) }, (_, at) =>
  asParsed(posts(from + at * 5000, Math.min(5000, count - at * 5000))),
);
const tracker = createTracker({ backend: redis({ url }), onWarning: () => {} });
process.send?.("ready");
await once(process, "message");
let done = 0;
for (const items of lists)
  done += (await tracker.process("bench", items, async () => {}, { concurrency: 64 })).done.length;
await tracker.close();
process.send?.(done, () => process.disconnect());

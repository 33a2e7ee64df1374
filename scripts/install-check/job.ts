// A user's program. scripts/check-install.mjs compiles and runs it against the installed tarballs.
import { createReadStream } from "node:fs";
import { openTracker } from "@seen/config";
import { createTracker, type Tracker } from "@seen/core";
import { readItems } from "@seen/formats";
import { jsonl } from "@seen/jsonl";
import { postgres } from "@seen/postgres";
import { redis } from "@seen/redis";
import { sqlite } from "@seen/sqlite";

interface Post {
  readonly url: string;
  readonly title: string;
}

const posts: Post[] = [];
for await (const { items } of readItems(createReadStream(process.argv[2]))) {
  posts.push(...items.map(({ value }) => value as Post));
}

const trackers: Record<string, Tracker> = {
  jsonl: createTracker({ backend: jsonl({ dir: "own" }) }),
  sqlite: createTracker({ backend: sqlite({ path: "own/seen.db" }) }),
  config: await openTracker(),
};
for (const [name, seen] of Object.entries(trackers)) {
  const fresh: Post[] = (await seen.bulkFilter("library", posts)).new;
  await seen.markSurfaced("library", fresh);
  await seen.close();
  console.log(`${name} ${fresh.length}`);
}

/** Never called: it shows that the types are real, and not `any`. */
export function mistakes(): void {
  // @ts-expect-error
  redis({ host: "localhost" });
  // @ts-expect-error
  postgres({ host: "localhost" });
  // @ts-expect-error
  createTracker({ backend: jsonl(), updates: "sometimes" });
}

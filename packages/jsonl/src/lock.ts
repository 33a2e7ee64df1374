import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BUSY, whenFree } from "@seen/core/backend";
import type { Layout } from "./layout.ts";
import { loadLock } from "./locks/load-lock.ts";
import { isBlank } from "./read-files.ts";

export { loadLock };

/**
 * `work` is synchronous, so nothing else in this process can run while the lock is held. The lock file is never
 * deleted: a waiter could otherwise lock a file that nobody else sees.
 */
async function holding<T>(layout: Layout, mode: "shared" | "exclusive", work: () => T): Promise<T> {
  const tryLock = await loadLock();
  return whenFree(layout.records, () => {
    const unlock = tryLock(layout.lock, mode);
    if (!unlock) return BUSY;
    try {
      return work();
    } finally {
      unlock();
    }
  });
}

export function withWriteLock<T>(layout: Layout, work: () => T): Promise<T> {
  const ignore = join(layout.local, ".gitignore");
  if (isBlank(ignore)) {
    mkdirSync(layout.local, { recursive: true });
    writeFileSync(ignore, "*\n");
  }
  return holding(layout, "exclusive", work);
}

/** Creates nothing: without a lock file, nobody has written here. */
export async function withReadLock<T>(layout: Layout, work: () => T): Promise<T> {
  return statSync(layout.lock, { throwIfNoEntry: false }) ? holding(layout, "shared", work) : work();
}

import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SeenError } from "@seen/core";
import { BUSY, whenFree } from "@seen/core/backend";
import type { Layout } from "./layout.ts";
import { isBlank, openIfPresent } from "./read-files.ts";

let native: Promise<typeof import("fs-native-extensions")> | undefined;

export function loadLock(): NonNullable<typeof native> {
  native ??= import("fs-native-extensions").catch((cause) => {
    const fix = "It needs glibc Linux, macOS or Windows; on Alpine use a Debian image or the sqlite backend";
    throw new SeenError("missing_dependency", `The file lock (fs-native-extensions) does not load. ${fix}.`, { cause });
  });
  return native;
}

/**
 * A kernel lock, which `kill -9` frees at once. `work` is synchronous, so nothing else in this process can run
 * while it is held. The lock file is never deleted: a waiter could otherwise lock a file that nobody else sees.
 */
async function holding<T>(fd: number, shared: boolean, location: string, work: () => T): Promise<T> {
  let open = true;
  try {
    const { tryLock } = await loadLock();
    return await whenFree(location, () => {
      if (!tryLock(fd, { shared })) return BUSY;
      try {
        return work();
      } finally {
        open = false;
        closeSync(fd);
      }
    });
  } finally {
    if (open) closeSync(fd);
  }
}

export function withWriteLock<T>(layout: Layout, work: () => T): Promise<T> {
  const ignore = join(layout.local, ".gitignore");
  if (isBlank(ignore)) {
    mkdirSync(layout.local, { recursive: true });
    writeFileSync(ignore, "*\n");
  }
  // Windows refuses to lock a file that is open only for appending.
  return holding(openSync(layout.lock, "a+"), false, layout.records, work);
}

/** Creates nothing: without a lock file, nobody has written here. */
export async function withReadLock<T>(layout: Layout, work: () => T): Promise<T> {
  const fd = openIfPresent(layout.lock);
  return fd === undefined ? work() : holding(fd, true, layout.records, work);
}

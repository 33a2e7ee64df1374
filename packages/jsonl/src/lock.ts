import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SeenError } from "@seen/core";
import { BUSY, whenFree } from "@seen/core/backend";
import type { Layout } from "./layout.ts";
import { isBlank, openIfPresent } from "./read-files.ts";

let native: Promise<typeof import("fs-native-extensions")> | undefined;

function unavailable(why: string, cause?: unknown): SeenError {
  const message = `The jsonl backend needs the file lock fs-native-extensions, ${why}. The sqlite and Redis backends do not need it.`;
  return new SeenError("missing_dependency", message, { cause });
}

function isMusl(): boolean {
  const report = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
  return process.platform === "linux" && !report.header.glibcVersionRuntime;
}

async function importLock(): NonNullable<typeof native> {
  // Importing it ends a Deno process, with no error to catch.
  if ("Deno" in globalThis) throw unavailable("which does not run on Deno. Run the program with Node");
  try {
    return await import("fs-native-extensions");
  } catch (cause) {
    if (!/^(linux|darwin|win32)-(x64|arm64)$/.test(`${process.platform}-${process.arch}`)) {
      throw unavailable(`which has no build for ${process.platform} on ${process.arch}`, cause);
    }
    if (isMusl()) throw unavailable("which has no build for musl, as on Alpine. Use a Debian image", cause);
    const fix = "Run `npm install --save-exact fs-native-extensions@1.5.1`, and keep it external to any bundle";
    throw unavailable(`whose native addon is missing or was left out of a bundle. ${fix}`, cause);
  }
}

export function loadLock(): NonNullable<typeof native> {
  native ??= importLock();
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

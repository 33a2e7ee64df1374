import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TryLock } from "./try-lock.ts";

// The addon is that of fs-native-extensions, put in place by scripts/copy-addons.js. Its own loader refuses Alpine,
// though the Linux build uses nothing that musl lacks.

interface Addon {
  tryLock(fd: number, offset: number, length: number, exclusive: boolean): void;
}

const PLATFORM = `${process.platform}-${process.arch}`;
const WHOLE_FILE = [0, 0] as const;

function lockFrom(file: string): TryLock {
  const addon = { exports: {} as Addon };
  process.dlopen(addon, file);
  return (path, mode) => {
    // Windows refuses to lock a file that is open only for appending.
    const fd = openSync(path, mode === "exclusive" ? "a+" : "r");
    try {
      addon.exports.tryLock(fd, ...WHOLE_FILE, mode === "exclusive");
      return () => closeSync(fd);
    } catch (error) {
      closeSync(fd);
      if ((error as NodeJS.ErrnoException).code === "EAGAIN") return undefined;
      throw error;
    }
  };
}

export function installedAddonLock(): TryLock {
  return lockFrom(join(import.meta.dirname, "lock", `${PLATFORM}.node`));
}

/** A bundler leaves the addon's file behind, but takes along the copy that is packed into a module. */
export async function packedAddonLock(): Promise<TryLock> {
  const packed = (await import("#packed-addons")).default[PLATFORM];
  if (!packed) throw new Error(`the addon is not packed for ${PLATFORM}`);
  const { gunzipSync } = await import("node:zlib");
  const folder = mkdtempSync(join(tmpdir(), "seen-lock-"));
  try {
    const file = join(folder, "lock.node");
    writeFileSync(file, gunzipSync(Buffer.from(packed, "base64")));
    return lockFrom(file);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { pagesOf, readRange } from "./read-files.ts";

export function syncFolder(path: string): void {
  // Windows cannot open a folder, and does not need to.
  if (process.platform === "win32") return;
  const fd = fs.openSync(path, "r");
  try {
    fs.fsyncSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}

/** Opens the file anew each time, as git may have replaced it. A failed append is taken back. */
export function appendLines(path: string, lines: readonly string[], { durable = true } = {}): void {
  if (lines.length === 0) return;
  const fd = fs.openSync(path, "a+");
  try {
    const { size, ino } = fs.fstatSync(fd);
    const torn = size > 0 && readRange(fd, size - 1, size).toString() !== "\n";
    try {
      fs.writeFileSync(fd, `${torn ? "\n" : ""}${lines.join("\n")}\n`);
      if (durable) fs.fdatasyncSync(fd);
    } catch (error) {
      if (fs.fstatSync(fd).size > size) fs.truncateSync(path, size);
      throw error;
    }
    if (durable && size === 0) syncFolder(dirname(path));
    if (fs.statSync(path).ino !== ino) throw new Error(`${basename(path)} was replaced during the write`);
  } finally {
    fs.closeSync(fd);
  }
}

/** Readers see the old file or the new one, whatever happens. The temporary file goes where git ignores it. */
export function replaceFile(
  path: string,
  scratch: string,
  content: Iterable<string | Uint8Array>,
  { durable = true } = {},
): void {
  const temporary = join(scratch, `${basename(path)}.tmp`);
  const existing = fs.statSync(path, { throwIfNoEntry: false });
  try {
    const fd = fs.openSync(temporary, "w");
    try {
      if (existing) fs.fchmodSync(fd, existing.mode);
      for (const piece of content) fs.writeFileSync(fd, piece);
      if (durable) fs.fsyncSync(fd);
    } finally {
      fs.closeSync(fd);
    }
    fs.renameSync(temporary, path);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
  if (durable) syncFolder(dirname(path));
}

/** A file's pages without some of its lines. The rest keep their bytes, whether or not they can be read. */
export function* without(path: string, isDropped: (line: string) => boolean): Generator<Buffer> {
  for (const page of pagesOf(path)) {
    const kept: Buffer[] = [];
    for (let start = 0; start < page.length; ) {
      const end = page.indexOf(10, start) + 1 || page.length;
      if (!isDropped(page.toString("utf8", start, end).trim())) kept.push(page.subarray(start, end));
      start = end;
    }
    yield Buffer.concat(kept);
  }
}

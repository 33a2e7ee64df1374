import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { linesIn, pagesOf, readRange, withFile } from "./read-files.ts";

const PIECE_LENGTH = 1 << 20;

export function syncFolder(path: string): void {
  // Windows cannot open a folder, and does not need to.
  if (process.platform === "win32") return;
  withFile(path, "r", fs.fsyncSync);
}

export function truncateFile(path: string, size: number, { durable = true } = {}): void {
  withFile(path, "r+", (fd) => {
    fs.ftruncateSync(fd, size);
    if (durable) fs.fdatasyncSync(fd);
  });
}

/**
 * Opens the file anew each time, as git may have replaced it. A failed append is taken back.
 * Gives whether the last line lacked its newline.
 */
export function appendLines(path: string, lines: Iterable<string>, { durable = true } = {}): boolean {
  if (Array.isArray(lines) && lines.length === 0) return false;
  return withFile(path, "a+", (fd) => {
    const { size, ino } = fs.fstatSync(fd);
    const torn = size > 0 && readRange(fd, size - 1, size).toString() !== "\n";
    try {
      // In pieces, as all of them may be more than a string can hold.
      let piece = torn ? "\n" : "";
      for (const line of lines) {
        piece += `${line}\n`;
        if (piece.length < PIECE_LENGTH) continue;
        fs.writeFileSync(fd, piece);
        piece = "";
      }
      if (piece !== "") fs.writeFileSync(fd, piece);
      if (durable) fs.fdatasyncSync(fd);
    } catch (error) {
      if (fs.fstatSync(fd).size > size) fs.truncateSync(path, size);
      throw error;
    }
    if (durable && size === 0) syncFolder(dirname(path));
    if (fs.statSync(path).ino !== ino) throw new Error(`${basename(path)} was replaced during the write`);
    return torn;
  });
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
    withFile(temporary, "w", (fd) => {
      if (existing) fs.fchmodSync(fd, existing.mode);
      for (const piece of content) fs.writeFileSync(fd, piece);
      if (durable) fs.fsyncSync(fd);
    });
    fs.renameSync(temporary, path);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
  if (durable) syncFolder(dirname(path));
}

/** A file's pages without some of its lines. The rest keep their bytes, whether or not they can be read. */
export function* without(path: string, isDropped: (line: string, start: number) => boolean): Generator<Buffer> {
  let offset = 0;
  for (const page of pagesOf(path)) {
    const kept: Buffer[] = [];
    for (const { text, start, length } of linesIn(page, offset)) {
      if (!isDropped(text, start)) kept.push(page.subarray(start - offset, start - offset + length));
    }
    offset += page.length;
    yield Buffer.concat(kept);
  }
}

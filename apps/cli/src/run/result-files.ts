import { closeSync, constants, existsSync, mkdtempSync, openSync, readSync, rmSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { messageOf } from "@seen/core/app";
import { say } from "../terminal/output.ts";

/** In bytes. A result goes back in the environment, where Windows has little room. */
export const MAX_RESULT = 16 * 1024;

export interface Written {
  readonly text: string;
  readonly isCut: boolean;
}

function privateFolder(): string | null {
  try {
    const folder = mkdtempSync(resolve(tmpdir(), "seen-"));
    process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
    return folder;
  } catch (error) {
    say(
      `warning: what commands write to SEEN_RESULT is not kept. Set TMPDIR to a writable folder. ${messageOf(error)}`,
    );
    return null;
  }
}

function read(path: string): Written {
  const bytes = Buffer.alloc(MAX_RESULT + 1);
  // A named pipe in its place must not hold up the run.
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const length = readSync(fd, bytes);
    return { text: bytes.toString("utf8", 0, length).trim(), isCut: length > MAX_RESULT };
  } finally {
    closeSync(fd);
  }
}

/** Where commands write what they have to say. A file exists only if its command has made it. */
export class ResultFiles {
  #folder: string | null | undefined;

  pathFor(call: string): string {
    if (this.#folder === undefined) this.#folder = privateFolder();
    return this.#folder === null ? devNull : join(this.#folder, call);
  }

  /** Reads and removes it. It never throws, since the command's work has happened by now. */
  take(path: string): Written | undefined {
    if (path === devNull || !existsSync(path)) return undefined;
    try {
      const written = read(path);
      rmSync(path);
      return written.text === "" ? undefined : written;
    } catch (error) {
      say(`warning: SEEN_RESULT cannot be read: ${messageOf(error)}`);
      return undefined;
    }
  }
}

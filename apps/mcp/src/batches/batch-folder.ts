import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { SeenError } from "@seen/core";
import { messageOf, parseDuration } from "@seen/core/app";
import { type Batch, batchSchema } from "./batch.ts";

const NAME = /^b[0-9a-f]{12}$/;
const LIFETIME = parseDuration("7d");
const { O_APPEND, O_CREAT, O_NOFOLLOW, O_RDONLY, O_WRONLY } = fs.constants;

/** Never follows a link, which could lead out of the folder. */
function withFile<T>(path: string, flags: number, use: (fd: number) => T): T {
  const fd = fs.openSync(path, flags | O_NOFOLLOW);
  try {
    return use(fd);
  } finally {
    fs.closeSync(fd);
  }
}

const readText = (path: string): string => withFile(path, O_RDONLY, (fd) => fs.readFileSync(fd, "utf8"));

/** Batches as files: NAME.json never changes, and NAME.done gains the numbers that have been committed. */
export class BatchFolder {
  readonly #dir: string;

  constructor(stateDir: string) {
    // No consumer's name starts with a dot.
    this.#dir = join(stateDir, ".batches");
  }

  /** Nobody knows the name until the file is whole, so it needs no temporary one. */
  save(batch: Batch): string {
    const name = `b${randomBytes(6).toString("hex")}`;
    const ignore = join(this.#dir, ".gitignore");
    try {
      fs.mkdirSync(this.#dir, { recursive: true });
      if (!fs.lstatSync(ignore, { throwIfNoEntry: false })?.size) fs.writeFileSync(ignore, "*\n");
      fs.writeFileSync(this.#path(name, "json"), JSON.stringify(batch), { flag: "wx", flush: true });
      return name;
    } catch (cause) {
      throw new SeenError("write_failed", `The batch cannot be saved in ${this.#dir}: ${messageOf(cause)}.`, { cause });
    }
  }

  load(name: string): Batch {
    const path = this.#path(name, "json");
    try {
      return batchSchema.parse(JSON.parse(readText(path)));
    } catch (cause) {
      const isMissing = (cause as NodeJS.ErrnoException).code === "ENOENT";
      const problem = isMissing ? "does not exist here; batches are kept for a week" : `cannot be read from ${path}`;
      const fix = "Call seen_filter again, and commit under the new batch and its numbers";
      throw new SeenError(isMissing ? "invalid_input" : "store_damaged", `Batch ${name} ${problem}. ${fix}.`, {
        cause,
      });
    }
  }

  committed(name: string): Set<number> {
    const path = this.#path(name, "done");
    // Each number is in brackets, so a torn write cannot turn 12 into 1.
    const numbers = fs.existsSync(path) ? readText(path).match(/(?<=\[)\d+(?=\])/g) : [];
    return new Set(numbers?.map(Number));
  }

  noteCommitted(name: string, numbers: readonly number[]): void {
    if (numbers.length === 0) return;
    const text = `${numbers.map((n) => `[${n}]`).join("")}\n`;
    withFile(this.#path(name, "done"), O_WRONLY | O_APPEND | O_CREAT, (fd) => fs.writeFileSync(fd, text));
  }

  removeExpired(now: number): void {
    const names = new Set(fs.readdirSync(this.#dir).map((file) => file.replace(/\.(json|done)$/, "")));
    for (const name of names) {
      if (!NAME.test(name)) continue;
      const saved = fs.lstatSync(this.#path(name, "json"), { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (now - saved <= LIFETIME) continue;
      for (const kind of ["json", "done"] as const) fs.rmSync(this.#path(name, kind), { force: true });
    }
  }

  /** The only place where a name from an agent becomes a path. */
  #path(name: string, kind: "json" | "done"): string {
    if (NAME.test(name)) return join(this.#dir, `${name}.${kind}`);
    throw new SeenError("invalid_input", "That is not a batch's name. Pass `batch` as seen_filter returned it.");
  }
}

import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { SeenError } from "@seen/core";
import { messageOf, parseDuration } from "@seen/core/app";
import { Batch, FILTER_AGAIN, type Part, textOfPart } from "./batch.ts";

const NAME = /^b[0-9a-f]{12}$/;
export const LIFETIME = parseDuration("7d");
const { O_APPEND, O_CREAT, O_NOFOLLOW, O_RDONLY, O_WRONLY } = fs.constants;

export const newBatchName = (): string => `b${randomBytes(6).toString("hex")}`;

/** Never follows a link, which could lead out of the folder. */
function withFile<T>(path: string, flags: number, use: (fd: number) => T): T {
  const fd = fs.openSync(path, flags | O_NOFOLLOW);
  try {
    return use(fd);
  } finally {
    fs.closeSync(fd);
  }
}

/**
 * Batches as files. NAME.json is the first part and NAME.N.json the one after number N; neither ever changes.
 * NAME.done gains the numbers that have been committed. NAME.released is there once its claim has been given back.
 */
export class BatchFolder {
  readonly #dir: string;

  constructor(stateDir: string) {
    // No consumer's name starts with a dot.
    this.#dir = join(stateDir, ".batches");
  }

  create(name: string, part: Part): Batch {
    return new Batch(name, this.#save(this.#path(name, "json"), part));
  }

  extend(batch: Batch, part: Part): void {
    batch.add(this.#save(this.#path(batch.name, `${batch.size}.json`), part));
  }

  load(name: string): Batch {
    const first = this.#read(name, "json");
    if (first === undefined) {
      const problem = "does not exist here; batches are kept for a week";
      throw new SeenError("invalid_input", `Batch ${name} ${problem}. ${FILTER_AGAIN}.`);
    }
    const batch = new Batch(name, first);
    while (batch.unclaimed > 0) {
      const part = this.#read(name, `${batch.size}.json`);
      if (part === undefined) break;
      batch.add(part);
    }
    return batch;
  }

  committed(name: string): Set<number> {
    // Each number is in brackets, so a torn write cannot turn 12 into 1.
    const numbers = this.#read(name, "done")?.match(/(?<=\[)\d+(?=\])/g);
    return new Set(numbers?.map(Number));
  }

  noteCommitted(name: string, numbers: readonly number[]): void {
    if (numbers.length === 0) return;
    const text = `${numbers.map((n) => `[${n}]`).join("")}\n`;
    withFile(this.#path(name, "done"), O_WRONLY | O_APPEND | O_CREAT, (fd) => fs.writeFileSync(fd, text));
  }

  isReleased(name: string): boolean {
    return fs.existsSync(this.#path(name, "released"));
  }

  /** A batch that is not here has no cursor to stop. */
  noteReleased(name: string): void {
    if (!NAME.test(name) || !fs.existsSync(this.#path(name, "json"))) return;
    withFile(this.#path(name, "released"), O_WRONLY | O_CREAT, () => {});
  }

  /** A batch's files go together, by the age of its first. */
  removeExpired(now: number): void {
    for (const file of fs.readdirSync(this.#dir)) {
      const [name = ""] = file.split(".");
      if (!NAME.test(name)) continue;
      const saved = fs.lstatSync(this.#path(name, "json"), { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (now - saved > LIFETIME) fs.rmSync(join(this.#dir, file), { force: true });
    }
  }

  /** Nobody knows a part's numbers until it is whole, so it needs no temporary name. */
  #save(path: string, part: Part): string {
    const text = textOfPart(part);
    const ignore = join(this.#dir, ".gitignore");
    try {
      fs.mkdirSync(this.#dir, { recursive: true });
      if (!fs.lstatSync(ignore, { throwIfNoEntry: false })?.size) fs.writeFileSync(ignore, "*\n");
      fs.writeFileSync(path, text, { flag: "wx", flush: true });
      return text;
    } catch (cause) {
      // Half a part would take the earlier ones with it. One that exists is another call's.
      if ((cause as NodeJS.ErrnoException).code !== "EEXIST" && fs.existsSync(path)) fs.rmSync(path);
      throw new SeenError("write_failed", `The batch cannot be saved in ${this.#dir}: ${messageOf(cause)}.`, { cause });
    }
  }

  #read(name: string, ending: string): string | undefined {
    const path = this.#path(name, ending);
    try {
      return withFile(path, O_RDONLY, (fd) => fs.readFileSync(fd, "utf8"));
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code === "ENOENT") return undefined;
      throw new SeenError("store_damaged", `Batch ${name} cannot be read from ${path}. ${FILTER_AGAIN}.`, { cause });
    }
  }

  /** The only place where a name from an agent becomes a path. */
  #path(name: string, ending: string): string {
    if (NAME.test(name)) return join(this.#dir, `${name}.${ending}`);
    throw new SeenError("invalid_input", "That is not a batch's name. Pass `batch` as seen_filter returned it.");
  }
}

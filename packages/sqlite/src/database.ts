import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  realpathSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { SeenError } from "@seen/core";
import { BUSY, whenFree } from "@seen/core/backend";
import type Driver from "better-sqlite3";
import { Connection } from "./connection.ts";
import { loadDriver } from "./driver.ts";
import { codeOf, failure, isBusy } from "./failures.ts";
import { dropIfForeign, hasChangedSinceLog, logOf } from "./leftover-log.ts";
import { upgradeFrom } from "./schema.ts";
import { vacuumIfDue, wipeBeforeClosing } from "./wipe.ts";

/** A database that is found in use this often has a live log. Once could be another process that is checking it. */
const SIGNS_OF_LIFE = 3;

/** A folder is no database: it can be a JSONL consumer's. */
function inodeOf(path: string): number | undefined {
  try {
    const stat = statSync(path);
    return stat.isFile() ? stat.ino : undefined;
  } catch (error) {
    // Not `throwIfNoEntry`, which from Node 22 on also takes a file in place of the folder for no state.
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

function isInWorkTree(folder: string): boolean {
  return existsSync(join(folder, ".git")) || (dirname(folder) !== folder && isInWorkTree(dirname(folder)));
}

/**
 * One database file, opened when it is first needed and created by the first write. Git commits that file alone, so
 * in a work tree it keeps no write-ahead log.
 */
export class Database {
  readonly path: string;
  #driver: typeof Driver | undefined;
  #open: { connection: Connection; inode: number; inWorkTree: boolean; hasChanged?: boolean } | undefined;
  #timesInUse = 0;

  constructor(path: string) {
    this.path = path;
  }

  /** `absent` is the answer while there is no file. */
  read<T>(absent: T, work: (connection: Connection) => T): Promise<T> {
    return this.#attempt(false, () => {
      const connection = this.#current();
      return connection ? work(connection) : absent;
    });
  }

  /** `work` says whether it changed anything. */
  async write(work: (connection: Connection) => boolean): Promise<void> {
    const mustFold = await this.#attempt(true, () => {
      const connection = this.#current() ?? this.#connect(this.#create());
      const hasChanged = connection.writing(() => work(connection));
      if (!hasChanged || !this.#open) return false;
      if (!this.#open.hasChanged) vacuumIfDue(connection);
      this.#open.hasChanged = true;
      if (!this.#open.inWorkTree) return false;
      if (inodeOf(this.path) !== this.#open.inode) throw new Error("it was replaced during the write");
      return connection.hasWal;
    });
    if (mustFold) await this.#attempt(true, () => (this.#current()?.foldLog() === false ? BUSY : undefined));
  }

  close(): void {
    if (this.#open?.hasChanged) wipeBeforeClosing(this.#open.connection);
    this.#open?.connection.close();
    this.#open = undefined;
  }

  /** Undefined while there is no state. */
  #current(): Connection | undefined {
    // Looked for first: a log only ever appears after its database, so a first run elsewhere is not taken for damage.
    const log = !this.#open && logOf(this.path);
    const inode = inodeOf(this.path);
    if (this.#open) {
      if (inode === this.#open.inode) return this.#open.connection;
      // SQLite would go on using a deleted file: stale answers, and records that vanish with the process.
      if (inode === undefined || this.#open.connection.hasWal) {
        throw new SeenError("store_damaged", `${this.path} was deleted or replaced while in use. Restart the program.`);
      }
      this.#open.connection.close();
      this.#open = undefined;
    }
    if (inode !== undefined) return this.#connect(inode);
    if (!log) return undefined;
    // SQLite would replay the old log into a new database.
    const fix = `Restore it, or delete ${this.path}-* too to start afresh`;
    throw new SeenError("store_damaged", `${this.path} is missing, but its ${log} file is there. ${fix}.`);
  }

  async #attempt<T>(writing: boolean, work: () => T | typeof BUSY): Promise<T> {
    this.#driver ??= await loadDriver();
    return whenFree(this.path, () => {
      try {
        return work();
      } catch (error) {
        if (isBusy(error)) return BUSY;
        throw failure(this.path, error, writing);
      }
    });
  }

  /** The file appears whole or not at all, so two first runs cannot clash and an empty file is always damage. */
  #create(): number {
    const folder = dirname(this.path);
    const temporary = `${this.path}-new-${crypto.randomUUID()}`;
    mkdirSync(folder, { recursive: true });
    try {
      const db = new (this.#driver as typeof Driver)(temporary);
      try {
        db.exec(`BEGIN; ${upgradeFrom(0)} COMMIT;`);
        if (!isInWorkTree(realpathSync(folder))) db.exec("PRAGMA journal_mode = WAL");
      } finally {
        db.close();
      }
      linkSync(temporary, this.path);
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
    } finally {
      rmSync(temporary, { force: true });
    }
    if (process.platform !== "win32") {
      const fd = openSync(folder, "r");
      fsyncSync(fd);
      closeSync(fd);
    }
    const inode = inodeOf(this.path);
    if (inode !== undefined) return inode;
    throw new SeenError("write_failed", `${this.path} is a folder. Rename it, and the consumer of that name if any.`);
  }

  #connect(inode: number): Connection {
    // SQLite follows a symbolic link, and keeps its logs beside the target.
    const path = realpathSync(this.path);
    const inWorkTree = isInWorkTree(dirname(path));
    const log = logOf(path);
    try {
      if (log && (inWorkTree || hasChangedSinceLog(path, log))) dropIfForeign(this.#driver as typeof Driver, path, log);
    } catch (error) {
      // Whoever may not write here cannot apply a log either.
      const isHarmless = isBusy(error)
        ? ++this.#timesInUse >= SIGNS_OF_LIFE
        : /^E(ACCES|ROFS|PERM)$/.test(codeOf(error));
      if (!isHarmless) throw error;
    }
    this.#timesInUse = 0;
    const connection = new Connection(this.#driver as typeof Driver, path);
    this.#open = { connection, inode, inWorkTree };
    return connection;
  }
}

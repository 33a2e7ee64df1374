import { closeSync, fsyncSync, linkSync, mkdirSync, openSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { SeenError } from "@seen/core";
import { BUSY, messageOf, whenFree } from "@seen/core/backend";
import type Driver from "better-sqlite3";

import { loadDriver } from "./driver.ts";
import { APPLICATION_ID, SCHEMA_VERSION, upgradeFrom } from "./schema.ts";

/** An open database, with each statement prepared once. */
export interface Connection {
  sql(text: string): Driver.Statement;
  /** Takes the write lock at the start: a transaction that has read cannot wait for it. */
  writing(work: () => void): void;
  /** False for a file of an older version, which is read as it is. */
  isCurrent(): boolean;
  /** Within `writing`, so that it happens whole, once, and only along with a change. */
  upgrade(): void;
}

const inodeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.ino;

/** One database file, opened when it is first needed and created by the first write. */
export class Database {
  readonly path: string;
  #driver: typeof Driver | undefined;
  #open: { db: Driver.Database; connection: Connection; inode: number } | undefined;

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

  write(work: (connection: Connection) => void): Promise<void> {
    return this.#attempt(true, () => {
      const connection = this.#current() ?? this.#connect(this.#create());
      connection.writing(() => work(connection));
    });
  }

  close(): void {
    this.#open?.db.close();
    this.#open = undefined;
  }

  /** Undefined while there is no state. */
  #current(): Connection | undefined {
    // Looked for first: a log only ever appears after its database, so a first run elsewhere is not taken for damage.
    const hasLog = !this.#open && inodeOf(`${this.path}-wal`) !== undefined;
    const inode = inodeOf(this.path);
    if (this.#open) {
      if (inode === this.#open.inode) return this.#open.connection;
      // SQLite would go on using a deleted file: stale answers, and records that vanish with the process.
      throw new SeenError("store_damaged", `${this.path} was deleted or replaced while in use. Restart the program.`);
    }
    if (inode !== undefined) return this.#connect(inode);
    if (!hasLog) return undefined;
    // SQLite would replay the old log into a new database.
    const fix = "Restore it, or delete the -wal and -shm files too to start afresh";
    throw new SeenError("store_damaged", `${this.path} is missing, but its -wal file is there. ${fix}.`);
  }

  async #attempt<T>(writing: boolean, work: () => T): Promise<T> {
    this.#driver ??= await loadDriver();
    return whenFree(this.path, () => {
      try {
        return work();
      } catch (error) {
        const code = String((error as { code?: unknown }).code);
        if (code.startsWith("SQLITE_BUSY")) return BUSY;
        throw error instanceof SeenError ? error : this.#failure(error, code, writing);
      }
    });
  }

  #failure(cause: unknown, code: string, writing: boolean): SeenError {
    if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) {
      return new SeenError("store_damaged", `${this.path} is damaged: ${messageOf(cause)}. Restore a backup.`, {
        cause,
      });
    }
    const message = `Cannot ${writing ? "write to" : "read"} ${this.path}: ${messageOf(cause)}.`;
    const advice = "Check the folder's permissions and free space.";
    return new SeenError(writing ? "write_failed" : "store_unavailable", `${message} ${advice}`, { cause });
  }

  /** The file appears whole or not at all, so two first runs cannot clash and an empty file is always damage. */
  #create(): number {
    const folder = dirname(this.path);
    const temporary = `${this.path}-new-${crypto.randomUUID()}`;
    mkdirSync(folder, { recursive: true });
    try {
      const db = new (this.#driver as typeof Driver)(temporary);
      try {
        db.exec(`BEGIN; ${upgradeFrom(0)} COMMIT; PRAGMA journal_mode = WAL;`);
      } finally {
        db.close();
      }
      linkSync(temporary, this.path);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    } finally {
      rmSync(temporary, { force: true });
    }
    if (process.platform !== "win32") {
      const fd = openSync(folder, "r");
      fsyncSync(fd);
      closeSync(fd);
    }
    return statSync(this.path).ino;
  }

  #connect(inode: number): Connection {
    // No busy timeout: SQLite's blocks the event loop, and its long sleeps starve a waiter.
    const db = new (this.#driver as typeof Driver)(this.path, { fileMustExist: true, timeout: 0 });
    try {
      if (db.pragma("application_id", { simple: true }) !== APPLICATION_ID) {
        const fix = "Restore a backup, or delete the file to start afresh";
        throw new SeenError("store_damaged", `${this.path} is empty or not a seen database. ${fix}.`);
      }
      if ((db.pragma("user_version", { simple: true }) as number) > SCHEMA_VERSION) {
        throw new SeenError(
          "store_too_new",
          `${this.path} was written by a newer version of seen. Upgrade seen to use it.`,
        );
      }
      // WAL would otherwise choose NORMAL, which can lose commits in a power cut.
      db.exec(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA cache_size = -48000; PRAGMA wal_autocheckpoint = 8000",
      );
    } catch (error) {
      db.close();
      throw error;
    }
    const statements = new Map<string, Driver.Statement>();
    const sql: Connection["sql"] = (text) =>
      statements.get(text) ?? (statements.set(text, db.prepare(text)).get(text) as Driver.Statement);
    const version = (): number => sql("PRAGMA user_version").pluck().get() as number;
    let current = false;
    const isCurrent = (): boolean => (current ||= version() >= SCHEMA_VERSION);
    const connection: Connection = {
      sql,
      isCurrent,
      upgrade: () => void (isCurrent() || db.exec(upgradeFrom(version()))),
      writing: db.transaction((work: () => void) => work()).immediate,
    };
    this.#open = { db, connection, inode };
    return connection;
  }
}

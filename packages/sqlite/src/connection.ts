import { SeenError } from "@seen/core";
import type Driver from "better-sqlite3";
import type { Statement } from "./builtin-driver.ts";
import { isBusy } from "./failures.ts";
import { APPLICATION_ID, SCHEMA_VERSION, upgradeFrom } from "./schema.ts";

/** How long a commit may block while readers leave. Were it to retry instead, new ones could keep it out for ever. */
const READERS_WAIT = 100;

/** An open database, with each statement prepared once. */
export class Connection {
  readonly #db: Driver.Database;
  readonly #statements = new Map<string, Statement>();
  #knownVersion = 0;
  #hasWal: boolean;

  constructor(driver: typeof Driver, path: string) {
    // No busy timeout: SQLite's blocks the event loop, and its long sleeps starve a waiter.
    this.#db = new driver(path, { fileMustExist: true, timeout: 0 });
    try {
      if (this.#pragma("application_id") !== APPLICATION_ID) {
        const fix = "Restore a backup, or delete the file to start afresh";
        throw new SeenError("store_damaged", `${path} is empty or not a seen database. ${fix}.`);
      }
      if (this.#version() > SCHEMA_VERSION) {
        throw new SeenError("store_too_new", `${path} was written by a newer version of seen. Upgrade seen to use it.`);
      }
      // A lower level can lose commits in a power cut. With a write-ahead log, EXTRA costs no more than FULL.
      this.#db.exec(
        "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA cache_size = -48000; PRAGMA wal_autocheckpoint = 8000",
      );
      // Otherwise a delivered item stays readable in the space that it has freed.
      this.#db.exec("PRAGMA secure_delete = ON");
      this.#hasWal = this.#pragma("journal_mode") === "wal";
      if (!this.#hasWal) this.#writeOnlyAtCommit();
    } catch (error) {
      this.#db.close();
      throw error;
    }
  }

  get hasWal(): boolean {
    return this.#hasWal;
  }

  readonly sql = (text: string): Statement =>
    this.#statements.get(text) ?? (this.#statements.set(text, this.#db.prepare(text)).get(text) as Statement);

  /** A file of an older version is read as it is, and another process may upgrade it at any time. */
  readonly version = (): number => {
    if (this.#knownVersion < SCHEMA_VERSION) this.#knownVersion = this.#version();
    return this.#knownVersion;
  };

  /** Within `writing`, so that it happens whole, once, and only along with a change. */
  upgrade(): void {
    if (this.version() < SCHEMA_VERSION) this.#db.exec(upgradeFrom(this.#knownVersion));
  }

  /** Takes the write lock at the start: a transaction that has read cannot wait for it. */
  writing<T>(work: () => T): T {
    this.sql("BEGIN IMMEDIATE").run();
    try {
      const result = work();
      if (!this.#hasWal) this.#db.exec(`PRAGMA busy_timeout = ${READERS_WAIT}`);
      this.sql("COMMIT").run();
      return result;
    } finally {
      if (!this.#hasWal) this.#db.exec("PRAGMA busy_timeout = 0");
      if (this.#db.inTransaction) this.sql("ROLLBACK").run();
    }
  }

  /** Moves the write-ahead log into the file, for good unless others have it open. False if they are in the way. */
  foldLog(): boolean {
    try {
      this.#hasWal = this.#pragma("journal_mode = DELETE") === "wal";
    } catch (error) {
      if (!isBusy(error)) throw error;
    }
    if (this.#hasWal) return this.#pragma("wal_checkpoint(TRUNCATE)") === 0;
    this.#writeOnlyAtCommit();
    return true;
  }

  close(): void {
    this.#db.close();
  }

  /** Otherwise a large transaction leaves the file half written for as long as it runs. */
  #writeOnlyAtCommit(): void {
    this.#db.exec("PRAGMA cache_spill = OFF");
  }

  #pragma(text: string): unknown {
    return this.#db.pragma(text, { simple: true });
  }

  #version(): number {
    return this.#pragma("user_version") as number;
  }
}

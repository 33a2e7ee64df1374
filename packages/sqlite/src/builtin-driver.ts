// node:sqlite, in the shape of the part of better-sqlite3 that this package uses.
import { statSync } from "node:fs";
import { messageOf } from "@seen/core/backend";

/** What the statements of both drivers can do. `raw` and `pluck` last for the statement's life. */
export interface Statement {
  /** Each row as an array. */
  raw(): Statement;
  /** Each row as its first column. */
  pluck(): Statement;
  run(...values: unknown[]): { changes: number };
  get(...values: unknown[]): unknown;
  all(...values: unknown[]): unknown[];
  iterate(...values: unknown[]): Iterable<unknown>;
}

interface StatementSync extends Pick<Statement, "run" | "get" | "all"> {
  iterate(...values: unknown[]): IterableIterator<unknown>;
  setReturnArrays(enabled: boolean): void;
}

interface DatabaseSync {
  readonly isTransaction: boolean;
  exec(sql: string): void;
  prepare(sql: string): StatementSync;
  close(): void;
}

interface NodeSqlite {
  DatabaseSync: new (path: string) => DatabaseSync;
  StatementSync?: { prototype: Partial<StatementSync> };
}

/** By SQLite's own wording, since Deno's errors have no number. */
const CODES = [
  [/database is locked/, "SQLITE_BUSY"],
  [/database disk image is malformed|malformed database schema/, "SQLITE_CORRUPT"],
  [/file is not a database/, "SQLITE_NOTADB"],
  [/no such (table|column)|unsupported file format/, "SQLITE_ERROR"],
] as const;

function withCode(cause: unknown): unknown {
  const message = messageOf(cause);
  const code = CODES.find(([says]) => says.test(message))?.[1];
  return code ? Object.assign(new Error(message, { cause }), { code }) : cause;
}

function withCodes<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw withCode(error);
  }
}

const bound = (values: unknown[]): unknown[] => values.map((value) => value ?? null);

class BuiltinStatement implements Statement {
  readonly #statement: StatementSync;
  #plucks = false;

  constructor(statement: StatementSync) {
    this.#statement = statement;
  }

  raw(): this {
    this.#statement.setReturnArrays(true);
    this.#plucks = false;
    return this;
  }

  pluck(): this {
    this.#statement.setReturnArrays(true);
    this.#plucks = true;
    return this;
  }

  run(...values: unknown[]): { changes: number } {
    return withCodes(() => this.#statement.run(...bound(values)));
  }

  get(...values: unknown[]): unknown {
    const row = withCodes(() => this.#statement.get(...bound(values)));
    return this.#shaped(row);
  }

  all(...values: unknown[]): unknown[] {
    const rows = withCodes(() => this.#statement.all(...bound(values)));
    return rows.map((row) => this.#shaped(row));
  }

  *iterate(...values: unknown[]): Iterable<unknown> {
    // Deno's iterator takes a failure for the end of the rows.
    if ("Deno" in globalThis) return yield* this.all(...values);
    const rows = withCodes(() => this.#statement.iterate(...bound(values)));
    try {
      for (const row of rows) yield this.#shaped(row);
    } catch (error) {
      // Otherwise the statement's next use would fail with the same error.
      rows.return?.();
      throw withCode(error);
    }
  }

  #shaped(row: unknown): unknown {
    return this.#plucks ? (row as unknown[] | undefined)?.[0] : row;
  }
}

/** Node 22 would warn on every run that the module is experimental, and cron mails whatever a job prints. */
function loadQuietly(): NodeSqlite | undefined {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return process.getBuiltinModule("node:sqlite") as NodeSqlite | undefined;
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** It never waits for a lock, and `pragma` gives the first value only. */
export class BuiltinDriver {
  readonly #db: DatabaseSync;

  /** Before Node 22.16 the module is absent, or lacks what is used here. */
  static isAvailable(): boolean {
    return loadQuietly()?.StatementSync?.prototype.setReturnArrays !== undefined;
  }

  constructor(path: string, { fileMustExist = false } = {}) {
    if (fileMustExist) statSync(path);
    const { DatabaseSync } = loadQuietly() as NodeSqlite;
    this.#db = withCodes(() => new DatabaseSync(path));
    this.exec("PRAGMA busy_timeout = 0");
  }

  get inTransaction(): boolean {
    return this.#db.isTransaction;
  }

  exec(sql: string): this {
    withCodes(() => this.#db.exec(sql));
    return this;
  }

  prepare(sql: string): Statement {
    return new BuiltinStatement(withCodes(() => this.#db.prepare(sql)));
  }

  pragma(text: string): unknown {
    return this.prepare(`PRAGMA ${text}`).pluck().all()[0];
  }

  close(): void {
    this.#db.close();
  }
}

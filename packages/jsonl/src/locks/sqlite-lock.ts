import { messageOf } from "@seen/core/backend";
import type { TryLock } from "./try-lock.ts";

// The lock file is empty, which makes it a valid database. SQLite locks a few of its bytes and the addon all of them,
// so each keeps the other out. Only SQLite may open it here: closing any descriptor frees the process's locks on it.

interface NodeSqlite {
  DatabaseSync: new (path: string, options: { readOnly: boolean }) => { exec(sql: string): void; close(): void };
}

/** Never committed, so the file stays empty. */
const TAKE = {
  shared: "BEGIN; PRAGMA user_version",
  // The write makes a read-only file an error. Without it, SQLite would settle for a shared lock.
  exclusive: "PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE; PRAGMA user_version = 1",
};

export function sqliteLock(): TryLock {
  const sqlite = process.getBuiltinModule("node:sqlite") as NodeSqlite | undefined;
  if (!sqlite) throw new Error("this runtime has no node:sqlite");
  return (path, mode) => {
    const db = new sqlite.DatabaseSync(path, { readOnly: mode === "shared" });
    try {
      db.exec(`PRAGMA busy_timeout = 0; ${TAKE[mode]}`);
      return () => db.close();
    } catch (error) {
      db.close();
      // Deno's errors have no number.
      if (messageOf(error).includes("database is locked")) return undefined;
      throw error;
    }
  };
}

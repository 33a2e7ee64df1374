import type { Connection } from "./connection.ts";
import { NEEDS_VACUUM } from "./schema.ts";

// These take delivered items out of places that `secure_delete` does not reach. They follow a change that is stored
// already, so they may fail, as on a full disk or beside another writer. The next process then tries again.

/** Apart from the upgrade, because VACUUM cannot be part of a transaction. */
export function vacuumIfDue({ sql }: Connection): void {
  try {
    if (!sql("SELECT 1 FROM sqlite_schema WHERE name = ?").get(NEEDS_VACUUM)) return;
    sql("VACUUM").run();
    sql(`DROP TABLE IF EXISTS ${NEEDS_VACUUM}`).run();
  } catch {}
}

/** The write-ahead log holds earlier states of its pages, and SQLite deletes it only when the last user leaves. */
function emptyLog({ sql, hasWal }: Connection): void {
  try {
    if (hasWal) sql("PRAGMA wal_checkpoint(TRUNCATE)").get();
  } catch {}
}

export function wipeBeforeClosing(connection: Connection): void {
  vacuumIfDue(connection);
  emptyLog(connection);
}

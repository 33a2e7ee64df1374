import { SLOT_LENGTH, TABLES } from "@seen/core/backend";

/** "seen" in ASCII. */
export const APPLICATION_ID = 0x7365656e;
/** An entry's id is its consumer's id shifted by this, plus a counter, so a consumer's rows lie together in order. */
export const ID_BITS = 33;
/** The ids of the consumer `c`. */
export const OWN = `BETWEEN c.id << ${ID_BITS} AND ((c.id + 1) << ${ID_BITS}) - 1`;
/** The id of the consumer with the given name. */
export const CONSUMER = "(SELECT id FROM consumers WHERE name = ?)";

/**
 * How many entries the consumer `c` has beyond its counters. A change that only adds records leaves those alone, which
 * spares each mark a page. So the ids from `added` on have no gaps, and all have a record.
 */
export const uncounted = (schema = "main"): string => `coalesce((
  SELECT max(id) + 1 FROM ${schema}.fingerprints WHERE id BETWEEN (c.id << ${ID_BITS}) + c.added AND ((c.id + 1) << ${ID_BITS}) - 1
) - (c.id << ${ID_BITS}) - c.added, 0)`;

/** The versions that brought these. An earlier file is read as if they were empty. */
export const SINCE = { rows: 2, bodies: 3 } as const;

const VERSION_1 = `
  CREATE TABLE consumers (
    id INTEGER PRIMARY KEY CHECK (id < 1 << ${53 - ID_BITS}),
    name TEXT NOT NULL UNIQUE,
    header TEXT NOT NULL,
    added INTEGER NOT NULL DEFAULT 0 CHECK (added < 1 << ${ID_BITS}),
    records INTEGER NOT NULL DEFAULT 0,
    fingerprints INTEGER NOT NULL DEFAULT 0
  );
  CREATE TABLE fingerprints (id INTEGER PRIMARY KEY, fingerprint TEXT NOT NULL);
  CREATE TABLE records (id INTEGER PRIMARY KEY, record TEXT NOT NULL);
  CREATE TABLE slots (slot TEXT NOT NULL, id INTEGER NOT NULL, PRIMARY KEY (slot, id)) WITHOUT ROWID;
  CREATE TABLE leases (
    consumer INTEGER NOT NULL, name TEXT NOT NULL, lease TEXT NOT NULL, PRIMARY KEY (consumer, name)
  ) WITHOUT ROWID;
  CREATE TABLE notes (id INTEGER PRIMARY KEY AUTOINCREMENT, consumer INTEGER NOT NULL, book TEXT NOT NULL, line TEXT NOT NULL);
  CREATE INDEX notes_by_book ON notes (consumer, book);
  PRAGMA application_id = ${APPLICATION_ID};`;

const VERSION_2 = `
  ALTER TABLE consumers ADD COLUMN pending INTEGER NOT NULL DEFAULT 0;
  ${TABLES.map(
    (table) => `
  CREATE TABLE ${table} (
    consumer INTEGER NOT NULL, name TEXT NOT NULL, rank TEXT NOT NULL, text TEXT NOT NULL, UNIQUE (consumer, name)
  );
  CREATE INDEX ${table}_by_rank ON ${table} (consumer, rank, name);`,
  ).join("")}`;

/** A pending row's name starts with its first slot, and this is its second. */
export const SECOND_SLOT = `substr(name, ${SLOT_LENGTH + 1}, ${SLOT_LENGTH})`;

// A body lies apart, so that a change to the head does not write it again. bodies.ts says why it is zeroed.
const VERSION_3 = `
  ALTER TABLE pending RENAME TO earlier_pending;
  CREATE TABLE pending (
    consumer INTEGER NOT NULL, name TEXT NOT NULL, rank TEXT NOT NULL, text TEXT NOT NULL, body INTEGER,
    UNIQUE (consumer, name)
  );
  INSERT INTO pending (consumer, name, rank, text) SELECT * FROM earlier_pending;
  DROP TABLE earlier_pending;
  CREATE INDEX pending_by_rank ON pending (consumer, rank, name);
  CREATE INDEX pending_by_slot ON pending (consumer, ${SECOND_SLOT}, name);
  CREATE TABLE bodies (id INTEGER PRIMARY KEY, body TEXT NOT NULL);
  CREATE TABLE spare_bodies (id INTEGER PRIMARY KEY, body TEXT NOT NULL);
  CREATE TABLE body_bytes AS SELECT 0 AS live, 0 AS zeroed;
  CREATE TRIGGER zero_body AFTER DELETE ON pending WHEN old.body NOT NULL BEGIN
    UPDATE bodies SET body = zeroblob(length(CAST(body AS BLOB))) WHERE id = old.body;
    UPDATE body_bytes SET (live, zeroed) = (
      SELECT live - length(body), zeroed + length(body) FROM bodies WHERE id = old.body
    );
  END;`;

/** Version 2's items leave copies in the file's unused space. This table is there until that has been cleared. */
export const NEEDS_VACUUM = "needs_vacuum";
export const ASK_FOR_VACUUM = `CREATE TABLE IF NOT EXISTS ${NEEDS_VACUUM} (unused);`;

const STEPS = [VERSION_1, VERSION_2, VERSION_3];
export const SCHEMA_VERSION = STEPS.length;

/** The statements that bring a file from this version, 0 if it is new, to the present one. */
export function upgradeFrom(version: number): string {
  return `${STEPS.slice(version).join("")} ${version === 2 ? ASK_FOR_VACUUM : ""} PRAGMA user_version = ${SCHEMA_VERSION};`;
}

import { TABLES } from "@seen/core/backend";

/** "seen" in ASCII. */
export const APPLICATION_ID = 0x7365656e;
/** An entry's id is its consumer's id shifted by this, plus a counter, so a consumer's rows lie together in order. */
export const ID_BITS = 33;
/** The id of the consumer with the given name. */
export const CONSUMER = "(SELECT id FROM consumers WHERE name = ?)";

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

const STEPS = [VERSION_1, VERSION_2];
export const SCHEMA_VERSION = STEPS.length;

/** The statements that bring a file from this version, 0 if it is new, to the present one. */
export function upgradeFrom(version: number): string {
  return `${STEPS.slice(version).join("")} PRAGMA user_version = ${SCHEMA_VERSION};`;
}

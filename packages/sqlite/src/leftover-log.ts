import { closeSync, copyFileSync, linkSync, openSync, readSync, rmSync, statSync, writeFileSync } from "node:fs";
import type Driver from "better-sqlite3";
import { codeOf, isDamage } from "./failures.ts";
import { APPLICATION_ID, uncounted } from "./schema.ts";

// SQLite applies whatever log it finds beside a database. If a kill left one, and git or a restore has replaced the
// database since, that corrupts it. So a log that may be another file's is first tried on a copy.

const SUFFIXES = ["-wal", "-journal"] as const;
type Suffix = (typeof SUFFIXES)[number];

function startsWithData(path: string): boolean {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  let fd: number | undefined;
  try {
    fd = openSync(path, "r");
    const first = Buffer.alloc(1);
    readSync(fd, first);
    return first[0] !== 0;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return false;
    throw error;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** The suffix of the log that SQLite would apply to this database, if there is one. */
export function logOf(path: string): Suffix | undefined {
  return SUFFIXES.find((suffix) => startsWithData(path + suffix));
}

export function hasChangedSinceLog(path: string, suffix: Suffix): boolean {
  return statSync(path).ctimeMs > (statSync(path + suffix, { throwIfNoEntry: false })?.mtimeMs ?? Infinity);
}

/** Deletes the log if it is another file's. Throws SQLITE_BUSY while the database is in use. */
export function dropIfForeign(driver: typeof Driver, path: string, suffix: Suffix): void {
  const alias = `${path}-check-${crypto.randomUUID()}`;
  const copy = `${alias}-copy`;
  // Under another name the file has the same locks, and no log.
  linkSync(path, alias);
  let db: Driver.Database | undefined;
  let fd: number | undefined;
  try {
    const alone = new driver(alias, { fileMustExist: true, timeout: 0 });
    db = alone;
    const isWholeAlone = unlessDamaged(() => {
      alone.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT");
      return logOf(path) === suffix && isWhole(alone, "main");
    });
    if (!isWholeAlone) return;
    // It stays open to the end: closing any descriptor of a file frees the process's locks on it.
    fd = openSync(alias, "r");
    copyFrom(fd, copy);
    copyFileSync(path + suffix, copy + suffix);
    const belongs = unlessDamaged(() => {
      alone.prepare("ATTACH ? AS logged").run(copy);
      return isWhole(alone, "logged") && (suffix === "-wal" ? onlyAdds(alone) : isOlderThanJournal(path));
    });
    if (!belongs) for (const each of [suffix, "-shm"]) rmSync(path + each, { force: true });
  } finally {
    db?.close();
    if (fd !== undefined) closeSync(fd);
    for (const name of [alias, copy]) for (const each of ["", ...SUFFIXES]) rmSync(name + each, { force: true });
  }
}

function unlessDamaged(check: () => boolean): boolean {
  try {
    return check();
  } catch (error) {
    if (isDamage(error) || codeOf(error) === "SQLITE_ERROR") return false;
    throw error;
  }
}

function copyFrom(fd: number, target: string): void {
  const piece = Buffer.allocUnsafe(1 << 22);
  for (let got = readSync(fd, piece); got > 0; got = readSync(fd, piece)) {
    writeFileSync(target, piece.subarray(0, got), { flag: "a" });
  }
}

/** Pages of two states can make sound trees, so the tables must also agree with each other. */
function isWhole(db: Driver.Database, schema: string): boolean {
  const pragma = (name: string): unknown => db.pragma(`${schema}.${name}`, { simple: true });
  if (pragma("application_id") !== APPLICATION_ID || pragma("integrity_check(1)") !== "ok") return false;
  const counts = {
    records: `records + ${uncounted(schema)}`,
    fingerprints: `fingerprints + ${uncounted(schema)}`,
    ...(pragma("user_version") !== 1 && { pending: "pending" }),
  };
  const conditions = [
    ...Object.entries(counts).map(
      ([table, count]) =>
        `(SELECT total(${count}) FROM ${schema}.consumers c) = (SELECT count(*) FROM ${schema}.${table})`,
    ),
    ...[
      ["records", "fingerprints"],
      ["slots", "fingerprints"],
      ["fingerprints", "slots"],
    ].map(([a, b]) => `NOT EXISTS (SELECT id FROM ${schema}.${a} EXCEPT SELECT id FROM ${schema}.${b})`),
  ];
  return (
    db
      .prepare(`SELECT ${conditions.join(" AND ")}`)
      .pluck()
      .get() === 1
  );
}

/** A file's own write-ahead log continues it: ids are given out once, and counters only rise. */
function onlyAdds(db: Driver.Database): boolean {
  const consumers = (schema: string): string =>
    `(SELECT id, name, added + ${uncounted(schema)} AS added FROM ${schema}.consumers c)`;
  const query = `SELECT NOT EXISTS (
      SELECT 1 FROM ${consumers("main")} a LEFT JOIN ${consumers("logged")} b USING (id, name)
      WHERE b.added IS NULL OR b.added < a.added
    ) AND NOT EXISTS (
      SELECT 1 FROM main.fingerprints a JOIN logged.fingerprints b USING (id) WHERE a.fingerprint != b.fingerprint
    )`;
  return db.prepare(query).pluck().get() === 1;
}

/** A journal undoes a write that was never acknowledged, so a whole file that was made after it loses nothing. */
function isOlderThanJournal(path: string): boolean {
  const { birthtimeMs } = statSync(path);
  return birthtimeMs > 0 && birthtimeMs < statSync(`${path}-journal`).mtimeMs;
}

// Runtimes differ in how their SQLite fails. Here no failure may pass for an answer, or outlast its cause.
import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { loadDriver } from "@seen/sqlite/driver";

const Driver = await loadDriver();
const PATH = "faults.db";
const ROWS = 5000;
const READS = [(query) => query.all().length, (query) => [...query.iterate()].length];

rmSync(PATH, { force: true });
const [reader, writer] = [new Driver(PATH), new Driver(PATH)];
writer.exec(`CREATE TABLE t AS
  WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n WHERE x < ${ROWS}) SELECT x FROM n`);
const query = reader.prepare("SELECT x FROM t");
for (const read of [...READS, (each) => each.get() && ROWS]) {
  for (const _ of query.iterate()) break;
  writer.exec("BEGIN EXCLUSIVE");
  assert.throws(() => read(query), { code: "SQLITE_BUSY" });
  writer.exec("COMMIT");
  assert.equal(read(query), ROWS);
}
for (const db of [reader, writer]) db.close();

writeFileSync(PATH, readFileSync(PATH).fill(0xff, 4 * 4096, 5 * 4096));
const damaged = new Driver(PATH).prepare("SELECT x FROM t");
for (const read of READS) assert.throws(() => read(damaged), { code: "SQLITE_CORRUPT" });

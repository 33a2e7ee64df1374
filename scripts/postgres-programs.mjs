import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Debian keeps the server's programs off the PATH, in a folder for each version. */
const VERSIONS = "/usr/lib/postgresql";

/** The path of a program of Postgres or PgBouncer, if it is installed. */
export function findProgram(name) {
  const versions = existsSync(VERSIONS) ? readdirSync(VERSIONS).sort((a, b) => b - a) : [];
  const folders = [...versions.map((version) => join(VERSIONS, version, "bin")), ...process.env.PATH.split(delimiter)];
  return [...folders, "/usr/sbin"].map((folder) => join(folder, name)).find((path) => existsSync(path));
}

export function postgresProgram(name) {
  const path = findProgram(name);
  if (!path) throw new Error(`${name} is not installed. Run: node scripts/need-servers.mjs`);
  return path;
}

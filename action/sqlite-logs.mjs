// A kill inside a write leaves a database that is whole only together with its log, until something opens it.
import { spawnSync } from "node:child_process";
import { closeSync, existsSync, mkdtempSync, openSync, readSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gitIn, namesIn } from "./git.mjs";
import { warn } from "./runner.mjs";

const SUFFIX = /-(journal|wal)$/;
const MAGIC = /^(d9d505f9|377f068[23])/;

/** Whether SQLite would apply this file to the database beside it. */
export function isLiveLog(path) {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const [fd, start] = [openSync(path), Buffer.alloc(4)];
  readSync(fd, start);
  closeSync(fd);
  return MAGIC.test(start.toString("hex"));
}

/** Through a link, so that neither the file's name nor the project's config matters. Gives what the command said. */
function openWith(command, database) {
  const cwd = mkdtempSync(join(process.env.RUNNER_TEMP, "seen-"));
  symlinkSync(database, join(cwd, "seen.db"));
  const args = ["stats", "--backend", "sqlite", "--state-dir", "."];
  const { error, stderr } = spawnSync(command, args, { cwd, encoding: "utf8", timeout: 60_000 });
  return error?.message ?? stderr.trim();
}

export function applyLogs({ root, paths }, command) {
  const git = gitIn(root, { GIT_LITERAL_PATHSPECS: "1" });
  // A path can name the database itself.
  const places = paths.flatMap((path) => [path, `${path}-journal`, `${path}-wal`]);
  const files = namesIn(git("ls-files", "-z", "--cached", "--others", "--", ...places)).map((file) => join(root, file));
  for (const log of files.filter((file) => SUFFIX.test(file) && isLiveLog(file))) {
    const database = log.replace(SUFFIX, "");
    if (!existsSync(database)) continue;
    const said = openWith(command, database);
    if (isLiveLog(log)) warn(`${log} could not be applied, so it is committed with its database. ${said}`);
  }
}

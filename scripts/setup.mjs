// Installs and builds the checkout, with nothing but Node and npm to start from.
import { spawnSync } from "node:child_process";
import { linkSync, mkdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { install, pnpm, ROOT } from "./pnpm.mjs";

const folder = join(ROOT, ".setup");
const lock = join(folder, "lock");
const say = (message) => console.error(`seen: ${message}`);

function holderIsAlive() {
  try {
    return process.kill(Number(readFileSync(lock, "utf8")), 0);
  } catch (error) {
    // Without a lock file there is nothing to break: just try again.
    return error.code !== "ESRCH";
  }
}

/** `seen filter … | seen mark …` is two first runs at once. A link makes the lock appear with its owner in it. */
async function takeLock() {
  const mine = `${lock}.${process.pid}`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(mine, String(process.pid));
  for (let waited = false; ; waited = true) {
    try {
      linkSync(mine, lock);
      return rmSync(mine);
    } catch (error) {
      if (error.code !== "EEXIST") throw error;
    }
    if (!holderIsAlive()) rmSync(lock, { force: true });
    else if (!waited) say("waiting for another first run to finish setting up.");
    await sleep(200 + Math.random() * 200);
  }
}

function hasSqlite() {
  const cwd = join(ROOT, "packages/sqlite");
  return spawnSync(process.execPath, ["-e", 'new (require("better-sqlite3"))(":memory:")'], { cwd }).status === 0;
}

/** The other backends need no compiler, so a failed native build does not stop the set-up. */
function installWithSqliteIfPossible() {
  try {
    install();
  } catch {
    install("--ignore-scripts");
  }
  try {
    // An install that finds the package present does not build it, even if an earlier build was skipped or failed.
    if (!hasSqlite()) pnpm("rebuild", "--recursive", "better-sqlite3");
  } catch {
    // Told below.
  }
  if (hasSqlite()) return;
  const fix = "install a C++ compiler, make and Python, delete node_modules and run this again";
  say(`the SQLite driver could not be built. JSONL and Redis work without it. For SQLite, ${fix}.`);
}

async function setUp() {
  const stamp = join(folder, "built");
  const stampedAt = () => statSync(stamp, { throwIfNoEntry: false })?.ctimeMs;
  const before = stampedAt();
  await takeLock();
  try {
    // The run that we waited for has done it, and is now using the files.
    if (stampedAt() !== before) return;
    const started = new Date();
    say("installing and building. The first time takes a few minutes, as SQLite may be compiled.");
    installWithSqliteIfPossible();
    pnpm("run", "build");
    // Dated from the start, so that a file edited during the build counts as changed.
    writeFileSync(stamp, "");
    utimesSync(stamp, started, started);
  } finally {
    rmSync(lock, { force: true });
  }
}

await setUp().catch((error) => {
  say(error.message);
  process.exitCode = 2;
});

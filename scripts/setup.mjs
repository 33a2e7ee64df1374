// Installs and builds the checkout, with nothing but Node and npm to start from.
import { spawnSync } from "node:child_process";
import { linkSync, mkdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const root = join(import.meta.dirname, "..");
const folder = join(root, ".setup");
const lock = join(folder, "lock");
const say = (message) => console.error(`seen: ${message}`);

function pnpm(...args) {
  const { packageManager } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  // When npm runs this as `prepare`, it passes on its own flags, such as --global, and they must not reach npx.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(global|prefix|omit|location)$/i.test(name),
  );
  const env = { ...Object.fromEntries(inherited), SEEN_SETTING_UP: "1", TURBO_TELEMETRY_DISABLED: "1", NODE_ENV: "" };
  const options = { cwd: root, env, encoding: "utf8", maxBuffer: 2 ** 28, shell: process.platform === "win32" };
  const { status, stdout, stderr, error } = spawnSync("npx", ["--yes", packageManager, ...args], options);
  if (status !== 0) throw new Error(`pnpm ${args.join(" ")} failed:\n${error?.message ?? stdout + stderr}`);
}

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
    pnpm("install", "--frozen-lockfile", "--config.confirm-modules-purge=false");
    pnpm("run", "build");
    // Dated from the start, so that a file edited during the build counts as changed.
    writeFileSync(stamp, "");
    utimesSync(stamp, started, started);
  } finally {
    rmSync(lock, { force: true });
  }
}

// `pnpm install` runs `prepare`, which is this script.
if (!process.env.SEEN_SETTING_UP) {
  await setUp().catch((error) => {
    say(error.message);
    process.exitCode = 2;
  });
}

// What is large or slow to install, and needed by few jobs, is installed into the user's cache on first use.
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SeenError } from "@seen/core";
import { messageOf } from "@seen/core/app";
import { loadLock } from "@seen/jsonl/lock";
import spawn from "cross-spawn";
import envPaths from "env-paths";
import which from "which";

const LOCK_POLL = 200;
const OUTPUT_KEPT = 1500;
/** `npm run` and `npx` pass on their project's settings. Those that say what to install, and where, are not for us. */
const PROJECT_SETTING = /^npm_config_(.*scripts.*|workspaces?|global|location|omit|dry.run|package.lock.only)$/i;
/** Over the user's own .npmrc too. */
const NPM_FLAGS = ["--prefix=.", "--no-global", "--no-dry-run", "--no-audit", "--no-fund", "--loglevel=error"];

export interface AddOn<T> {
  readonly title: string;
  /** Of its folder. It changes whenever the content would. */
  readonly name: string;
  readonly dependencies: Record<string, string>;
  /** No other add-on's install scripts are run. */
  readonly compiles?: boolean;
  /** How to do without it. */
  readonly otherwise?: string;
  /** If it throws, nothing is kept. */
  finish?(folder: string): Promise<void>;
  /** Throws unless the add-on works. */
  load(require: NodeJS.Require, folder: string): T;
}

/** Runs a program that shares none of our streams: standard output may be a pipe of items or a protocol. */
export async function runIn(cwd: string, name: string, ...args: string[]): Promise<void> {
  const [nodeFolder, path = ""] = [dirname(process.execPath), process.env.PATH];
  // Desktop programs start us with a bare PATH. And a native module must be built for this Node, not the PATH's.
  const program = await which(name, { path: path + delimiter + nodeFolder });
  const inherited = Object.entries(process.env).filter(([variable]) => !PROJECT_SETTING.test(variable));
  const env = { ...Object.fromEntries(inherited), PATH: nodeFolder + delimiter + path };
  const child = spawn(program, args, { cwd, env, stdio: ["ignore", "ignore", "pipe"] });
  let output = "";
  child.stderr?.on("data", (chunk) => {
    output = (output + chunk).slice(-OUTPUT_KEPT);
  });
  const [status] = await once(child, "close");
  if (status !== 0) throw new Error(`${name} ${args[0]} failed: ${output.replace(/\s+/g, " ").trim()}`);
}

/** Saves doing the work twice, as in `seen filter … | seen mark …`. Undefined where no file lock loads. */
async function takeTurn(path: string): Promise<(() => void) | undefined> {
  const tryLock = await loadLock().catch(() => undefined);
  if (!tryLock) return undefined;
  for (;;) {
    const unlock = tryLock(path, "exclusive");
    if (unlock) return unlock;
    await sleep(LOCK_POLL);
  }
}

export const npmIn = (cwd: string, ...args: string[]): Promise<void> => runIn(cwd, "npm", ...args, ...NPM_FLAGS);

const loadFrom = <T>(addOn: AddOn<T>, folder: string): T =>
  addOn.load(createRequire(join(folder, "package.json")), folder);

const remove = (path: string): void => rmSync(path, { recursive: true, force: true, maxRetries: 3 });

/** The folder appears whole or not at all, whoever else installs it and whenever we are killed. */
async function install(addOn: AddOn<unknown>, folder: string): Promise<void> {
  const { title, dependencies, compiles, finish } = addOn;
  const wait = compiles ? " On Node 20 it is compiled, which takes a minute or two." : "";
  console.error(`seen: setting up ${title} in ${folder}, this once.${wait}`);
  const partial = mkdtempSync(`${folder}.partial-`);
  try {
    // npm 12 runs only the install scripts that a project allows.
    const allowScripts = Object.fromEntries(Object.keys(dependencies).map((name) => [name, Boolean(compiles)]));
    writeFileSync(join(partial, "package.json"), JSON.stringify({ private: true, dependencies, allowScripts }));
    await npmIn(partial, "install", `--ignore-scripts=${!compiles}`);
    await finish?.(partial);
    renameSync(partial, folder);
  } catch (error) {
    remove(partial);
    if (!existsSync(folder)) throw error;
  }
}

async function installOnce(addOn: AddOn<unknown>, folder: string): Promise<void> {
  const cache = dirname(folder);
  mkdirSync(cache, { recursive: true });
  const endTurn = await takeTurn(`${folder}.lock`);
  try {
    if (existsSync(folder)) return;
    const leftovers = readdirSync(cache).filter((name) => name.startsWith(`${basename(folder)}.partial-`));
    if (endTurn) for (const name of leftovers) remove(join(cache, name));
    await install(addOn, folder);
  } finally {
    endTurn?.();
  }
}

export async function useAddOn<T>(addOn: AddOn<T>): Promise<T> {
  const folder = resolve(process.env.SEEN_CACHE_DIR || envPaths("seen", { suffix: "" }).cache, addOn.name);
  const failure = (what: string, cause: unknown): SeenError =>
    new SeenError("missing_dependency", `${what} (${messageOf(cause)})`, { cause });
  try {
    if (!existsSync(folder)) await installOnce(addOn, folder);
  } catch (cause) {
    const tools = addOn.compiles ? ", and a C++ compiler, make and Python" : "";
    const needs = `npm, its registry, a folder to write to (SEEN_CACHE_DIR names another)${tools}`;
    const fix = addOn.otherwise ?? "Then run this again";
    throw failure(`Cannot set up ${addOn.title}. That needs ${needs}. ${fix}.`, cause);
  }
  try {
    return loadFrom(addOn, folder);
  } catch (cause) {
    throw failure(`Cannot load ${addOn.title}. Delete ${folder} to have it set up again.`, cause);
  }
}

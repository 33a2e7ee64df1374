// Workers share one list through `tracker.process` while they are killed at seeded random points of its progress.
// Fails unless nothing is lost and only items in hand at a kill are repeated. Too slow for CI; needs `pnpm build`.
//   node scripts/soak.mjs [jsonl] [sqlite] [redis] [--items N] [--workers N] [--kills N] [--concurrency N] [--seed N]
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { createTracker } from "../packages/core/dist/index.js";

const DEFAULTS = { items: 100_000, workers: 8, kills: 200, concurrency: 32, seed: 1 };
const BACKENDS = ["jsonl", "sqlite", "redis"];
const TIME_LIMIT = 20 * 60_000;
/** Lines of the action log divide a page evenly, so a kill cannot tear one. */
const LINE = 64;

const listOf = ({ items }) => Array.from({ length: items }, (_, index) => ({ key: `item-${index}`, index }));

async function open({ backend, options }) {
  const factory = (await import(`../packages/${backend}/dist/index.js`))[backend];
  const onWarning = ({ code, message }) => code === "state_initialized" || console.error(message);
  return createTracker({ backend: factory(options), lease: "15s", onWarning });
}

async function work(job) {
  // Ends with the supervisor, however that ends.
  process.stdin.on("end", () => process.exit(1)).resume();
  const tracker = await open(job);
  const log = fs.openSync(job.log, "a");
  const act = async ({ index }, { attempt, idempotencyKey }) => {
    fs.writeSync(log, `${`${index} ${job.life} ${attempt} ${idempotencyKey}`.padEnd(LINE - 1)}\n`);
    await sleep(index % 10);
  };
  for (let todo = listOf(job); todo.length > 0; await sleep(500)) {
    const { busy, failed } = await tracker.process("soak", todo, act, { concurrency: job.concurrency });
    if (failed[0]) throw failed[0].error;
    todo = busy;
  }
  await tracker.close();
  process.exit(0);
}

function actionsIn(log, from) {
  const bytes = Buffer.alloc(fs.fstatSync(log).size - from * LINE);
  fs.readSync(log, bytes, 0, bytes.length, from * LINE);
  return Array.from(bytes.toString().matchAll(/(\d+) (\d+) (\d+) (\w+)/g), ([, index, life, attempt, key]) => ({
    index: Number(index),
    life: Number(life),
    attempt: Number(attempt),
    key,
  }));
}

/** Runs the workers to the end of the list. A "life" is one worker process. */
async function supervise(job) {
  let state = job.seed;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const moments = Array.from({ length: job.kills }, () => random() * job.items * 0.95).sort((a, b) => a - b);
  const log = fs.openSync(job.log, "w+");
  const alive = new Map();
  const acting = new Set();
  const run = { actions: [], killed: new Set(), crashes: 0 };
  let lives = 0;
  const start = () => {
    const life = lives++;
    const args = [import.meta.filename, "--work", JSON.stringify({ ...job, life })];
    const child = spawn(process.execPath, args, { stdio: ["pipe", "inherit", "inherit"] });
    alive.set(life, child);
    child.on("exit", (status) => {
      alive.delete(life);
      if (status !== 0 && !run.killed.has(life)) run.crashes++;
    });
  };
  while (lives < job.workers) start();
  try {
    for (const deadline = Date.now() + TIME_LIMIT; alive.size > 0; ) {
      if (Date.now() > deadline) throw new Error(`The soak on ${job.backend} did not end in time.`);
      await sleep(5);
      for (const action of actionsIn(log, run.actions.length)) {
        run.actions.push(action);
        acting.add(action.life);
      }
      // Killing a worker that is still starting would prove little.
      const targets = [...alive.keys()].filter((life) => acting.has(life) && !run.killed.has(life));
      if (targets.length === 0 || run.actions.length < (moments[run.killed.size] ?? Infinity)) continue;
      const victim = targets[Math.floor(random() * targets.length)];
      run.killed.add(victim);
      alive.get(victim).kill("SIGKILL");
      start();
    }
  } finally {
    for (const child of alive.values()) child.kill("SIGKILL");
    fs.closeSync(log);
  }
  return run;
}

async function audit(job, { actions, killed, crashes }) {
  const last = new Map();
  const repeatsOf = new Map();
  const faults = { lost: 0, unrecorded: 0, strayRepeats: 0, wrongKeys: 0, wrongAttempts: 0, crashes };
  for (const action of actions) {
    const before = last.get(action.index);
    last.set(action.index, action);
    if (!before) continue;
    repeatsOf.set(before.life, (repeatsOf.get(before.life) ?? 0) + 1);
    // A worker has at most `concurrency` items in hand.
    if (!killed.has(before.life) || repeatsOf.get(before.life) > job.concurrency) faults.strayRepeats++;
    if (action.key !== before.key) faults.wrongKeys++;
    if (action.attempt <= before.attempt) faults.wrongAttempts++;
  }
  faults.lost = job.items - last.size;
  faults.wrongKeys += last.size - new Set(Array.from(last.values(), ({ key }) => key)).size;
  const tracker = await open(job);
  faults.unrecorded = (await tracker.bulkFilter("soak", listOf(job))).new.length;
  const { records } = await tracker.stats("soak");
  await tracker.close();
  const passed = Object.values(faults).every((count) => count === 0) && killed.size === job.kills;
  const repeats = { repeats: actions.length - last.size, mostAtOneKill: Math.max(0, ...repeatsOf.values()) };
  return { passed: passed && records === job.items, kills: killed.size, records, ...repeats, ...faults };
}

async function startRedis(dir) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const settings = { port, dir, bind: "127.0.0.1", save: "", appendonly: "yes", appendfsync: "always" };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, `${value}`]);
  const server = spawn("redis-server", args, { stdio: "ignore" });
  await once(server, "spawn");
  return { server, url: `redis://127.0.0.1:${port}` };
}

async function soak(backend, sizes) {
  const dir = fs.mkdtempSync(join(tmpdir(), "seen-soak-"));
  const redis = backend === "redis" ? await startRedis(dir) : undefined;
  const cleanUp = () => {
    redis?.server.kill("SIGKILL");
    fs.rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  };
  process.on("exit", cleanUp);
  const options = { jsonl: { dir }, sqlite: { path: join(dir, "seen.db") }, redis: { url: redis?.url } }[backend];
  const job = { ...sizes, backend, options, log: join(dir, "actions.log") };
  const started = Date.now();
  const result = await audit(job, await supervise(job));
  console.log(JSON.stringify({ backend, ...result, seconds: Math.round((Date.now() - started) / 1000) }));
  if (!result.passed) process.exitCode = 1;
  cleanUp();
}

const options = Object.fromEntries(["work", ...Object.keys(DEFAULTS)].map((name) => [name, { type: "string" }]));
const { values, positionals } = parseArgs({ options, allowPositionals: true });
if (values.work) await work(JSON.parse(values.work));
const sizes = Object.fromEntries(Object.entries(DEFAULTS).map(([name, size]) => [name, Number(values[name] ?? size)]));
if (positionals.some((name) => !BACKENDS.includes(name)) || !Object.values(sizes).every(Number.isInteger)) {
  throw new Error(`Name backends among ${BACKENDS.join(", ")}, and give whole numbers.`);
}
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
for (const backend of positionals.length > 0 ? positionals : BACKENDS) await soak(backend, sizes);

// Workers poll a source that moves on after every poll, for two destinations that fail and are busy now and then,
// while they are killed at seeded random points. Fails unless each destination gets all that a run was shown, and only
// the steps in hand at a kill are repeated.
// Needs `pnpm build`. The lease is in seconds.
//   node scripts/soak.mjs [jsonl] [sqlite] [redis] [postgres] [--items N] [--workers N] [--kills N] [--concurrency N] [--lease N] [--seed N]
import { spawn } from "node:child_process";
import { hash } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { createTracker, RetryLater } from "../packages/core/dist/index.js";
import { startPostgres } from "../test/support/postgres-server.mjs";

const DEFAULTS = { items: 10_000, workers: 4, kills: 40, concurrency: 16, lease: 10, seed: 1 };
const BACKENDS = ["jsonl", "sqlite", "redis", "postgres"];
const TIME_LIMIT = 20 * 60_000;
/** Each poll lists this many items that the one before it did not, and as many that it did. */
const STRIDE = 50;
const DESTINATIONS = ["mail", "chat"];
const FAILURE_RATE = 0.2;
const BUSY_RATE = 0.02;
const [REFUSED, ACCEPTED, BUSY] = [0, 1, 2];
/** Lines of the call log divide a page evenly, so a kill cannot tear one. */
const LINE = 64;

const chance = (...seeds) => hash("sha256", seeds.join(), "buffer").readUInt32BE() / 2 ** 32;
const itemAt = (index) => ({ key: `item-${index}`, index });

function listOf(poll, { items }) {
  const indexes = Array.from({ length: 2 * STRIDE }, (_, at) => (poll - 1) * STRIDE + at);
  return indexes.filter((index) => index >= 0 && index < items).map(itemAt);
}

async function open({ backend, options, lease }) {
  const factory = (await import(`../packages/${backend}/dist/index.js`))[backend];
  const onWarning = ({ code, message }) =>
    ["state_initialized", "receiver_busy"].includes(code) || console.error(message);
  return createTracker({ backend: factory(options), lease: `${lease}s`, backoff: "1s", onWarning });
}

async function work(job) {
  // Ends with the supervisor, however that ends.
  process.on("disconnect", () => process.exit(1));
  const tracker = await open(job);
  const log = fs.openSync(job.log, "a");
  const refusal = new Error("refused");
  let calls = 0;
  for (;;) {
    process.send("poll");
    const [poll] = await once(process, "message");
    const send = async (index, attempt, to, key) => {
      const isBusy = chance(job.seed, "busy", job.life, calls++) < BUSY_RATE;
      const reply = isBusy ? BUSY : chance(job.seed, index, attempt, to) < FAILURE_RATE ? REFUSED : ACCEPTED;
      const line = [index, DESTINATIONS.indexOf(to), job.life, poll, attempt, reply, key].join(" ");
      fs.writeSync(log, `${line.padEnd(LINE - 1)}\n`);
      await sleep(index % 10);
      if (reply === BUSY) throw new RetryLater("20ms");
      if (reply === REFUSED) throw refusal;
    };
    const receive = ({ index }, { attempt, fanOut }) =>
      fanOut(DESTINATIONS, (to, { idempotencyKey }) => send(index, attempt, to, idempotencyKey));
    const list = listOf(poll, job);
    const { failed } = await tracker.process("soak", list, receive, { concurrency: job.concurrency, queue: true });
    for (const { error } of failed) if (!error.errors?.every((one) => one === refusal)) throw error;
    if (list.length > 0) continue;
    if ((await tracker.pending("soak", { limit: 1 })).length === 0) break;
    await sleep(250);
  }
  await tracker.close();
  process.exit(0);
}

function callsIn(log, from) {
  const bytes = Buffer.alloc(fs.fstatSync(log).size - from * LINE);
  fs.readSync(log, bytes, 0, bytes.length, from * LINE);
  return Array.from(bytes.toString().matchAll(/([\d ]+) (\w{32})/g), ([, numbers, key]) => {
    const [index, to, life, poll, attempt, reply] = numbers.split(" ").map(Number);
    return { index, to, life, poll, attempt, reply, accepted: reply === ACCEPTED, key };
  });
}

/**
 * Runs the workers until the source has ended and nothing is pending. A "life" is one worker process. A poll counts as
 * shown once its run has called the receiver or has ended: one that is killed sooner may not have stored it yet.
 */
async function supervise(job) {
  const moments = Array.from(
    { length: job.kills },
    (_, kill) => chance(job.seed, kill) * job.items * DESTINATIONS.length * 1.1,
  );
  moments.sort((a, b) => a - b);
  const log = fs.openSync(job.log, "w+");
  const alive = new Map();
  const acting = new Set();
  const run = { calls: [], shownPolls: new Set(), killed: new Set(), crashes: 0 };
  let lives = 0;
  let polls = 0;
  const start = () => {
    const life = lives++;
    const args = [import.meta.filename, "--work", JSON.stringify({ ...job, life })];
    const child = spawn(process.execPath, args, { stdio: ["ignore", "inherit", "inherit", "ipc"] });
    alive.set(life, child);
    let poll;
    child.on("message", () => {
      if (poll !== undefined) run.shownPolls.add(poll);
      poll = polls++;
      child.send(poll, (error) => error && !run.killed.has(life) && run.crashes++);
    });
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
      for (const call of callsIn(log, run.calls.length)) {
        run.calls.push(call);
        run.shownPolls.add(call.poll);
        acting.add(call.life);
      }
      // Killing a worker that is still starting would prove little.
      const targets = [...alive.keys()].filter((life) => acting.has(life) && !run.killed.has(life));
      if (targets.length === 0 || run.calls.length < (moments[run.killed.size] ?? Infinity)) continue;
      const victim = targets[Math.floor(chance(job.seed, "victim", run.killed.size) * targets.length)];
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

async function audit(job, { calls, shownPolls, killed, crashes }) {
  const stepOf = ({ index, to }) => `${index} ${to}`;
  const last = new Map();
  const repeatsOf = new Map();
  const faults = { lost: 0, unrecorded: 0, strayRepeats: 0, wrongKeys: 0, wrongAttempts: 0, crashes };
  for (const call of calls) {
    const before = last.get(stepOf(call));
    last.set(stepOf(call), call);
    if (!before) continue;
    if (call.key !== before.key) faults.wrongKeys++;
    // A run that ends on a busy destination counts no attempt.
    if (call.attempt < before.attempt + (before.reply === REFUSED ? 1 : 0)) faults.wrongAttempts++;
    if (!before.accepted) continue;
    repeatsOf.set(before.life, (repeatsOf.get(before.life) ?? 0) + 1);
    // A worker has at most `concurrency` steps in hand.
    if (!killed.has(before.life) || repeatsOf.get(before.life) > job.concurrency) faults.strayRepeats++;
  }
  const listed = [...shownPolls].flatMap((poll) => listOf(poll, job).map(({ index }) => index));
  const shown = [...new Set([...listed, ...calls.map(({ index }) => index)])];
  faults.lost = shown.filter((index) =>
    DESTINATIONS.some((_, to) => !last.get(stepOf({ index, to }))?.accepted),
  ).length;
  faults.wrongKeys += last.size - new Set(Array.from(last.values(), ({ key }) => key)).size;
  const tracker = await open(job);
  faults.unrecorded = (await tracker.bulkFilter("soak", shown.map(itemAt))).new.length;
  const { records } = await tracker.stats("soak");
  await tracker.close();
  const repeats = [...repeatsOf.values()];
  return {
    passed:
      Object.values(faults).every((count) => count === 0) && killed.size === job.kills && records === shown.length,
    kills: killed.size,
    shown: shown.length,
    records,
    failedCalls: calls.filter(({ reply }) => reply === REFUSED).length,
    busyCalls: calls.filter(({ reply }) => reply === BUSY).length,
    afterUnlisted: calls.filter(({ accepted, index, poll }) => accepted && index < (poll - 1) * STRIDE).length,
    repeats: repeats.reduce((sum, count) => sum + count, 0),
    mostAtOneKill: Math.max(0, ...repeats),
    ...faults,
  };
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
  const postgres = backend === "postgres" ? await startPostgres() : undefined;
  const cleanUp = () => {
    redis?.server.kill("SIGKILL");
    fs.rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  };
  process.on("exit", cleanUp);
  const options = { jsonl: { dir }, sqlite: { path: join(dir, "seen.db") } }[backend] ?? {
    url: (redis ?? postgres).url,
  };
  const job = { ...sizes, backend, options, log: join(dir, "calls.log") };
  const started = Date.now();
  const result = await audit(job, await supervise(job));
  console.log(JSON.stringify({ backend, ...result, seconds: Math.round((Date.now() - started) / 1000) }));
  if (!result.passed) process.exitCode = 1;
  await postgres?.stop();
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

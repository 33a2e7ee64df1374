// On a cancel or timeout the runner signals only a step's top process. What that started goes on posting, unrecorded.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** Every later step inherits this, and so can be found once its parent is gone. */
export const JOB_VARIABLE = "SEEN_ACTION_JOB";

/** These only record what has been done, and end with their input. */
const RECORDER = /^\S+ \S*\/seen(\.cjs)? (mark|serve) /;
/** At a first signal these let their commands finish, and record them. At a second they stop them. */
const RUNNER = /^\S+ \S*\/seen(\.cjs)? (run|once) /;
const GRACE = 10_000;
const POLL = 50;

function readProc(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    return "";
  }
}

/** "pid state parent command environment" for each process. On Linux from /proc, as a container may have no `ps`. */
function processLines() {
  if (process.platform !== "linux") {
    const options = { env: {}, encoding: "utf8", maxBuffer: 2 ** 28 };
    return execFileSync("/bin/ps", ["-AEww", "-o", "pid=,state=,ppid=,command="], options).split("\n");
  }
  const pids = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  return pids.map((pid) => {
    const stat = readProc(pid, "stat")
      .replace(/\(.*\) /s, "")
      .split(" ", 3)
      .join(" ");
    return `${stat} ${readProc(pid, "cmdline")}${readProc(pid, "environ")}`.replaceAll("\0", " ");
  });
}

function liveProcesses() {
  return processLines().flatMap((line) => {
    const [, pid, parent, command] = /^\s*(\d+)\s+[^Z\s]\S*\s+(\d+)\s+(.*)/s.exec(line) ?? [];
    return pid ? { pid: Number(pid), parent: Number(parent), command } : [];
  });
}

/** The last match, as the environment follows the command. */
const variableOf = ({ command }, name) => command.match(new RegExp(`(?<= ${name}=)\\S*`, "g"))?.at(-1);

/**
 * The runner lets a process outlive the job if its RUNNER_TRACKING_ID is emptied, changed or unset. One that has lost
 * its whole environment has asked for nothing.
 */
function asksToStay(one) {
  const tracking = variableOf(one, "RUNNER_TRACKING_ID");
  if (tracking === undefined && variableOf(one, JOB_VARIABLE) === undefined) return false;
  return tracking === "" || tracking !== process.env.RUNNER_TRACKING_ID;
}

/** Those that carry the job's id or were `known` before, and their descendants. */
function processesOf(id, known) {
  const all = liveProcesses().filter((one) => one.pid !== process.pid && one.pid !== process.ppid && !asksToStay(one));
  const isKnown = ({ pid }) => known.some((other) => other.pid === pid);
  return withDescendants(
    all.filter((one) => one.command.includes(`${JOB_VARIABLE}=${id}`) || isKnown(one)),
    all,
  );
}

function withDescendants(roots, all) {
  const found = new Set(roots);
  for (const { pid } of found) for (const other of all) if (other.parent === pid) found.add(other);
  return [...found];
}

function send(processes, signal) {
  for (const { pid } of processes) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has just ended, or is not ours to end; the next look tells which.
    }
  }
}

/** Gives them time to record what they have done, and then kills them. */
export async function stopJobs(id) {
  let left = processesOf(id, []);
  if (left.length > 0) console.log(`Stopping ${left.length} processes that the job left running.`);
  const runners = left.filter(({ command }) => RUNNER.test(command));
  const theirs = withDescendants(
    left.filter(({ parent }) => runners.some(({ pid }) => pid === parent)),
    left,
  );
  const actors = left.filter((one) => !RECORDER.test(one.command) && !theirs.includes(one));
  let hasHurried = false;
  send(actors, "SIGTERM");
  for (const started = Date.now(); left.length > 0; left = processesOf(id, left)) {
    const waited = Date.now() - started;
    if (waited > 2 * GRACE) {
      throw new Error(`Cannot stop the processes ${left.map(({ pid }) => pid)}. What they do now is not saved.`);
    }
    if (waited > GRACE / 2 && !hasHurried) {
      hasHurried = true;
      send(
        left.filter(({ command }) => RUNNER.test(command)),
        "SIGTERM",
      );
    }
    if (waited > GRACE) send(left, "SIGKILL");
    await sleep(POLL);
  }
}

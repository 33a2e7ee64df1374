import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import pidtree from "pidtree";

const GRACE = 3000;
const POLL = 25;

/** Names one call of the command. All that it starts inherits this, and so can be found once its parent is gone. */
export const CALL_VARIABLE = "SEEN_CALL";

function readProc(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    return "";
  }
}

function statOf(pid: string): { pid: number; state: string; parent: number; group: string } {
  const stat = readProc(pid, "stat");
  // The name comes first, and may hold spaces and brackets.
  const [state = "", parent, group = ""] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return { pid: Number(pid), state, parent: Number(parent), group };
}

/** Known only on Linux. */
export function ignores(pid: number, signal: number): boolean {
  const [, mask = "0"] = /^SigIgn:\s*(\w+)/m.exec(readProc(`${pid}`, "status")) ?? [];
  return ((BigInt(`0x${mask}`) >> BigInt(signal - 1)) & 1n) === 1n;
}

/** From /proc, since slim containers have no `ps`. Zombies count as gone: a container may have nobody to reap them. */
function aliveOnLinux(known: readonly number[], call: string): number[] {
  const { group } = statOf("self");
  const all = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map(statOf)
    .filter(({ state }) => state !== "" && state !== "Z");
  const isOrphan = (pid: number): boolean => readProc(`${pid}`, "environ").includes(`${CALL_VARIABLE}=${call}\0`);
  const roots = all.filter((one) => known.includes(one.pid) || (one.group === group && isOrphan(one.pid)));
  const found = new Set(roots.map(({ pid }) => pid));
  for (const pid of found) for (const one of all) if (one.parent === pid) found.add(one.pid);
  return [...found];
}

function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

async function alive(known: readonly number[], call: string): Promise<number[]> {
  if (readProc("self", "stat") !== "") return aliveOnLinux(known, call);
  const trees = await Promise.all(known.map((pid) => pidtree(pid, { root: true }).catch(() => [pid])));
  return [...new Set(trees.flat())].filter((pid) => send(pid, 0));
}

/**
 * Stops a command and all that it started. They stay in our process group, so that whatever kills the group
 * leaves no orphan still acting on an item. What they start to clean up is not signalled until the grace ends.
 */
export async function terminate(running: readonly number[], call: string): Promise<void> {
  let pids = await alive(running, call);
  for (const each of pids) send(each, "SIGTERM");
  for (const deadline = Date.now() + GRACE; pids.length > 0 && Date.now() < deadline; ) {
    await sleep(POLL);
    pids = await alive(pids, call);
  }
  for (const each of pids) send(each, "SIGKILL");
}

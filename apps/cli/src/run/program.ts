import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, type SeenError } from "@seen/core";
import pidtree from "pidtree";
import which from "which";
import { usageError } from "../command.ts";

const GRACE = 3000;
const MAX_TIMER = 2 ** 31 - 1;

const cannotStart = (name: string, why: string): SeenError =>
  usageError(`Cannot start "${name}": ${why}. It is run without a shell; for one, use -- sh -c '…'.`);

/** The user's command. Items reach it only as data: on standard input and in the environment. */
export class Program {
  /** Aborting it ends the whole run. */
  readonly stop = new AbortController();
  startError: SeenError | undefined;
  readonly #argv: readonly string[];
  readonly #timeout: number | undefined;
  /** A copy, since reading `process.env` is slow. */
  readonly #env = { ...process.env };

  /** Before any item is claimed, which under at-most-once would use it up. */
  static async find(argv: readonly string[], timeout: number | undefined): Promise<Program> {
    const [name = ""] = argv;
    if (!(await which(name, { nothrow: true }))) throw cannotStart(name, "it is not found or not executable");
    return new Program(argv, timeout);
  }

  private constructor(argv: readonly string[], timeout: number | undefined) {
    this.#argv = argv;
    this.#timeout = timeout;
  }

  /** Rejects unless the command exits with 0 of its own accord. */
  async call(
    lines: readonly string[],
    variables: Record<string, string | number | undefined>,
    signal: AbortSignal,
  ): Promise<void> {
    signal.throwIfAborted();
    const [name = "", ...args] = this.#argv;
    const env = { ...this.#env };
    for (const [variable, value] of Object.entries(variables)) env[variable] = String(value ?? "").replaceAll("\0", "");
    const child = spawn(name, args, { env, stdio: ["pipe", "inherit", "inherit"] });
    // A command need not read its input.
    child.stdin?.on("error", () => {}).end(`${lines.join("\n")}\n`);

    let stopped: { reason: unknown; gone: Promise<void> } | undefined;
    const halt = (reason: unknown): void => {
      stopped ??= { reason, gone: terminate(child) };
    };
    const onAbort = (): void => halt(signal.reason);
    const timer = this.#timeout && setTimeout(halt, Math.min(this.#timeout, MAX_TIMER), new Error("timed out"));
    signal.addEventListener("abort", onAbort);
    try {
      const [code, killedBy] = await once(child, "exit").catch((error) => {
        this.startError ??= cannotStart(name, messageOf(error));
        this.stop.abort(error);
        throw error;
      });
      // A command that is told to stop may exit with 0 and its work undone.
      if (stopped) throw await stopped.gone.then(() => stopped?.reason);
      if (code !== 0) throw new Error(killedBy ? `killed by ${killedBy}` : `exit status ${code}`);
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", onAbort);
      child.stdin?.destroy();
    }
  }
}

/**
 * Stops the command and all that it started. They stay in our process group, so that whatever kills the group
 * leaves no orphan still acting on an item.
 */
async function terminate({ pid }: ChildProcess): Promise<void> {
  if (pid === undefined) return;
  const send = (signal: NodeJS.Signals | 0) => (target: number) => {
    try {
      return process.kill(target, signal);
    } catch {
      return false;
    }
  };
  let alive = (await pidtree(pid, { root: true }).catch(() => [pid])).filter(send("SIGTERM"));
  for (const deadline = Date.now() + GRACE; alive.length > 0 && Date.now() < deadline; alive = alive.filter(send(0))) {
    await sleep(20);
  }
  alive.forEach(send("SIGKILL"));
}

import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { SeenError } from "@seen/core";
import { messageOf } from "@seen/core/app";
import spawn from "cross-spawn";
import { CALL_VARIABLE, terminate } from "./process-tree.ts";
import { cannotStart } from "./startable.ts";

const SIGNAL_LAG = 50;
const MAX_TIMER = 2 ** 31 - 1;

/** The user's command. Items reach it only as data: on standard input and in the environment. */
export class Program {
  /** Aborting it ends the whole run. */
  readonly stop = new AbortController();
  startError: SeenError | undefined;
  readonly #argv: readonly string[];
  readonly #timeout: number | undefined;
  /** A copy, since reading `process.env` is slow. */
  readonly #env = { ...process.env };
  #calls = 0;

  constructor(argv: readonly string[], timeout: number | undefined) {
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
    const call = `${process.pid}-${++this.#calls}`;
    const env: NodeJS.ProcessEnv = { ...this.#env, [CALL_VARIABLE]: call };
    for (const [variable, value = ""] of Object.entries(variables)) {
      env[variable] = String(value).replaceAll("\0", "");
    }
    // Not Node's own spawn, which refuses the .cmd and .bat files of Windows, such as npx.
    const child = spawn(name, args, { env, stdio: ["pipe", "inherit", "inherit"] });
    // A command need not read its input.
    child.stdin?.on("error", () => {}).end(`${lines.join("\n")}\n`);

    let stopped: { reason: unknown; gone: Promise<void> } | undefined;
    const halt = (reason: unknown): void => {
      if (child.pid !== undefined) stopped ??= { reason, gone: terminate(child.pid, call) };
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
      // Ctrl-C reaches the command and us at once, and its exit can be noticed before our own signal.
      if (killedBy || code > 128) await sleep(SIGNAL_LAG);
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

import { once } from "node:events";
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { SeenError } from "@seen/core";
import { type Held, messageOf } from "@seen/core/app";
import spawn from "cross-spawn";
import { usageError } from "../command.ts";
import { CALL_VARIABLE, terminate } from "./process-tree.ts";
import { cannotStart, checkStartable } from "./startable.ts";

const SIGNAL_LAG = 50;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

type Variables = Record<string, string | number | undefined>;

export function variablesOf({ listing: { identity }, status, attempt, idempotencyKey }: Held<unknown>): Variables {
  return {
    SEEN_KEY: identity.key,
    SEEN_URL: identity.url,
    SEEN_TITLE: identity.title,
    SEEN_STATUS: status,
    SEEN_ATTEMPT: attempt,
    SEEN_IDEMPOTENCY_KEY: idempotencyKey,
  };
}

/** The user's command. Items reach it only as data: on standard input and in the environment. */
export class Program {
  startError: SeenError | undefined;
  /** The exit status for the signal that stopped us, if one has. */
  signalStatus: number | undefined;
  readonly #stop = new AbortController();
  readonly #argv: readonly string[];
  /** A copy, since reading `process.env` is slow. */
  readonly #env = { ...process.env };
  #calls = 0;

  /** A command that cannot be started is one error, before any item is claimed. */
  static async find(argv: readonly string[], example: string): Promise<Program> {
    if (argv[0] === undefined) throw usageError(`Put the command after --, as in \`${example}\`.`);
    await checkStartable(argv[0]);
    return new Program(argv);
  }

  private constructor(argv: readonly string[]) {
    this.#argv = argv;
  }

  /** From now on a signal, or a failure to start, aborts this in place of ending the process. */
  untilSignalled(): AbortSignal {
    for (const name of SIGNALS) {
      process.on(name, () => {
        this.signalStatus = 128 + constants.signals[name];
        this.#stop.abort(new Error(`stopped by ${name}`));
      });
    }
    return this.#stop.signal;
  }

  /** Rejects unless the command exits with 0 of its own accord. Without `lines`, it gets our standard input. */
  async call(lines: readonly string[] | undefined, variables: Variables, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const [name = "", ...args] = this.#argv;
    const call = `${process.pid}-${++this.#calls}`;
    const env: NodeJS.ProcessEnv = { ...this.#env, [CALL_VARIABLE]: call };
    for (const [variable, value = ""] of Object.entries(variables)) {
      env[variable] = String(value).replaceAll("\0", "");
    }
    // Not Node's own spawn, which refuses the .cmd and .bat files of Windows, such as npx.
    const child = spawn(name, args, { env, stdio: [lines ? "pipe" : "inherit", "inherit", "inherit"] });
    // A command need not read its input.
    child.stdin?.on("error", () => {}).end(`${lines?.join("\n")}\n`);

    let stopped: { reason: unknown; gone: Promise<void> } | undefined;
    const onAbort = (): void => {
      if (child.pid !== undefined) stopped ??= { reason: signal.reason, gone: terminate(child.pid, call) };
    };
    signal.addEventListener("abort", onAbort);
    try {
      const [code, killedBy] = await once(child, "exit").catch((error) => {
        this.startError ??= cannotStart(name, messageOf(error));
        this.#stop.abort(error);
        throw error;
      });
      // Ctrl-C reaches the command and us at once, and its exit can be noticed before our own signal.
      if (killedBy || code > 128) await sleep(SIGNAL_LAG);
      // A command that is told to stop may exit with 0 and its work undone.
      if (stopped) throw await stopped.gone.then(() => stopped?.reason);
      if (code !== 0) throw new Error(killedBy ? `killed by ${killedBy}` : `exit status ${code}`);
    } finally {
      signal.removeEventListener("abort", onAbort);
      child.stdin?.destroy();
    }
  }
}

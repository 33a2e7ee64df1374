import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { SeenError } from "@seen/core";
import { type Held, messageOf } from "@seen/core/app";
import spawn from "cross-spawn";
import { usageError } from "../command.ts";
import { CALL_VARIABLE, terminate } from "./process-tree.ts";
import { replyOf } from "./reply.ts";
import { ResultFiles } from "./result-files.ts";
import { cannotStart, checkStartable } from "./startable.ts";
import { SIGNAL_LAG, Stop } from "./stop.ts";

type Exit = [code: number | null, killedBy: string | null];
export type Variables = Record<string, string | number | undefined>;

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
  readonly stop = new Stop();
  readonly #results = new ResultFiles();
  readonly #argv: readonly string[];
  /** A copy, since reading `process.env` is slow. What an outer `seen` has set is not about our items. */
  readonly #env = { ...process.env, SEEN_TO: "", SEEN_LAST: "" };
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

  get hasRun(): boolean {
    return this.#calls > 0;
  }

  /** Gives its result, if it exits with 0 of its own accord. Without `lines`, it gets our standard input. */
  async call(
    lines: readonly string[] | undefined,
    variables: Variables,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    signal.throwIfAborted();
    const [name = "", ...args] = this.#argv;
    const call = `${process.pid}-${++this.#calls}`;
    const resultFile = this.#results.pathFor(call);
    const env: NodeJS.ProcessEnv = { ...this.#env, [CALL_VARIABLE]: call, SEEN_RESULT: resultFile };
    for (const [variable, value = ""] of Object.entries(variables)) {
      env[variable] = String(value).replaceAll("\0", "");
    }
    // Not Node's own spawn, which refuses the .cmd and .bat files of Windows, such as npx.
    const child = this.stop.watch(() =>
      spawn(name, args, { env, stdio: [lines ? "pipe" : "inherit", "inherit", "inherit"] }),
    );
    // A command need not read its input.
    child.stdin?.on("error", () => {}).end(`${lines?.join("\n")}\n`);

    const { pid } = child;
    if (pid === undefined) {
      const [error] = await once(child, "error");
      this.startError ??= cannotStart(name, messageOf(error));
      this.stop.startNoMore(error);
      throw error;
    }
    try {
      const [code, killedBy] = await this.#endOf(child, pid, call, signal);
      return replyOf(code, killedBy, this.#results.take(resultFile));
    } finally {
      child.stdin?.destroy();
    }
  }

  /** Throws if the command was told to stop, since it may then exit with 0 and its work undone. */
  async #endOf(child: ChildProcess, pid: number, call: string, signal: AbortSignal): Promise<Exit> {
    let terminated: Promise<void> | undefined;
    const onAbort = (): void => {
      terminated = terminate([pid], call);
    };
    signal.addEventListener("abort", onAbort);
    const [code, killedBy] = (await once(child, "exit").finally(() =>
      signal.removeEventListener("abort", onAbort),
    )) as Exit;
    // Ctrl-C reaches the command and us at once, and its exit can be noticed before our own signal.
    if (code === null || code > 128) await sleep(SIGNAL_LAG);
    this.stop.ended(pid);
    if (terminated) {
      await terminated;
      throw signal.reason;
    }
    if (await this.stop.hasReached(pid)) {
      // What a shell has put in the background ignores Ctrl-C.
      await terminate([], call);
      throw this.stop.signal.reason;
    }
    return [code, killedBy];
  }
}

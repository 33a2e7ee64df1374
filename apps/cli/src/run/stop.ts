import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { counted, say } from "../terminal/output.ts";
import { ignores } from "./process-tree.ts";
import { Witness } from "./witness.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** How much later than a process's end we may hear of the signal that ended it, or the other way round. */
export const SIGNAL_LAG = 50;

/** The first signal stops the starts, and lets the running commands finish. The second terminates them. */
export class Stop {
  /** The exit status for the first signal, if one has come. */
  status: number | undefined;
  readonly #starts = new AbortController();
  readonly #commands = new AbortController();
  readonly #running = new Set<number>();
  /** Those that would have felt the first signal, had it been sent to them too. */
  #exposed = new Set<number>();
  #witness: Witness | undefined;
  /** Whether the first signal was for us alone. */
  #wasOurs: Promise<boolean | undefined> | undefined;

  /** From now on a signal aborts these in place of ending the process. */
  listen(): { signal: AbortSignal; interrupt: AbortSignal } {
    for (const name of SIGNALS) process.on(name, () => this.#heed(name));
    return { signal: this.#starts.signal, interrupt: this.#commands.signal };
  }

  get signal(): AbortSignal {
    return this.#starts.signal;
  }

  startNoMore(reason: unknown): void {
    this.#starts.abort(reason);
  }

  /** Starts a command, which counts as running until `ended`. */
  watch<Child extends { readonly pid?: number | undefined }>(start: () => Child): Child {
    this.#witness ??= new Witness();
    const child = start();
    if (child.pid !== undefined) this.#running.add(child.pid);
    return child;
  }

  ended(pid: number): void {
    this.#running.delete(pid);
  }

  /** Ctrl-C and some service managers signal every process of a job, and not only us. */
  async hasReached(pid: number): Promise<boolean> {
    if (!this.#exposed.has(pid)) return false;
    this.#wasOurs ??= sleep(SIGNAL_LAG).then(() => this.#witness?.isAlive());
    return !(await this.#wasOurs);
  }

  #heed(name: (typeof SIGNALS)[number]): void {
    const reason = new Error(`stopped by ${name}`);
    if (this.status !== undefined) {
      this.#commands.abort(reason);
      return;
    }
    const number = constants.signals[name];
    this.status = 128 + number;
    this.#exposed = new Set([...this.#running].filter((pid) => !ignores(pid, number)));
    this.#starts.abort(reason);
    if (this.#running.size > 0)
      say(`stopping: waiting for ${counted(this.#running.size, "command")} to finish. A second signal stops at once.`);
  }
}

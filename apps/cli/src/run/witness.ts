import { spawn } from "node:child_process";
import type { Socket } from "node:net";

/**
 * A signal does not say who else got it. An idle process beside the commands does, by dying. It ends with us.
 * Where there is none, as on Windows, it counts as dead.
 */
export class Witness {
  readonly #cat = process.platform === "win32" ? undefined : spawn("cat", { stdio: ["pipe", "pipe", "ignore"] });

  constructor() {
    this.#cat?.on("error", () => {}).unref();
    this.#cat?.stdin?.on("error", () => {});
    this.#output?.unref();
  }

  get #output(): Socket | undefined {
    return this.#cat?.pid === undefined ? undefined : (this.#cat.stdout as Socket);
  }

  /** It is asked, since on a busy machine its death may take a while. */
  async isAlive(): Promise<boolean> {
    const output = this.#output;
    if (!output || output.destroyed) return false;
    output.ref();
    this.#cat?.stdin?.write("\n");
    const isAlive = await new Promise<boolean>((resolve) => {
      output.once("data", () => resolve(true)).once("close", () => resolve(false));
    });
    output.unref();
    return isAlive;
  }
}

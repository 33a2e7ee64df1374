import { LONGEST_TIMER } from "./renewal.ts";

/** The time that a handler has left. It stands still while a busy destination is waited for. */
export class Deadline {
  readonly #expire: () => void;
  #left: number;
  #startedAt = 0;
  #holds = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(length: number, expire: () => void) {
    this.#left = length;
    this.#expire = expire;
    this.#start();
  }

  async excluding<Result>(waiting: Promise<Result>): Promise<Result> {
    if (this.#holds++ === 0) {
      clearTimeout(this.#timer);
      this.#left -= performance.now() - this.#startedAt;
    }
    try {
      return await waiting;
    } finally {
      if (--this.#holds === 0) this.#start();
    }
  }

  cancel(): void {
    // A hold that never ends.
    this.#holds++;
    clearTimeout(this.#timer);
  }

  #start(): void {
    this.#startedAt = performance.now();
    this.#timer = setTimeout(this.#expire, Math.min(Math.max(this.#left, 0), LONGEST_TIMER));
  }
}

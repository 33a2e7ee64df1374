import { setTimeout as sleep } from "node:timers/promises";

const LONGEST_WAIT = 30_000;
const MAX_WAITS = 3;

/** A destination's name, or undefined for a handler's only receiver. */
type Receiver = string | undefined;

interface Pause {
  readonly until: number;
  /** In a row. */
  readonly count: number;
  /** It is not waited out, so this call sends nothing more there. */
  readonly isClosed: boolean;
}

/** Which receivers have told one call that they are busy. */
export class Pauses {
  readonly #pauses = new Map<Receiver, Pause>();
  readonly #stop: AbortSignal | undefined;

  constructor(stop?: AbortSignal) {
    this.#stop = stop;
  }

  begin(receiver: Receiver, wait: number): void {
    const before = this.#pauses.get(receiver);
    const now = performance.now();
    // Handlers that run at once all hear of the same pause.
    const count = (before?.count ?? 0) + (before && before.until > now ? 0 : 1);
    const isClosed = before?.isClosed || wait > LONGEST_WAIT || count > MAX_WAITS;
    this.#pauses.set(receiver, { until: Math.max(now + wait, before?.until ?? 0), count, isClosed });
  }

  close(receiver: Receiver): void {
    this.#pauses.set(receiver, { until: 0, count: 0, isClosed: true });
  }

  /** It has answered something else. */
  end(receiver: Receiver): void {
    if (this.#pauses.has(receiver) && !this.holds(receiver)) this.#pauses.delete(receiver);
  }

  /** In milliseconds. */
  left(receiver: Receiver): number {
    const pause = this.#pauses.get(receiver);
    return pause ? Math.max(Math.ceil(pause.until - performance.now()), 0) : 0;
  }

  isClosed(receiver: Receiver): boolean {
    return this.#pauses.get(receiver)?.isClosed === true;
  }

  holds(receiver: Receiver): boolean {
    return this.isClosed(receiver) || this.left(receiver) > 0;
  }

  /** Gives whether the receiver may be tried again now. */
  async waitOut(receiver: Receiver, work: AbortSignal): Promise<boolean> {
    const signal = this.#stop ? AbortSignal.any([this.#stop, work]) : work;
    const mayGoOn = (): boolean => !signal.aborted && !this.isClosed(receiver);
    while (mayGoOn() && this.left(receiver) > 0)
      await sleep(this.left(receiver), undefined, { signal }).catch(() => {});
    return mayGoOn();
  }
}

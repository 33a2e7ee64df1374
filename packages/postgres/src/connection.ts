import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Pool, PoolClient } from "pg";
import { failureOf, mayPass } from "./failures.ts";

/** How long a call may go without a reply. A server that restarts or wakes within it is waited for. */
export const DEADLINE = 8000;
const RETRY_PAUSE = 100;
const WATCH_PERIOD = 500;

/** Runs a statement, and gives its first column. All are text, which no type parser of the pool's changes. */
export type Run = (text: string, values?: unknown[]) => Promise<(string | undefined)[]>;

export interface Terms {
  readonly writes?: boolean;
  /** Milliseconds on top of the deadline, for work that is known to be long. */
  readonly extraTime?: number;
}

const ignore = (): void => {};

export async function inTransaction<Result>(run: Run, work: () => Promise<Result>): Promise<Result> {
  await run("begin isolation level read committed");
  const result = await work();
  await run("commit");
  return result;
}

/** Rejects at the deadline, unless a long reply is still arriving. */
function inTime<Result>(work: Promise<Result>, deadline: number, client?: PoolClient): Promise<Result> {
  const received = (): number | undefined => (client?.connection?.stream as Socket | undefined)?.bytesRead;
  let timer: NodeJS.Timeout;
  return new Promise<Result>((resolve, reject) => {
    let before = received();
    const check = (): void => {
      if (received() === before && performance.now() > deadline) reject(new Error("no reply in time"));
      before = received();
    };
    // After the sockets' turn, since this process may have been too busy to read a reply that has come.
    timer = setInterval(() => setImmediate(check), WATCH_PERIOD);
    work.then(resolve, reject);
  }).finally(() => clearInterval(timer));
}

/** Lends a pool's connections. It leaves nothing on one, so a pooler may change the server behind it at any time. */
export class Connection {
  readonly name: string;
  readonly #pool: () => Pool;

  constructor(name: string, pool: () => Pool) {
    this.name = name;
    this.#pool = pool;
  }

  /** `work` is run again after a break, so it must be safe to repeat. */
  async use<Result>(work: (run: Run) => Promise<Result>, terms: Terms = {}): Promise<Result> {
    const deadline = performance.now() + DEADLINE;
    let isInDoubt = false;
    for (;;) {
      let client: PoolClient | undefined;
      try {
        client = await this.#borrow(deadline);
        const result = await inTime(work(runOn(client)), deadline + (terms.extraTime ?? 0), client);
        client.off("error", ignore).release();
        return result;
      } catch (error) {
        // It may be in a transaction or in the middle of a reply, so it is not used again.
        client?.release(true);
        if (!mayPass(error) || performance.now() + RETRY_PAUSE > deadline)
          throw failureOf(this.name, error, terms.writes === true && !isInDoubt);
        isInDoubt ||= client !== undefined;
        await sleep(RETRY_PAUSE);
      }
    }
  }

  async #borrow(deadline: number): Promise<PoolClient> {
    const connecting = this.#pool().connect();
    try {
      // A break fails the statement too. Without a listener, it would also end the process.
      return (await inTime(connecting, deadline)).on("error", ignore);
    } catch (error) {
      connecting.then((late) => late.release(), ignore);
      throw error;
    }
  }
}

function runOn(client: PoolClient): Run {
  return async (text, values) => {
    const { rows = [] } = await client.query<[string | null]>({ text, values, rowMode: "array" });
    return rows.map(([value]) => value ?? undefined);
  };
}

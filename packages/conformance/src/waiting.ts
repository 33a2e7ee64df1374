import { setTimeout as sleep } from "node:timers/promises";

/** Only a broken backend waits this long. */
const PATIENCE = 60_000;

/** Asks until there is an answer. A store may time leases by its own clock, which a check cannot move. */
export async function eventually<T>(what: string, ask: () => Promise<T | false | undefined>): Promise<T> {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(5)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`Gave up waiting until ${what}.`);
}

export async function collect<T>(pages: AsyncIterable<readonly T[]>): Promise<T[]> {
  const all: T[] = [];
  for await (const page of pages) all.push(...page);
  return all;
}

import { deepStrictEqual } from "node:assert";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const quick = process.argv.includes("--quick");

/** A quick run uses stores a tenth of the size. */
export const sized = (count: number): number => (quick ? Math.max(count / 10, Math.min(count, 1000)) : count);

const root = mkdtempSync(join(tmpdir(), "seen-bench-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));
export const scratch = (): string => mkdtempSync(join(root, "case-"));

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] as number;
}

export async function milliseconds(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export interface Race<Input> {
  readonly rounds: number;
  /** Made anew for each runner, outside the timing. */
  readonly input: (round: number) => Input;
  readonly runners: Readonly<Record<string, (input: Input) => unknown>>;
}

/**
 * Each runner's median time in milliseconds. They take turns in every round, after a fifth as many rounds to warm
 * up, and all that return a result must return the same one.
 */
export async function race<Input>({ rounds, input, runners }: Race<Input>): Promise<Record<string, number>> {
  const counted = quick ? Math.ceil(rounds / 3) : rounds;
  const warmUp = Math.ceil(counted / 5);
  const times = new Map(Object.keys(runners).map((name) => [name, [] as number[]]));
  for (let round = 0; round < warmUp + counted; round++) {
    let agreed: unknown;
    for (const [name, run] of Object.entries(runners)) {
      const given = input(round);
      let result: unknown;
      const time = await milliseconds(async () => {
        result = await run(given);
      });
      if (round >= warmUp) times.get(name)?.push(time);
      agreed ??= result;
      if (result !== undefined) deepStrictEqual(result, agreed, `${name} disagrees with the others`);
    }
  }
  return Object.fromEntries(Array.from(times, ([name, all]) => [name, median(all)]));
}

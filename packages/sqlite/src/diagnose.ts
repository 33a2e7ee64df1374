import type { Finding } from "@seen/core/backend";
import type { Database } from "./database.ts";

/** A pause this long, in milliseconds, ends a round. */
const ROUND_GAP = 30_000;

/** Checks the whole file, once for a round in which each consumer asks in turn. */
export function diagnoser(database: Database): (consumer: string) => Promise<Finding[]> {
  let round: { verdict: Promise<unknown>; asked: Set<string>; lastAt: number } | undefined;
  return async (consumer) => {
    if (!round || round.asked.has(consumer) || Date.now() - round.lastAt > ROUND_GAP) {
      const verdict = database.read("ok", ({ sql }) => sql("PRAGMA quick_check(1)").pluck().get());
      round = { verdict, asked: new Set(), lastAt: Date.now() };
    }
    round.asked.add(consumer);
    const verdict = await round.verdict;
    round.lastAt = Date.now();
    const message = `${database.path} is damaged: ${verdict}`;
    return verdict === "ok" ? [] : [{ code: "store_damaged", message, fix: "Restore a backup." }];
  };
}

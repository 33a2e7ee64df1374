import { chunksOf } from "../collections.ts";
import { SeenError } from "../errors.ts";

interface Waiting<Call, Result> {
  readonly call: Call;
  readonly resolve: (result: Result) => void;
  readonly reject: (error: unknown) => void;
}

/**
 * Lets the calls that are made at one moment share a trip to the store. No timer is involved: a group is whatever
 * has arrived by the next microtask. `serve` gives each call's result, in order.
 */
export function together<Call, Result>(
  serve: (calls: readonly Call[]) => Promise<readonly Result[]>,
  weightOf: (call: Call) => number,
  capacity: () => number,
): (call: Call) => Promise<Result> {
  let waiting: Waiting<Call, Result>[] = [];

  const serveGroup = (group: readonly Waiting<Call, Result>[]): Promise<void> =>
    serve(group.map(({ call }) => call)).then(
      (results) => {
        for (const [at, { resolve }] of group.entries()) resolve(results[at] as Result);
      },
      (error) => {
        // An outage is everyone's, and trying each alone would only multiply the wait. Anything else may be one call's.
        const isOutage = error instanceof SeenError && error.code === "store_unavailable";
        for (const one of group) {
          if (isOutage || group.length === 1) one.reject(error);
          else void serveGroup([one]);
        }
      },
    );

  const flush = (): void => {
    const all = waiting;
    waiting = [];
    for (const group of chunksOf(all, all.length, ({ call }) => weightOf(call), capacity())) void serveGroup(group);
  };

  return (call) =>
    new Promise((resolve, reject) => {
      if (waiting.push({ call, resolve, reject }) === 1) void Promise.resolve().then(flush);
    });
}

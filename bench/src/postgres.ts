import { EventEmitter } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import KeyvPostgres from "@keyv/postgres";
import { createTracker } from "@seen/core";
import { postgres } from "@seen/postgres";
import { Logger, makeWorkerUtils, run, type WorkerEvents } from "graphile-worker";
import { Keyv } from "keyv";
import PgBoss from "pg-boss";
import { startPostgres } from "../../test/support/postgres-server.mjs";
import { assembled, fill, keyOf, type Stored, seenOn } from "./contenders.ts";
import { asParsed, type Post, poll, posts } from "./items.ts";
import { race, sized } from "./measure.ts";
import type { Result } from "./result.ts";

const AT_ONCE = 64;
const BATCH = 1000;

interface Queue {
  /** Gives how many items were acted on, once that is stored. */
  deliver(items: Post[]): Promise<number>;
  stop(): Promise<void>;
}

/** By hand, since its own workers pause for half a second between batches. */
async function pgBoss(url: string): Promise<Queue> {
  const boss = await new PgBoss({ connectionString: url, supervise: false, schedule: false }).start();
  await boss.createQueue("bench");
  return {
    async deliver(items) {
      // Completed jobs are kept, since their ids are what stops a repeat.
      await boss.insert(items.map((data) => ({ name: "bench", id: keyOf(data).slice(0, 32), data })));
      let done = 0;
      while (done < items.length) {
        const ids = (await boss.fetch("bench", { batchSize: AT_ONCE })).map(({ id }) => id);
        await boss.complete("bench", ids);
        done += ids.length;
      }
      return done;
    },
    stop: () => boss.stop({ graceful: false }),
  };
}

/** With its local queue and batched completions. It deletes a finished job, and so would not stop a repeat. */
async function graphileWorker(url: string): Promise<Queue> {
  const events: WorkerEvents = new EventEmitter();
  const options = { connectionString: url, logger: new Logger(() => () => {}) };
  const worker = { concurrentJobs: AT_ONCE, localQueue: { size: 500 }, completeJobBatchDelay: 0, failJobBatchDelay: 0 };
  const taskList = { bench: async () => {} };
  const runner = await run({ ...options, events, taskList, noHandleSignals: true, preset: { worker } });
  const utils = await makeWorkerUtils(options);
  const anyLeft = "select from graphile_worker._private_jobs limit 1";
  return {
    async deliver(items) {
      let done = 0;
      const drained = new Promise((resolve) =>
        events.removeAllListeners("job:complete").on("job:complete", () => ++done === items.length && resolve(done)),
      );
      await utils.addJobs(items.map((payload) => ({ identifier: "bench", payload, jobKey: keyOf(payload) })));
      await drained;
      while ((await utils.withPgClient((client) => client.query(anyLeft))).rowCount) await nextTurn();
      return done;
    },
    stop: async () => void (await Promise.all([runner.stop(), utils.release()])),
  };
}

async function* withRecords(stored: number): AsyncGenerator<Result> {
  const server = await startPostgres();
  const { url } = server;
  const size = `Postgres, ${stored.toLocaleString("en")} records`;
  const ours = seenOn(postgres({ url }));
  const keyv = assembled(new Keyv<Stored>({ store: new KeyvPostgres({ uri: url }) }));
  await fill([ours, keyv], stored);
  server.sql("vacuum analyze");
  server.sql("checkpoint");
  const bytesOf = (table: string): number => Number(server.sql(`select pg_total_relation_size('${table}')`)) / stored;
  yield {
    work: `A record, ${size}`,
    against: "Keyv",
    unit: "B",
    ours: bytesOf("seen.entries"),
    theirs: bytesOf("keyv"),
  };

  const { seen = 0, Keyv: theirs = 0 } = await race({
    rounds: 31,
    input: (round) => asParsed(poll(round, BATCH, stored)),
    runners: { seen: ours.filter, Keyv: keyv.filter },
  });
  yield { work: `Filter 1,000, ${size}`, against: "Keyv", unit: "µs", ours: seen, theirs, target: 3 };

  const tracker = createTracker({ backend: postgres({ url }), onWarning: () => {} });
  const [boss, graphile] = [await pgBoss(url), await graphileWorker(url)];
  const { process = 0, ...peers } = await race({
    rounds: 21,
    input: (round) => asParsed(posts(stored + round * BATCH, BATCH)),
    runners: {
      process: async (items) =>
        (await tracker.process("bench", items, async () => {}, { concurrency: AT_ONCE })).done.length,
      "pg-boss": boss.deliver,
      "graphile-worker": graphile.deliver,
    },
  });
  for (const [against, theirs] of Object.entries(peers))
    yield { work: `\`process\`, 64 at once, ${size}`, against, unit: "µs", ours: process, theirs, target: 2 };
  await Promise.all([ours.close(), keyv.close(), tracker.close(), boss.stop(), graphile.stop()]);
  await server.stop();
}

export const postgresSmall = (): AsyncGenerator<Result> => withRecords(10_000);
export const postgresLarge = (): AsyncGenerator<Result> => withRecords(sized(1_000_000));

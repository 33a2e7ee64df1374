import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { startRedis } from "../../test/support/redis-server.ts";
import { milliseconds, sized } from "./measure.ts";
import { figure, type Table } from "./report.ts";

export interface Job {
  readonly url: string;
  readonly from: number;
  readonly count: number;
}

/** `process` on one Redis from several processes, each with a list of its own or all with the same. */
export async function fleet(): Promise<Table> {
  const total = sized(200_000);
  const rows = [
    ["Workers", "Items a second, own lists", "Redis CPU an item", "Items a second, one list", "Redis CPU an item"],
  ];
  for (const size of [1, 2, 4, 8]) {
    const row = [String(size)];
    for (const own of [true, false]) {
      const server = await startRedis();
      const cpu = (): number =>
        [...server.cli("info", "cpu").matchAll(/^used_cpu_(?:sys|user):([\d.]+)/gm)].reduce(
          (sum, [, time]) => sum + Number(time),
          0,
        );
      const workers = Array.from({ length: size }, (_, at) => {
        const job: Job = { url: server.url, from: own ? (at * total) / size : 0, count: own ? total / size : total };
        return fork(join(import.meta.dirname, "fleet-worker.ts"), [JSON.stringify(job)]);
      });
      await Promise.all(workers.map((worker) => once(worker, "message")));
      const before = cpu();
      let done = 0;
      const time = await milliseconds(async () => {
        const replies = workers.map((worker) => worker.send("go") && once(worker, "message"));
        for (const reply of await Promise.all(replies)) done += reply ? reply[0] : 0;
      });
      if (done !== total) throw new Error(`${size} workers acted ${done} times on ${total} items`);
      row.push(figure((total / time) * 1000), `${figure(((cpu() - before) * 1e6) / total)} µs`);
      await server.stop();
    }
    rows.push(row);
  }
  return rows;
}

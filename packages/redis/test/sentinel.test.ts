import { expect, test } from "vitest";
import { freePort } from "../../../test/support/redis-server.ts";
import { failure, keys, newAmong, track } from "../../../test/support/trackers.ts";
import { redis } from "../src/index.ts";
import { clientOf, open, server, until } from "./servers.ts";

/** A master, its replica and a sentinel, all with passwords, and a tracker by URL and one by client. */
async function deployment() {
  const config = ["requirepass data", "masterauth data", "repl-diskless-sync-delay 0"];
  const master = await server(config, { password: "data" });
  const replica = await server([...config, `replicaof 127.0.0.1 ${master.port}`], { password: "data" });
  await until(async () => (await replica.call("INFO")).includes("master_link_status:up"));
  const watch = [`monitor main 127.0.0.1 ${master.port} 1`, "auth-pass main data", "down-after-milliseconds main 2000"];
  const rules = [...watch, "failover-timeout main 5000"].map((rule) => `sentinel ${rule}`);
  const sentinel = await server(["requirepass watch", ...rules], { args: ["--sentinel"], password: "watch" });
  await until(async () => (await sentinel.call("SENTINEL", "REPLICAS", "main").catch(() => [])).flat().includes("ok"));

  const hosts = `127.0.0.1:${await freePort()},127.0.0.1:${sentinel.port}`;
  const sentinels = [{ host: "127.0.0.1", port: sentinel.port }];
  const trackers = [
    open(`redis+sentinel://:data@${hosts}/main?sentinelPassword=watch`),
    track(redis({ client: clientOf({ sentinels, name: "main", password: "data", sentinelPassword: "watch" }) })),
  ];
  const failedOver = async () =>
    (await sentinel.call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", "main"))[1] === `${replica.port}`;
  return { master, replica, sentinel, trackers, failedOver };
}

test.concurrent("when the master dies, trackers by URL and by client carry on with its records and claims", async () => {
  const { master, replica, trackers, failedOver } = await deployment();
  await trackers[0].markSurfaced("job", keys(100));
  const claim = await trackers[1].claim("job", ["held"], { lease: "5m" });
  // Replication is asynchronous, and only what has reached the replica is promised.
  await until(async () => (await replica.call("EXISTS", "seen:{job}:pending")) === 1);
  await master.kill();
  const during = trackers.map((seen) => seen.isNew("job", "item-0").catch(({ code }) => code));
  for (const answer of await Promise.all(during)) expect([false, "store_unavailable"]).toContain(answer);
  await until(failedOver);

  for (const [at, seen] of trackers.entries()) {
    const result = await seen.process("job", [...keys(100), "held", `after-${at}`], () => {});
    expect(result).toMatchObject({ done: [`after-${at}`], busy: ["held"], already_seen: keys(100) });
  }
  await claim.commit();
  expect(await newAmong(trackers[0], ["held", "after-0", "after-1"])).toEqual([]);
});

test.concurrent("after a planned failover, a tracker by URL leaves the old master although it is still up", async () => {
  const { replica, sentinel, trackers, failedOver } = await deployment();
  await trackers[0].markSurfaced("job", "before");
  await until(async () => (await replica.call("HLEN", "seen:{job}:records")) === 1);
  await until(() => sentinel.call("SENTINEL", "FAILOVER", "main").catch(() => false));
  await until(failedOver);
  await until(async () => {
    await trackers[0].markSurfaced("job", `after-${performance.now()}`);
    return (await replica.call("HLEN", "seen:{job}:records")) > 1;
  });
  expect(await trackers[0].isNew("job", "before")).toBe(false);
});

test.concurrent("sentinels that do not know the master are an error", async () => {
  const { port } = await server([], { args: ["--sentinel"] });
  await failure(open(`redis+sentinel://127.0.0.1:${port}/main`).isNew("job", "a"), "store_unavailable");
});

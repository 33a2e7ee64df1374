import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inspect, promisify } from "node:util";
import { memory } from "@seen/core";
import { Cluster as Cluster5, Redis as Redis5 } from "ioredis5";
import { describe, expect, test, vi } from "vitest";
import { atEnd, failure, track } from "../../../test/support/trackers.ts";
import { redis } from "../src/index.ts";
import { clientOf, exercise, oneNodeCluster, open, refusingProxyTo, server } from "./servers.ts";

vi.setConfig({ maxConcurrency: 20 });

const PASSWORD = "hunter2/@:+";
const urlOf = ({ port }, user = "", password = PASSWORD) =>
  `redis://${user}:${encodeURIComponent(password)}@127.0.0.1:${port}`;
const protectedServer = (config = []) => server([`requirepass ${PASSWORD}`, ...config], { password: PASSWORD });
const expectNoPassword = (value) => expect(inspect(value, { depth: 20, showHidden: true })).not.toContain("hunter2");

describe.concurrent("a password", () => {
  test("is in no name, warning, finding or stored state", async () => {
    const db = await protectedServer(["appendonly no"]);
    const backend = redis({ url: urlOf(db) });
    const seen = track(backend);
    await exercise(seen);
    expectNoPassword([backend, seen, await seen.diagnose("job"), await seen.stats("job")]);

    // A migration writes each end's address into the other.
    const elsewhere = memory();
    await seen.migrate("job", elsewhere);
    await seen.migrate("job", backend);
    expectNoPassword(await failure(track(elsewhere).isNew("job", "a"), "store_moved"));
    await db.call("CONFIG", "SET", "rdbcompression", "no");
    await db.call("SAVE");
    expectNoPassword(readFileSync(join(db.dir, "dump.rdb"), "latin1").match(/hunter2/));
  });

  test("that is wrong or missing is an error that does not show it", async () => {
    const db = await protectedServer();
    const client = clientOf({ host: "127.0.0.1", port: db.port, password: "hunter2-wrong" });
    for (const options of [
      { url: urlOf(db, "", "hunter2-wrong") },
      { url: urlOf(db, "nobody") },
      { url: db.url },
      { client },
    ]) {
      const error = await failure(track(redis(options)).isNew("job", "a"), "store_unavailable");
      expect(error.message).toMatch(/WRONGPASS|NOAUTH/);
      expectNoPassword(error);
    }
  });

  test("is not shown when the server quotes it back", async () => {
    const db = await server(['rename-command AUTH ""']);
    expectNoPassword(await failure(open(urlOf(db)).isNew("job", "a"), "store_unavailable"));
  });

  test("works on a cluster, and a wrong one is named as the fault", async () => {
    const db = await oneNodeCluster([`requirepass ${PASSWORD}`], PASSWORD);
    const onCluster = (password) => open(urlOf(db, "", password).replace("redis", "redis+cluster"));
    await exercise(onCluster(PASSWORD));
    const error = await failure(onCluster("hunter2-wrong").isNew("job", "a"), "store_unavailable");
    expect(error.message).toContain("WRONGPASS");
    expectNoPassword(error);
  });
});

describe.concurrent("an ACL user", () => {
  test("is told what rights it lacks, and those are enough", async () => {
    const db = await protectedServer([`user worker on >${PASSWORD} ~other:* +info`]);
    const { message } = await failure(open(urlOf(db, "worker")).isNew("job", "a"), "store_unavailable");
    await db.call(
      "ACL",
      "SETUSER",
      "worker",
      "resetkeys",
      "-@all",
      .../Grant the user (.*)\./.exec(message)[1].split(" "),
    );
    await exercise(open(`${urlOf(db, "worker")}/2`));
  });

  test.each(["~other:* +@all", "~seen:* +@all -cluster|slots", "~seen:* +@all -cluster|info", "~seen:* +@all -hset"])(
    "of a cluster with %s is told the rights in the README, and those are enough",
    async (rights) => {
      const db = await oneNodeCluster([`user worker on >${PASSWORD} ${rights}`]);
      const url = urlOf(db, "worker").replace("redis", "redis+cluster");
      const { message } = await failure(open(url).markSurfaced("job", "a"), "store_unavailable");
      const [, needed] = /Grant the user (.*)\./.exec(message);
      expect(readFileSync(join(import.meta.dirname, "../README.md"), "utf8")).toContain(`\`${needed}\``);
      await db.call("ACL", "SETUSER", "worker", "resetkeys", "-@all", ...needed.split(" "));
      await exercise(open(url));
    },
  );

  test("is in no name, location or message, as it may be a token", async () => {
    const db = await protectedServer();
    // Since Redis 7.2, the refusal names the user.
    const newer = await refusingProxyTo(await server(), "NOPERM User hunter2 has no permissions to run 'evalsha'");
    for (const url of [db.url, newer, `redis+cluster://127.0.0.1:${db.port}`]) {
      const backend = redis({ url: url.replace("//", "//hunter2@") });
      const error = await failure(track(backend).markSurfaced("job", "a"), "store_unavailable");
      expectNoPassword([error, backend.name, (await backend.open("job")).location]);
    }
  });

  test("that may not select a database does not write to database 0", async () => {
    const db = await protectedServer([`user worker on >${PASSWORD} ~* +@all -select`]);
    await failure(open(`${urlOf(db, "worker")}/2`).markSurfaced("job", "a"), "store_unavailable");
    expect(await db.call("DBSIZE")).toBe(0);
  });
});

test.concurrent("a database number is used, and one out of range writes nowhere", async () => {
  const db = await server();
  await open(`${db.url}/3`).markSurfaced("job", "a");
  for (const seen of [open(`${db.url}/99`), open(`${db.url}/99999999999`)]) {
    for (const item of ["a", "b"]) await failure(seen.markSurfaced("job", item), "store_unavailable");
  }
  expect((await db.call("INFO", "keyspace")).match(/^db\d+/gm)).toEqual(["db3"]);
});

test.concurrent.each([
  [{ keyPrefix: "app[1]:" }],
  [{ stringNumbers: true, protocol: 2 }],
  [{ replyMapping: "resp3" }],
  [{ enableAutoPipelining: true, lazyConnect: true, keyPrefix: "app:" }],
])("a caller's client with %j works, and is left open", async (options) => {
  const db = await server();
  const client = clientOf({ host: "127.0.0.1", port: db.port, ...options });
  const seen = track(redis({ client }));
  await exercise(seen);
  await seen.close();
  expect(await client.ping()).toBe("PONG");
  const prefix = `${options.keyPrefix ?? ""}seen:{job}:`;
  expect((await db.call("KEYS", "*")).filter((key) => !key.startsWith(prefix))).toEqual([]);
});

test.concurrent("a client and a cluster of ioredis 5 type-check and work, and other clients do not", async () => {
  const tsc = join(import.meta.dirname, "../../../node_modules/.bin/tsc");
  const flags = "--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --types node".split(" ");
  await promisify(execFile)(tsc, [...flags, join(import.meta.dirname, "client-types.ts")]);
  const [db, cluster] = await Promise.all([server(), oneNodeCluster([])]);
  for (const client of [new Redis5(db.url), new Cluster5([cluster.url])]) {
    atEnd(() => client.disconnect());
    await exercise(track(redis({ client })));
    for (const other of [client.pipeline(), { evalsha() {}, hmget() {} }, { evalSha() {} }, db.url]) {
      expect(() => redis({ client: other })).toThrow("not from ioredis");
    }
  }
});

test.concurrent("diagnose names the settings that lose history, on a server that refuses CONFIG too", async () => {
  const findingsOn = async (config) => open((await server(config)).url).diagnose("job");
  expect(await findingsOn(["maxmemory-policy allkeys-lru", 'rename-command CONFIG ""'])).toMatchObject([
    { code: "redis_persistence", fix: expect.stringContaining("console") },
    { code: "redis_eviction", fix: expect.stringContaining("console") },
  ]);
  expect(await findingsOn(["appendonly yes"])).toEqual([]);
});

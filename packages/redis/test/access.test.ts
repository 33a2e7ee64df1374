import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inspect, promisify } from "node:util";
import { memory } from "@seen/core";
import { describe, expect, test, vi } from "vitest";
import { freePort } from "../../../test/support/redis-server.ts";
import { failure, newAmong, track } from "../../../test/support/trackers.ts";
import { redis } from "../src/index.ts";
import { clientOf, open, server, until } from "./servers.ts";

vi.setConfig({ maxConcurrency: 20 });

const PASSWORD = "hunter2/@:+";
const urlOf = ({ port }, user = "", password = PASSWORD) =>
  `redis://${user}:${encodeURIComponent(password)}@127.0.0.1:${port}`;
const protectedServer = (config = []) => server([`requirepass ${PASSWORD}`, ...config], { password: PASSWORD });
const expectNoPassword = (value) => expect(inspect(value, { depth: 20, showHidden: true })).not.toContain("hunter2");

/** Uses every command that the backend sends. */
async function exercise(seen) {
  await seen.markSurfaced("job", ["a", "b"]);
  expect((await seen.process("job", ["b", "c"], () => {})).done).toEqual(["c"]);
  await seen.prune("job", { keep: 1 });
  await seen.forget("job", "a");
  expect(await newAmong(seen, ["a", "b", "c"])).toEqual(["a"]);
  expect(await seen.stats("job")).toMatchObject({ records: 1 });
  expect(await seen.consumers()).toEqual(["job"]);
  await seen.diagnose("job");
}

async function oneNodeCluster(config, password) {
  // A node that has met no other does not know its own address.
  const cluster = ["cluster-enabled yes", "cluster-announce-ip 127.0.0.1", `cluster-port ${await freePort()}`];
  const db = await server([...cluster, ...config], { password });
  await db.call("CLUSTER", "ADDSLOTSRANGE", 0, 16383);
  await until(async () => (await db.call("CLUSTER", "INFO")).includes("cluster_state:ok"));
  return db;
}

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

describe.concurrent("TLS", () => {
  async function tlsSetUp() {
    const { dir } = await server();
    const [key, cert] = [join(dir, "key.pem"), join(dir, "cert.pem")];
    const request =
      "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost -addext subjectAltName=DNS:localhost";
    await promisify(execFile)("openssl", [...request.split(" "), "-keyout", key, "-out", cert]);
    const port = await freePort();
    const files = [`tls-cert-file ${cert}`, `tls-key-file ${key}`, `tls-ca-cert-file ${cert}`];
    return { port, ca: readFileSync(cert), config: [`tls-port ${port}`, "tls-auth-clients no", ...files] };
  }

  test("works with a private authority, and refuses an unknown one or the wrong name", async () => {
    const { port, ca, config } = await tlsSetUp();
    await server(config);
    await exercise(track(redis({ url: `rediss://localhost:${port}`, tls: { ca } })));
    const refused = [{ url: `rediss://localhost:${port}` }, { url: `rediss://127.0.0.1:${port}`, tls: { ca } }];
    const checks = refused.map((options) => failure(track(redis(options)).isNew("job", "a"), "store_unavailable"));
    for (const { message } of await Promise.all(checks)) expect(message).toContain("certificate");
  });

  test("works on a cluster whose certificate names hosts, not addresses", async () => {
    const { port, ca, config } = await tlsSetUp();
    const byName = ["cluster-announce-hostname localhost", "cluster-preferred-endpoint-type hostname"];
    await oneNodeCluster([...config, "tls-cluster yes", ...byName]);
    await exercise(track(redis({ url: `rediss+cluster://localhost:${port}`, tls: { ca } })));
  });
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

test.concurrent("diagnose names the settings that lose history, on a server that refuses CONFIG too", async () => {
  const codesOn = async (config) => (await open((await server(config)).url).diagnose("job")).map(({ code }) => code);
  expect(await codesOn(["maxmemory-policy allkeys-lru", 'rename-command CONFIG ""'])).toEqual([
    "redis_persistence",
    "redis_eviction",
  ]);
  expect(await codesOn(["appendonly yes"])).toEqual([]);
});

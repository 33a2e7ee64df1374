import { once } from "node:events";
import { connect, createServer } from "node:net";
import { Redis } from "ioredis";
import { expect } from "vitest";
import { freePort, startRedis } from "../../../test/support/redis-server.ts";
import { atEnd, track } from "../../../test/support/trackers.ts";
import { redis } from "../src/index.ts";

export const open = (url, settings) => track(redis({ url }), settings);

export function clientOf(options) {
  const client = new Redis(options).on("error", () => {});
  atEnd(() => client.disconnect());
  return client;
}

/** A private server. `call` does not block the other tests, as `cli` would. */
export async function server(config = [], { args, password } = {}) {
  const started = await startRedis({ config, args });
  atEnd(() => started.stop());
  const admin = clientOf({ host: "127.0.0.1", port: started.port, password, lazyConnect: true, protocol: 2 });
  return Object.assign(started, { call: (...command) => admin.call(...command) });
}

export async function until(holds) {
  for (const deadline = Date.now() + 60_000; !(await holds()); await new Promise((wake) => setTimeout(wake, 50))) {
    expect(Date.now()).toBeLessThan(deadline);
  }
}

/**
 * A loopback proxy that can spoil the next write script. "lose" lets it run and cuts the connection in place of
 * its reply; "swallow" drops the reply and stays connected; "hold" keeps it back, and all after it, until `deliver`.
 */
export async function proxyTo({ port }) {
  const held = [];
  const proxy = { next: undefined, spoiled: 0 };
  const listener = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    let fate: string | undefined;
    near.on("data", (data) => {
      if (proxy.next && data.includes(":writer:")) {
        fate = proxy.next;
        if (fate !== "hold") proxy.next = undefined;
        proxy.spoiled++;
      }
      if (fate === "hold") held.push(() => new Promise((replied) => far.once("data", replied).write(data)));
      else far.write(data);
    });
    far.on("data", (data) => (fate === "lose" ? near.destroy() : fate || near.write(data)));
    for (const socket of [near, far]) atEnd(() => socket.on("error", () => {}).destroy());
    near.on("error", () => {});
    far.on("error", () => {}).on("close", () => near.destroy());
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");
  atEnd(() => listener.close());
  return Object.assign(proxy, { url: `redis://127.0.0.1:${listener.address().port}`, deliver: () => held[0]() });
}

/** The store itself, without a tracker. */
export function storeOn({ url }) {
  const backend = redis({ url });
  atEnd(() => backend.close());
  return backend.open("job");
}

export const write = (store, change) => store.update({}, () => ({ header: "{}", ...change }));

export async function allOf(pages) {
  const all = [];
  for await (const page of pages) all.push(...page);
  return all;
}

export async function* pagesIn(store, table, prefix = "") {
  for (let page = { rows: [], more: true }; page.more; yield page.rows) {
    ({ page } = await store.read({ page: { table, prefix, after: page.rows.at(-1), limit: 250 } }));
  }
}

export const rowsIn = (store, table, prefix) => allOf(pagesIn(store, table, prefix));

export const SLOT = "keyAAAAAA";
export const rowName = (number, slots = `${SLOT}.........`) => `${slots}${`${number}`.padStart(33, "0")}--.q.`;

/** How often the server has run these commands, those of scripts included. */
export async function callsOf(db, commands = "\\w+") {
  const counts = (await db.call("INFO", "commandstats")).matchAll(
    new RegExp(`cmdstat_(?:${commands}):calls=(\\d+)`, "g"),
  );
  return [...counts].reduce((sum, [, calls]) => sum + Number(calls), 0);
}

export { exercise } from "../../../test/support/trackers.ts";

export async function oneNodeCluster(config, password) {
  // A node that has met no other does not know its own address.
  const cluster = ["cluster-enabled yes", "cluster-announce-ip 127.0.0.1", `cluster-port ${await freePort()}`];
  const db = await server([...cluster, ...config], { password });
  await db.call("CLUSTER", "ADDSLOTSRANGE", 0, 16383);
  await until(async () => (await db.call("CLUSTER", "INFO")).includes("cluster_state:ok"));
  return db;
}

/** The URL of a loopback proxy that answers every write script with this error, as a hosted server would. */
export async function refusingProxyTo({ port }, error) {
  const listener = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    near.on("data", (data) => (data.includes(":writer:") ? near.write(`-${error}\r\n`) : far.write(data)));
    far.pipe(near);
    for (const socket of [near, far]) {
      socket.on("error", () => {});
      atEnd(() => socket.destroy());
    }
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");
  atEnd(() => listener.close());
  return `redis://127.0.0.1:${listener.address().port}`;
}

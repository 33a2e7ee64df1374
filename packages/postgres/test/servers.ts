import { once } from "node:events";
import { connect, createServer } from "node:net";
import pg from "pg";
import { vi } from "vitest";
import { startPostgres } from "../../../test/support/postgres-server.mjs";
import { atEnd, track } from "../../../test/support/trackers.ts";
import { postgres } from "../src/index.ts";

export const open = (url, settings) => track(postgres({ url }), settings);
export const until = (check) => vi.waitUntil(check, { timeout: 60_000, interval: 50 });

export async function server(options) {
  const started = await startPostgres(options);
  atEnd(() => started.stop());
  return started;
}

export function poolOf(connectionString, options = {}) {
  const pool = new pg.Pool({ connectionString, ...options }).on("error", () => {});
  atEnd(() => pool.end());
  return pool;
}

export { exercise } from "../../../test/support/trackers.ts";

/**
 * A loopback proxy that counts statements, and can spoil the next write. "lose" lets it commit and cuts the connection
 * in place of its reply; "swallow" drops the reply and stays connected. `asleep` delays every new connection.
 */
export async function proxyTo(url) {
  const address = new URL(url);
  const port = Number(address.port);
  const proxy = { next: undefined, spoiled: 0, trips: 0, asleep: undefined };
  const listener = createServer(async (near) => {
    atEnd(() => near.destroy());
    near.on("error", () => {});
    await proxy.asleep;
    const far = connect(port, "127.0.0.1");
    let fate: string | undefined;
    near.on("data", (data) => {
      if (proxy.next && data.includes(".write_")) {
        [fate, proxy.next] = [proxy.next, undefined];
        proxy.spoiled++;
      }
      far.write(data);
    });
    far.on("data", (data) => {
      const isReady = data.includes("Z\0\0\0\x05");
      if (isReady) proxy.trips++;
      if (!fate) near.write(data);
      else if (fate === "lose" && isReady) near.destroy();
    });
    near.on("close", () => far.destroy());
    far.on("error", () => {}).on("close", () => near.destroy());
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");
  atEnd(() => listener.close());
  address.port = listener.address().port;
  return Object.assign(proxy, { url: address.href });
}

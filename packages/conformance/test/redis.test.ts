import { afterAll, describe, expect, it, vi } from "vitest";
import { freePort, startRedis } from "../../../test/support/redis-server.ts";
import { conformance } from "../dist/index.js";

async function startCluster() {
  const nodes = [];
  for (const slots of [
    ["0", "5460"],
    ["5461", "10922"],
    ["10923", "16383"],
  ]) {
    // The default bus port, 10000 higher, may be taken or out of range.
    const bus = await freePort();
    const node = await startRedis({ config: ["cluster-enabled yes", `cluster-port ${bus}`] });
    node.cli("cluster", "addslotsrange", ...slots);
    for (const other of nodes) other.cli("cluster", "meet", "127.0.0.1", `${node.port}`, `${bus}`);
    nodes.push(node);
  }
  const isUp = () => {
    for (const node of nodes) expect(node.cli("cluster", "info")).toContain("cluster_state:ok");
  };
  await vi.waitFor(isUp, { timeout: 60_000, interval: 100 });
  return nodes;
}

const single = await startRedis();
const nodes = await startCluster();
afterAll(() => Promise.all([single, ...nodes].map((server) => server.stop())));

const ports = nodes.map(({ port }) => port);
const suite = (file, options) => () =>
  conformance({ describe, it, options, factory: new URL(`factories/${file}.js`, import.meta.url) });

describe("redis", suite("redis", { url: single.url }));
describe(
  "redis cluster by URL",
  suite("redis", { url: `redis+cluster://${ports.map((port) => `127.0.0.1:${port}`)}` }),
);
describe("redis cluster by a caller's client", suite("cluster-client", { ports }));

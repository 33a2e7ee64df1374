import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { Cluster } from "ioredis";
import { describe, expect, test, vi } from "vitest";
import { freePort } from "../../../test/support/redis-server.ts";
import { atEnd, failure, track } from "../../../test/support/trackers.ts";
import { redis } from "../src/index.ts";
import { clientOf, exercise, oneNodeCluster, server } from "./servers.ts";

vi.setConfig({ maxConcurrency: 20 });

const run = promisify(execFile);

/** A certificate for this name, which is its own authority, and the settings of a server that shows it. */
async function certified(name = "localhost") {
  const { dir } = await server();
  const [key, cert] = [join(dir, "key.pem"), join(dir, "cert.pem")];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1".split(" ");
  const names = ["-subj", `/CN=${name}`, "-addext", `subjectAltName=DNS:${name}`];
  await run("openssl", [...request, ...names, "-keyout", key, "-out", cert]);
  const port = await freePort();
  const files = [`tls-cert-file ${cert}`, `tls-key-file ${key}`, `tls-ca-cert-file ${cert}`];
  const config = [`tls-port ${port}`, "tls-auth-clients no", "tls-cluster yes", ...files];
  return { port, cert, ca: readFileSync(cert), config };
}

async function expectRefused(...choices) {
  const checks = choices.map((options) => failure(track(redis(options)).isNew("job", "a"), "store_unavailable"));
  for (const { message } of await Promise.all(checks)) expect(message).toMatch(/failed: .*certificate.*NODE_EXTRA_CA/s);
}

describe.concurrent("TLS", () => {
  test("works with a private authority, and refuses an unknown one or the wrong name", async () => {
    const { port, ca, config } = await certified();
    await server(config);
    await exercise(track(redis({ url: `rediss://localhost:${port}`, tls: { ca } })));
    await expectRefused(
      { url: `rediss://localhost:${port}` },
      { url: `rediss://127.0.0.1:${port}`, tls: { ca } },
      { client: clientOf({ host: "localhost", port, tls: {}, maxRetriesPerRequest: null }) },
    );
  });

  test("says when the server wants a client certificate", async () => {
    const { port, ca, config } = await certified();
    await server([...config, "tls-auth-clients yes"]);
    await expectRefused({ url: `rediss://localhost:${port}`, tls: { ca } });
  });

  test("works on a cluster that announces host names", async () => {
    const { port, ca, config } = await certified();
    await oneNodeCluster([
      ...config,
      "cluster-announce-hostname localhost",
      "cluster-preferred-endpoint-type hostname",
    ]);
    await exercise(track(redis({ url: `rediss+cluster://localhost:${port}`, tls: { ca } })));
  });

  test("works from a URL alone on a cluster that announces IP addresses", async () => {
    const { port, cert, config } = await certified();
    const db = await oneNodeCluster(config);
    const program = `
      import { createTracker } from "@seen/core";
      import { redis } from "@seen/redis";
      const seen = createTracker({ backend: redis({ url: "rediss+cluster://localhost:${port}" }) });
      await seen.markSurfaced("job", "a");
      await seen.close();`;
    const env = { NODE_EXTRA_CA_CERTS: cert };
    await run(process.execPath, ["--input-type=module", "-e", program], { cwd: import.meta.dirname, env });
    expect(await db.call("HLEN", "seen:{job}:records")).toBe(1);
  });

  test("refuses a cluster with an unknown authority or the wrong name", async () => {
    const { port, ca, config } = await certified("other.example");
    await oneNodeCluster(config);
    const client = new Cluster([{ host: "127.0.0.1", port }], { redisOptions: { tls: {} } }).on("error", () => {});
    atEnd(() => client.disconnect());
    const url = `rediss+cluster://localhost:${port}`;
    await expectRefused({ url }, { url, tls: { ca } }, { client });
  });

  test("refuses an announced node whose certificate has neither its address nor the URL's name", async () => {
    const [seed, other] = await Promise.all([certified(), certified("other.example")]);
    await Promise.all([
      oneNodeCluster([...seed.config, `cluster-announce-tls-port ${other.port}`]),
      server(other.config),
    ]);
    await expectRefused({ url: `rediss+cluster://localhost:${seed.port}`, tls: { ca: [seed.ca, other.ca] } });
  });

  test("works through a sentinel that gives the master's IP address, and refuses an unknown one", async () => {
    const { port, ca, config } = await certified();
    await server(config);
    const own = await freePort();
    const watch = [`tls-port ${own}`, "tls-replication yes", `sentinel monitor main 127.0.0.1 ${port} 1`];
    await server([...config, ...watch], { args: ["--sentinel"] });
    const url = `rediss+sentinel://localhost:${own}/main`;
    await exercise(track(redis({ url, tls: { ca } })));
    await expectRefused({ url });
  });
});

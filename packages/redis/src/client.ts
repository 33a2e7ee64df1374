import { isIP, isIPv6 } from "node:net";
import { type ConnectionOptions, checkServerIdentity } from "node:tls";
import { Cluster, type DNSLookupFunction, Redis, type RedisOptions } from "ioredis";
import type { Address } from "./address.ts";

export type Client = Redis | Cluster;

const retryDelay = (attempts: number): number => Math.min(attempts * 50, 250);

function tlsFor({ mode, nodes }: Address): ConnectionOptions {
  const names = nodes.map(({ host }) => host).filter((host) => !isIP(host));
  // Node sends no server name unasked, and hosted servers route by it.
  if (mode === "standalone") return { servername: names[0] };
  return {
    // A node that is announced by its IP address may prove itself with a name from the URL.
    checkServerIdentity(host, certificate) {
      const isNamed = isIP(host) && names.some((name) => !checkServerIdentity(name, certificate));
      return isNamed ? undefined : checkServerIdentity(host, certificate);
    },
  };
}

/**
 * Asking whether the server is ready would cost every cold start a round trip. One that is still loading its data
 * says so, and then the command is sent again (2) on a connection that does ask and waits, as all later ones do.
 */
function withoutFirstReadyCheck(options: RedisOptions & { protocol: 2 }): Redis {
  const reconnectOnError = (error: Error) =>
    error.message.startsWith("LOADING") ? 2 : (options.reconnectOnError?.(error) ?? false);
  const client = new Redis({ ...options, enableReadyCheck: false, reconnectOnError });
  return client.once("ready", () => {
    client.options.enableReadyCheck = true;
  });
}

export function connect(address: Address, tlsOptions: ConnectionOptions | undefined): Client {
  const { mode, nodes, db, username, password, sentinelPassword } = address;
  const tls = address.tls ? { ...tlsFor(address), ...tlsOptions } : undefined;
  // RESP2, which every server and proxy speaks. A silent connection is replaced in time to send its commands again.
  const timeouts = { connectTimeout: 3000, socketTimeout: 4000, disconnectTimeout: 100 };
  // A server that is loading its data can overrate the time left, so it is asked again soon.
  const handshake = { disableClientInfo: true, maxLoadingRetryTime: 250 };
  const common = { username, password, tls, protocol: 2, ...handshake, ...timeouts } as const;
  if (mode === "cluster") {
    // The client would connect by IP address, which a certificate does not name.
    const dnsLookup: DNSLookupFunction = (host, done) => done(null, host);
    return new Cluster(nodes, { redisOptions: common, clusterRetryStrategy: retryDelay, ...(tls && { dnsLookup }) });
  }
  // After a failover the old master is a replica, so connect anew. Only sentinels are sure to lead elsewhere, and
  // only then is the command sent again (2).
  const reconnectOnError = ({ message }: Error): boolean | 2 =>
    message.includes("READONLY") && (mode === "sentinel" ? 2 : true);
  const single = { ...common, db, retryStrategy: retryDelay, maxRetriesPerRequest: 60, reconnectOnError };
  if (mode === "standalone") return withoutFirstReadyCheck({ ...single, ...nodes[0] });
  const sentinel = { sentinels: nodes, name: address.master, sentinelPassword, sentinelRetryStrategy: retryDelay };
  const sentinelTls = { enableTLSForSentinelMode: address.tls, sentinelTLS: tls };
  return new Redis({ ...single, ...sentinel, ...sentinelTls, failoverDetector: true, sentinelCommandTimeout: 1000 });
}

/** The addresses that a cluster was given, which do not change with its shape. The client does not declare them. */
export function seedsOf(cluster: Cluster): { host: string; port: number }[] {
  const { startupNodes = [] } = cluster as unknown as { startupNodes?: unknown[] };
  return startupNodes.map((seed) => {
    const { host, port } = partsOf(seed);
    return { host: host || "127.0.0.1", port: Number(port || 6379) };
  });
}

/** A seed is a port, a URL, or a host and a port of which either may be left out. */
function partsOf(seed: unknown): { host?: string | undefined; port?: unknown } {
  if (typeof seed === "object") return { ...seed };
  if (typeof seed !== "string" || /^\d+$/.test(seed)) return { port: seed };
  const url = URL.parse(seed.includes("://") ? seed : `redis://${seed}`);
  return { host: url?.hostname.replace(/^\[|\]$/g, ""), port: url?.port };
}

/** A caller's client as a URL, without its user and password. */
export function describe(client: Client): string {
  if (client.isCluster) {
    const [{ host, port } = { host: "127.0.0.1", port: 6379 }] = seedsOf(client as Cluster);
    return `redis+cluster://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  }
  const { host, port, db, path, sentinels, name } = (client as Redis).options;
  const place = sentinels
    ? `+sentinel://${sentinels[0]?.host}:${sentinels[0]?.port}/${name}`
    : `://${path ?? `${host}:${port}`}`;
  return `redis${place}${db ? `/${db}` : ""}`;
}

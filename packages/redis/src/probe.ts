import { type Cluster, Redis, type RedisOptions } from "ioredis";
import { type Client, seedsOf } from "./client.ts";
import { isRefusal } from "./failures.ts";

const ONE_TRY = {
  protocol: 2,
  replyMapping: "legacy",
  lazyConnect: false,
  enableOfflineQueue: true,
  enableReadyCheck: false,
  retryStrategy: null,
  connectTimeout: 2000,
  commandTimeout: 2000,
  disconnectTimeout: 100,
} as const;

/** The servers that a client asks first, each with the settings that it uses for them. */
function entrancesOf(client: Client): RedisOptions[] {
  if (client.isCluster) {
    return seedsOf(client as Cluster).map((seed) => ({ ...(client as Cluster).options.redisOptions, ...seed }));
  }
  const { options } = client as Redis;
  const { sentinels, sentinelTLS: tls, sentinelUsername: username, sentinelPassword: password } = options;
  return sentinels?.map(({ host, port = 26_379 }) => ({ host, port, tls, username, password })) ?? [options];
}

/**
 * Why a client cannot connect, for each entrance: a refusal or undefined. ioredis retries for ever and drops the
 * errors of the connections with which it finds a cluster's nodes or a master, so this makes them again and listens.
 */
export function probe(client: Client, signal: AbortSignal): Promise<unknown[]> {
  const tryOnce = async (entrance: RedisOptions): Promise<unknown> => {
    const errors: unknown[] = [];
    const server = new Redis({ ...entrance, ...ONE_TRY }).on("error", (error) => errors.push(error));
    const leave = (): void => server.disconnect();
    signal.addEventListener("abort", leave);
    const asking = client.isCluster ? Promise.all([server.cluster("SLOTS"), server.cluster("INFO")]) : server.ping();
    await asking.catch((error) => errors.push(error));
    signal.removeEventListener("abort", leave);
    leave();
    return errors.find(isRefusal);
  };
  return Promise.all(entrancesOf(client).map((entrance) => tryOnce(entrance).catch(() => undefined)));
}

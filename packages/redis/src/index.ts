import type { ConnectionOptions } from "node:tls";
import { type Backend, SeenError } from "@seen/core";
import { parseAddress } from "./address.ts";
import type { Client } from "./client.ts";
import { Connection } from "./connection.ts";
import { redisStore } from "./store.ts";

/** Only what tells ioredis from other clients, so that a `Redis` or `Cluster` of any version of it fits. */
interface IoredisClient {
  readonly status: string;
  readonly isCluster: boolean;
  defineCommand(name: string, definition: { lua: string }): void;
}

export type RedisOptions =
  | {
      /** `redis://`, `redis+cluster://` or `redis+sentinel://`; `rediss` for TLS. */
      readonly url: string | undefined;
      /** For a private certificate authority or a client certificate. */
      readonly tls?: ConnectionOptions | undefined;
    }
  | {
      /** A `Redis` or `Cluster` of ioredis 5 or 6. It stays yours to close. */
      readonly client: IoredisClient;
    };

function isIoredis(client: IoredisClient): client is Client {
  const { status, isCluster, defineCommand } = client;
  return typeof status === "string" && typeof isCluster === "boolean" && typeof defineCommand === "function";
}

function connectionFor(options: RedisOptions): Connection {
  const { client, url, tls }: { client?: IoredisClient; url?: string | undefined; tls?: ConnectionOptions } = {
    ...options,
  };
  if (client) {
    if (isIoredis(client)) return new Connection({ client });
    const fix = "Pass a Redis or Cluster of ioredis 5 or 6, or the server's address as redis({ url })";
    throw new SeenError("invalid_settings", `redis() was given a client that is not from ioredis. ${fix}.`);
  }
  if (typeof url === "string") {
    const address = parseAddress(url);
    if (address.tls || !tls) return new Connection({ address, tls });
    throw new SeenError("invalid_settings", "redis() has tls options, but its URL is not encrypted. Use rediss://.");
  }
  throw new SeenError("invalid_settings", "redis() needs a url or an ioredis client.");
}

/** Stores consumers under `seen:{consumer}:`, for workers on many machines. */
export function redis(options: RedisOptions): Backend {
  const connection = connectionFor(options);
  return {
    name: connection.name,
    open: async (consumer) => redisStore(connection, consumer),
    async consumers() {
      const names = new Set<string>();
      const prefix = connection.client.options.keyPrefix ?? "";
      const pattern = `${prefix.replace(/[*?[\]\\]/g, "\\$&")}seen:{*}:index`;
      for (const server of await connection.masters()) {
        let cursor = "0";
        do {
          const [next, keys] = await connection.send(server.scan(cursor, "MATCH", pattern, "COUNT", 10_000));
          for (const key of keys) names.add(key.slice(key.lastIndexOf("{") + 1, key.lastIndexOf("}")));
          cursor = next;
        } while (cursor !== "0");
      }
      return [...names];
    },
    close: async () => connection.close(),
  };
}

import type { ConnectionOptions } from "node:tls";
import { type Backend, SeenError } from "@seen/core";
import { parseAddress } from "./address.ts";
import { type Client, Connection } from "./connection.ts";
import { redisStore } from "./store.ts";

export type RedisOptions =
  | {
      /** `redis://`, `redis+cluster://` or `redis+sentinel://`; `rediss` for TLS. */
      readonly url: string;
      /** For a private certificate authority or a client certificate. */
      readonly tls?: ConnectionOptions | undefined;
    }
  | {
      /** An ioredis client or cluster. It stays yours to close. */
      readonly client: Client;
    };

function connectionFor(options: RedisOptions): Connection {
  if ("client" in options && typeof options.client?.evalsha === "function") return new Connection(options);
  if ("url" in options && typeof options.url === "string") {
    const address = parseAddress(options.url);
    if (address.tls || !options.tls) return new Connection({ address, tls: options.tls });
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

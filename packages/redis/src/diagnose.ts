import type { Finding } from "@seen/core";
import type { Connection } from "./connection.ts";

/** Settings that would lose history. They are read from INFO, since hosted servers refuse CONFIG. */
export async function diagnose(connection: Connection): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const server of await connection.masters()) {
    const info = await connection.send(server.info());
    const value = (name: string): string | undefined => new RegExp(`^${name}:(\\S*)`, "m").exec(info)?.[1];
    const where = connection.client.isCluster ? `${server.options.host}:${server.options.port}` : connection.name;
    if (value("aof_enabled") === "0") {
      findings.push({
        code: "redis_persistence",
        message: `Redis at ${where} reports no append-only file. Unless its host keeps the data in another way, a restart can lose an hour of history or all of it.`,
        fix:
          "On a hosted service, choose persistence, or replicas with failover, in its console. " +
          "On your own server, run `CONFIG SET appendonly yes` and put it in redis.conf, with `appendfsync always` to lose nothing.",
      });
    }
    if (value("maxmemory_policy")?.startsWith("allkeys")) {
      findings.push({
        code: "redis_eviction",
        message: `Redis at ${where} has maxmemory-policy ${value("maxmemory_policy")}, which deletes history when it is full.`,
        fix: "Set maxmemory-policy to noeviction: in a hosted service's console or parameter group, or in redis.conf on your own server.",
      });
    }
  }
  return findings;
}

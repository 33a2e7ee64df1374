import { hash } from "node:crypto";
import { isIP, isIPv6 } from "node:net";
import type { ConnectionOptions } from "node:tls";
import { SeenError } from "@seen/core";
import { messageOf } from "@seen/core/backend";
import { Cluster, type DNSLookupFunction, Redis } from "ioredis";
import type { Address } from "./address.ts";

export type Client = Redis | Cluster;

/** Long enough to ride out a restart or a failover, short enough for an outage to be a prompt error. */
export const DEADLINE = 6000;
const TICK = 250;
const retryDelay = (attempts: number): number => Math.min(attempts * 50, 250);

function connect(address: Address, tlsOptions: ConnectionOptions | undefined): Client {
  const { mode, nodes, db, username, password, sentinelPassword } = address;
  // Node sends no server name unasked, and hosted servers route by it.
  const servername = mode === "standalone" ? nodes.find(({ host }) => !isIP(host))?.host : undefined;
  const tls = address.tls ? { servername, ...tlsOptions } : undefined;
  // RESP2, which every server and proxy speaks. A silent connection is replaced in time to send its commands again.
  const timeouts = { connectTimeout: 3000, socketTimeout: 4000, disconnectTimeout: 100 };
  const common = { username, password, tls, protocol: 2, ...timeouts } as const;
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
  if (mode === "standalone") return new Redis({ ...single, ...nodes[0] });
  const sentinel = { sentinels: nodes, name: address.master, sentinelPassword, sentinelRetryStrategy: retryDelay };
  const sentinelTls = { enableTLSForSentinelMode: address.tls, sentinelTLS: tls };
  return new Redis({ ...single, ...sentinel, ...sentinelTls, failoverDetector: true, sentinelCommandTimeout: 1000 });
}

interface Waiting {
  waited: number;
  readonly fail: (error: unknown) => void;
}

/** A client whose every command ends in a reply or a `SeenError` within the deadline. */
export class Connection {
  readonly name: string;
  readonly #open: (() => Client) | undefined;
  #client: Client | undefined;
  #lastError: Error | undefined;
  /** Waiting cannot mend it. */
  #fatal: Error | undefined;
  readonly #waiting = new Set<Waiting>();
  /** One timer for all commands, as a timer each would be a tenth of a look-up's time. */
  #watchdog: NodeJS.Timeout | undefined;
  readonly #digests = new Map<string, string>();

  constructor(target: { address: Address; tls: ConnectionOptions | undefined } | { client: Client }) {
    if ("client" in target) {
      this.#client = target.client;
      this.name = describe(target.client);
    } else {
      this.#open = () => connect(target.address, target.tls);
      this.name = target.address.shown;
    }
  }

  get client(): Client {
    if (this.#client) return this.#client;
    const client = (this.#open as () => Client)();
    this.#client = client;
    this.#fatal = undefined;
    client.on("ready", () => {
      this.#lastError = undefined;
    });
    const note = (error: Error & { command?: { name: string } }): void => {
      this.#lastError = error;
      // After a refused SELECT the client would carry on in database 0.
      if (error.command?.name !== "select" && !/^(WRONGPASS|NOAUTH)/.test(error.message)) return;
      if (this.#client !== client) return;
      this.#fatal = error;
      this.close();
    };
    client.on("error", (error: Error & { lastNodeError?: Error }) => note(error.lastNodeError ?? error));
    return client;
  }

  send<T>(reply: Promise<T>, writing = false): Promise<T> {
    return new Promise((resolve, reject) => {
      const waiting: Waiting = {
        waited: 0,
        fail: (error) => {
          this.#stopWaiting(waiting);
          reject(this.#failure(this.#fatal ?? error, writing));
        },
      };
      this.#waiting.add(waiting);
      this.#watchdog ??= setInterval(() => this.#tick(), TICK);
      this.#watchdog.ref();
      reply.then((value) => {
        this.#stopWaiting(waiting);
        resolve(value);
      }, waiting.fail);
    });
  }

  #stopWaiting(waiting: Waiting): void {
    this.#waiting.delete(waiting);
    if (this.#waiting.size === 0) this.#watchdog?.unref();
  }

  /** Time is counted in ticks, so that a handler that blocks this process is not taken for a silent server. */
  #tick(): void {
    for (const waiting of this.#waiting) {
      if (waiting.waited >= DEADLINE) waiting.fail(this.#lastError ?? new Error(`no reply in ${DEADLINE / 1000} s`));
      waiting.waited += TICK;
    }
    if (this.#waiting.size > 0) return;
    clearInterval(this.#watchdog);
    this.#watchdog = undefined;
  }

  script<T>(lua: string, keys: readonly string[], args: readonly (string | number)[], writing = false): Promise<T> {
    const { client } = this;
    const digest = this.#digests.get(lua) ?? hash("sha1", lua);
    this.#digests.set(lua, digest);
    const reply = client.evalsha(digest, keys.length, ...keys, ...args).catch((error: Error) => {
      if (!error.message.startsWith("NOSCRIPT")) throw error;
      return client.eval(lua, keys.length, ...keys, ...args);
    });
    return this.send(reply as Promise<T>, writing);
  }

  /** The servers that hold data. */
  async masters(): Promise<Redis[]> {
    const { client } = this;
    await this.send(client.ping());
    return client.isCluster ? (client as Cluster).nodes("master") : [client as Redis];
  }

  /** A caller's client stays open. */
  close(): void {
    if (!this.#open) return;
    this.#client?.disconnect();
    this.#client = undefined;
  }

  #failure(error: unknown, writing: boolean): SeenError {
    // The driver's error carries the failed command and the server may quote it. For a login that is the password.
    const text = messageOf(error).replace(/, with args beginning with.*/s, "");
    const cause = new Error(text);
    const fail = (code: SeenError["code"], advice: string): SeenError =>
      new SeenError(code, `Redis at ${this.name} failed: ${text.replace(/\.$/, "")}. ${advice}`, { cause });
    if (text.includes("WRONGTYPE")) return fail("store_damaged", "Another program has written to seen's keys.");
    if (text.startsWith("MOVED")) return fail("store_unavailable", "It is a cluster: use redis+cluster://.");
    if (text.includes("READONLY")) return fail("write_failed", "It is a replica: use the master's address.");
    if (/NOPERM|can't run this command/.test(text))
      return fail("store_unavailable", "Grant the user ~seen:* +@read +@write +@scripting +@connection +time +info.");
    if (writing && /\b(OOM|MISCONF|NOREPLICAS)\b/.test(text))
      return fail("write_failed", "Give it more memory or disk, or prune.");
    return fail("store_unavailable", "Check that it is running and that the URL and password are right.");
  }
}

function describe(client: Client): string {
  if (client.isCluster) {
    // The one address that does not change with the cluster's shape, though the client does not declare it.
    const [seed] = (client as unknown as { startupNodes?: unknown[] }).startupNodes ?? [];
    return `redis+cluster://${describeNode(seed)}`;
  }
  const { host, port, db, path, sentinels, name } = (client as Redis).options;
  const place = sentinels
    ? `+sentinel://${sentinels[0]?.host}:${sentinels[0]?.port}/${name}`
    : `://${path ?? `${host}:${port}`}`;
  return `redis${place}${db ? `/${db}` : ""}`;
}

/** A cluster's seed is a port, a URL, or a host and a port of which either may be left out. */
function describeNode(seed: unknown): string {
  if (typeof seed === "string" && !/^\d+$/.test(seed))
    return seed.replace(/\?.*/s, "").replace(/^.*(@|\/\/)|\/.*/gs, "");
  const { host, port }: { host?: string; port?: unknown } = typeof seed === "object" ? { ...seed } : { port: seed };
  return `${host && isIPv6(host) ? `[${host}]` : host || "127.0.0.1"}:${port || 6379}`;
}

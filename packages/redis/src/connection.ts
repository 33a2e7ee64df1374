import { hash } from "node:crypto";
import type { ConnectionOptions } from "node:tls";
import type { Cluster, Redis } from "ioredis";
import type { Address } from "./address.ts";
import { type Client, connect, describe } from "./client.ts";
import { failureOf, isRefusal } from "./failures.ts";
import { probe } from "./probe.ts";

/** Long enough to ride out a restart or a failover, short enough for an outage to be a prompt error. */
export const DEADLINE = 6000;
const PROBE_AFTER = 1000;
const TICK = 250;

export type Argument = string | number | Buffer;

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
  /** Since the last reply. It is the cause when a command fails without one. */
  #refusal: unknown;
  #probing: AbortController | undefined;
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
    this.#refusal = undefined;
    client.on("ready", () => {
      this.#lastError = undefined;
    });
    const note = (error: Error & { command?: { name: string } }): void => {
      this.#lastError = error;
      // After a refused SELECT the client would carry on in database 0.
      if (error.command?.name !== "select" && !isRefusal(error)) return;
      if (this.#client !== client) return;
      this.#refuse(error);
    };
    client.on("error", (error: Error & { lastNodeError?: Error }) => note(error.lastNodeError ?? error));
    client.on("node error", (error: Error) => {
      if (isRefusal(error)) this.#refusal = error;
    });
    return client;
  }

  #refuse(error: unknown): void {
    this.#refusal = error;
    for (const waiting of this.#waiting) waiting.fail(error);
    this.close();
  }

  async #probe(client: Client): Promise<void> {
    this.#probing = new AbortController();
    const { signal } = this.#probing;
    const refusals = await probe(client, signal);
    if (signal.aborted || client.status === "ready") return;
    this.#refusal = refusals.find(Boolean) ?? this.#refusal;
    if (refusals.length > 0 && refusals.every(Boolean)) this.#refuse(this.#refusal);
  }

  send<T>(reply: Promise<T>, writing = false): Promise<T> {
    return new Promise((resolve, reject) => {
      const waiting: Waiting = {
        waited: 0,
        fail: (error) => {
          this.#stopWaiting(waiting);
          const isReply = error instanceof Error && error.name === "ReplyError";
          reject(failureOf(this.name, isReply ? error : (this.#refusal ?? error), writing));
        },
      };
      this.#waiting.add(waiting);
      this.#watchdog ??= setInterval(() => this.#tick(), TICK);
      this.#watchdog.ref();
      reply.then((value) => {
        this.#stopWaiting(waiting);
        this.#refusal = undefined;
        resolve(value);
      }, waiting.fail);
    });
  }

  #stopWaiting(waiting: Waiting): void {
    this.#waiting.delete(waiting);
    if (this.#waiting.size > 0) return;
    this.#watchdog?.unref();
    this.#probing?.abort();
    this.#probing = undefined;
  }

  /** Time is counted in ticks, so that a handler that blocks this process is not taken for a silent server. */
  #tick(): void {
    const client = this.#client;
    for (const waiting of this.#waiting) {
      if (waiting.waited >= PROBE_AFTER && !this.#probing && client && client.status !== "ready")
        void this.#probe(client);
      if (waiting.waited >= DEADLINE) waiting.fail(this.#lastError ?? new Error(`no reply in ${DEADLINE / 1000} s`));
      waiting.waited += TICK;
    }
    if (this.#waiting.size > 0) return;
    clearInterval(this.#watchdog);
    this.#watchdog = undefined;
  }

  script<T>(lua: string, keys: readonly string[], args: readonly Argument[], writing = false): Promise<T> {
    const { client } = this;
    const inFull = (): Promise<unknown> => client.eval(lua, keys.length, ...keys, ...args);
    const digest = this.#digests.get(lua);
    if (!digest) {
      // A few kilobytes cost less than the round trip in which the server says that it lacks the script.
      this.#digests.set(lua, hash("sha1", lua));
      return this.send(inFull() as Promise<T>, writing);
    }
    const reply = client.evalsha(digest, keys.length, ...keys, ...args).catch((error: Error) => {
      if (!error.message.startsWith("NOSCRIPT")) throw error;
      return inFull();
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
}

import { type Claim, type Gone, type HandlerContext, SeenError } from "@seen/core";
import type { Call } from "./call.ts";
import type { Channel, Id, Message } from "./channel.ts";
import { errorIn, valueIn } from "./replies.ts";

/** What the client may use until it answers a job. */
export interface Tools {
  readonly context?: HandlerContext;
  /** How its steps have failed, by the ids of their requests. */
  readonly failures?: Map<unknown, unknown>;
  /** Its destinations may time out, and so overlap. */
  readonly hasTimeout?: boolean;
  readonly claim?: Claim<object, Gone>;
}

interface Job extends Tools {
  readonly call: Call;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** The work that the client is doing for the library, each piece asked for by a `handle` request. */
export class Jobs {
  readonly #channel: Channel;
  readonly #open = new Map<unknown, Job>();
  #count = 0;

  constructor(channel: Channel) {
    this.#channel = channel;
  }

  /** Settles as the client answers. An aborted signal only tells the client, which may still succeed. */
  async run(call: Call, params: object, signal?: AbortSignal, tools?: Tools): Promise<unknown> {
    if (call.isAbandoned) throw call.controller.signal.reason;
    const id = `job-${++this.#count}`;
    const abort = (): void =>
      this.#channel.send({
        method: "abort",
        params: { call: call.id, job: id, reason: call.describe(signal?.reason) },
      });
    try {
      return await new Promise((resolve, reject) => {
        this.#open.set(id, { ...tools, call, resolve, reject });
        this.#channel.send({ id, method: "handle", params: { call: call.id, ...params } });
        if (signal?.aborted) abort();
        else signal?.addEventListener("abort", abort);
      });
    } finally {
      this.#open.delete(id);
      signal?.removeEventListener("abort", abort);
    }
  }

  answer({ id, result, error }: Message): void {
    const job = this.#open.get(id);
    if (job && error) {
      const failure = job.failures?.get(Object(error.data).step) ?? errorIn(error);
      job.call.jobsByError.set(failure, id as Id);
      job.reject(failure);
    } else job?.resolve(valueIn(result));
  }

  /** Starts no more jobs for the call. With `abandon`, those that run count as interrupted. */
  cancel(call: Call, abandon: boolean, why: string): void {
    call.isAbandoned ||= abandon;
    call.controller.abort(new DOMException(why, "AbortError"));
    for (const job of abandon ? this.#open.values() : []) {
      if (job.call === call) job.reject(call.controller.signal.reason);
    }
  }

  tool<Name extends keyof Tools>(id: unknown, name: Name): NonNullable<Tools[Name]> {
    const tool = this.#open.get(id)?.[name];
    if (tool !== undefined) return tool;
    throw new SeenError(
      "lease_lost",
      `This ${name === "claim" ? "claim" : "handler"} has ended, and holds nothing now.`,
    );
  }
}

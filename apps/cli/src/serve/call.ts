import { type Attempt, SeenError } from "@seen/core";
import { messageOf } from "@seen/core/app";
import type { Id } from "./channel.ts";
import { References } from "./references.ts";
import { inArguments } from "./wording.ts";

export type Params = Readonly<Record<string, unknown>>;

/** The client's handler has failed, for a reason that the client knows by its job. */
export class HandlerFailed extends Error {
  readonly job: Id;

  constructor(job: Id, message: string) {
    super(message);
    this.job = job;
  }
}

/** One request, for as long as it runs. */
export class Call {
  readonly id: Id | undefined;
  readonly params: Params;
  /** The client will answer no more of its jobs. */
  isAbandoned = false;
  #references: References | undefined;
  #controller: AbortController | undefined;

  constructor(id: Id | undefined, params: Params) {
    this.id = id;
    this.params = params;
  }

  get consumer(): string {
    return this.params.consumer as string;
  }

  get items(): object[] {
    const { items } = this.params;
    if (Array.isArray(items)) return items;
    throw new SeenError("invalid_item", "Expected a list of items.");
  }

  get references(): References {
    this.#references ??= new References(Array.isArray(this.params.items) ? this.items : []);
    return this.#references;
  }

  get controller(): AbortController {
    this.#controller ??= new AbortController();
    return this.#controller;
  }

  attempt({ status, attempt, idempotencyKey, previous, sameStory = [] }: Attempt): object {
    const same_story = sameStory.map((entry) => this.references.within(entry));
    return { status, attempt, idempotency_key: idempotencyKey, previous, same_story };
  }

  describe(error: unknown): { code: string; message: string; job?: Id } {
    if (error instanceof HandlerFailed) return { code: "handler_failed", message: error.message, job: error.job };
    const message = inArguments(messageOf(error));
    // By name, as @seen/stories brings its own copy of the class.
    const { name, code, partial } = error as Partial<SeenError>;
    if (name === "SeenError") return { code: String(code), message, ...(partial && this.references.inLists(partial)) };
    const others: Record<string, string> = { TimeoutError: "timed_out", AbortError: "cancelled" };
    return { code: others[String(name)] ?? "internal_error", message };
  }
}

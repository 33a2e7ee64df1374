import { messageOf, parseExact } from "@seen/core/app";
import { exactJson } from "@seen/formats";

/** Null is an id like any other. Only a message without one asks for no answer. */
export type Id = string | number | null;

export interface Fault {
  readonly code: number;
  readonly message: string;
  readonly data?: object;
}

export interface Message {
  readonly id?: Id;
  readonly method?: string;
  readonly params?: unknown;
  readonly result?: unknown;
  readonly error?: Fault;
}

/** JSON-RPC's own codes. */
export const FAULTS = { parse: -32700, request: -32600, method: -32601, params: -32602, other: -32000 } as const;

const MAX_LINE = 256 * 1024 * 1024;

function jsonOf(value: object): string {
  try {
    return JSON.stringify(value);
  } catch {
    // Only a bigint gets here, which is too rare to look for first.
    return exactJson(value);
  }
}

/** JSON-RPC 2.0 messages, one a line. */
export class Channel {
  readonly #write: (line: string) => void;
  readonly #onMessage: (message: Message) => void;
  /** Undefined while the rest of a line that is too long goes by. */
  #begun: string | undefined = "";

  constructor(write: (line: string) => void, onMessage: (message: Message) => void) {
    this.#write = write;
    this.#onMessage = onMessage;
  }

  send(message: Message): void {
    this.#write(`${jsonOf({ jsonrpc: "2.0", ...message })}\n`);
  }

  receive(text: string): void {
    for (const [at, part] of text.split("\n").entries()) {
      if (at > 0) {
        const line = this.#begun;
        this.#begun = "";
        if (line?.trim()) this.#parse(line);
      }
      if (this.#begun === undefined) continue;
      this.#begun += part;
      if (this.#begun.length <= MAX_LINE) continue;
      this.#begun = undefined;
      this.#refuse(FAULTS.request, "limit_exceeded", "A message is larger than 256 MiB. Pass fewer items at once.");
    }
  }

  #parse(line: string): void {
    let message: Message | null;
    try {
      message = parseExact(line);
    } catch (error) {
      this.#refuse(FAULTS.parse, "invalid_input", `A line is not JSON: ${messageOf(error)}`);
      return;
    }
    const isObject = typeof message === "object" && message !== null;
    if (message && isObject && (typeof message.method === "string" || "result" in message || "error" in message))
      this.#onMessage(message);
    else {
      // So that whoever waits for this id is answered.
      const id = isObject ? message?.id : null;
      this.#refuse(FAULTS.request, "invalid_input", "A line must be one JSON-RPC request or response.", id);
    }
  }

  #refuse(code: number, name: string, message: string, id: Id = null): void {
    this.send({ id, error: { code, message, data: { code: name } } });
  }
}

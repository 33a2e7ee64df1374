import { hash, randomUUID } from "node:crypto";
import type { SeenError } from "@seen/core";
import type { ConditionalWrite, WriteOutcome } from "@seen/core/backend";
import type { Argument } from "./connection.ts";
import type { Place } from "./place.ts";
import { readProven, stateIn } from "./query.ts";
import { encodeQuery, type Found } from "./scripts/read.ts";
import { encodeChange, SEND_PART, WRITE } from "./scripts/write.ts";

/** Leaves room below 1 MB, the smallest limit on a request among hosted servers, for keys and the script's text. */
const REQUEST_BYTES = 900_000;

function fitsOneRequest(texts: readonly string[]): boolean {
  const sum = (sizeOf: (text: string) => number): number => texts.reduce((size, text) => size + sizeOf(text), 0);
  return sum((text) => text.length) * 3 <= REQUEST_BYTES || sum((text) => Buffer.byteLength(text)) <= REQUEST_BYTES;
}

/** Makes one write at a time. Its receipt on the server lets a write that is sent twice apply once. */
export class Writer {
  readonly #place: Place;
  readonly #receipt: string;
  readonly #keys: readonly string[];
  #writes = 0;

  constructor(place: Place) {
    this.#place = place;
    this.#receipt = `${place.keys.prefix}writer:${randomUUID()}`;
    this.#keys = [...place.keys.all, this.#receipt];
  }

  async write({ query, proof, change, period }: ConditionalWrite): Promise<WriteOutcome> {
    const place = this.#place;
    const token = ++this.#writes;
    const texts = [...encodeQuery(query), ...encodeChange(change)];
    let keys = this.#keys;
    let rest: readonly Argument[] = texts;
    let timeSending = 0;
    if (!fitsOneRequest(texts)) {
      const [key, started] = [`${this.#receipt}:${token}`, performance.now()];
      rest = await this.#sendAhead(key, texts);
      keys = [...keys, key];
      timeSending = Math.floor(performance.now() - started);
    }
    const args = [token, period?.from ?? "", period ? period.until + timeSending : "", hash("sha1", proof), ...rest];
    const reply = await place.connection.script<[time: string] | Found | string | null>(WRITE, keys, args, true);
    if (!reply) return { refused: await readProven(place, query) };
    if (typeof reply === "string" || reply.length !== 1) return { refused: await stateIn(place, query, reply) };
    return { appliedAt: reply[0] ? Number(reply[0]) : undefined };
  }

  /** A large change travels in parts, and is still applied by one script. Gives the size of each text. */
  async #sendAhead(key: string, texts: readonly string[]): Promise<number[]> {
    const { connection } = this.#place;
    const whole = Buffer.from(texts.join(""));
    try {
      for (let at = 0, number = 1; at < whole.length; at += REQUEST_BYTES, number++) {
        await connection.script(SEND_PART, [key], [number, whole.subarray(at, at + REQUEST_BYTES)], true);
      }
    } catch (error) {
      // A full server should not have to wait for them to expire.
      if ((error as SeenError).code === "write_failed") await connection.send(connection.client.unlink(key), true);
      throw error;
    }
    return texts.map((text) => Buffer.byteLength(text));
  }
}

import { hash, randomUUID } from "node:crypto";
import type { SeenError } from "@seen/core";
import type { ConditionalWrite, WriteOutcome } from "@seen/core/backend";
import type { Place } from "./place.ts";
import { readProven, stateIn } from "./query.ts";
import { asLines } from "./scripts/prelude.ts";
import { encodeQuery, type Found } from "./scripts/read.ts";
import { encodeChange, WRITE } from "./scripts/write.ts";

/** Leaves room below 1 MB, the smallest limit on a request among hosted servers, for keys and the script's text. */
const REQUEST_BYTES = 900_000;
const PART_SECONDS = 120;

/** A piece of a text that travels ahead of its script. */
interface Part {
  readonly key: string;
  /** Which text, counted from 1. */
  readonly number: number;
  readonly bytes: Buffer;
}

const sum = (sizes: readonly number[]): number => sizes.reduce((total, size) => total + size, 0);

/** Cuts the largest texts into parts, until the rest fits in one request. Those are left empty. */
function cutToFit(texts: readonly string[], keyPrefix: string): { rest: readonly string[]; parts: Part[] } {
  const parts: Part[] = [];
  if (sum(texts.map((text) => text.length)) * 3 <= REQUEST_BYTES) return { rest: texts, parts };
  const rest = [...texts];
  const sizes = texts.map((text) => Buffer.byteLength(text));
  while (sum(sizes) > REQUEST_BYTES) {
    const largest = sizes.indexOf(Math.max(...sizes));
    const whole = Buffer.from(rest[largest] as string);
    for (let at = 0; at < whole.length; at += REQUEST_BYTES) {
      parts.push({ key: keyPrefix + parts.length, number: largest + 1, bytes: whole.subarray(at, at + REQUEST_BYTES) });
    }
    rest[largest] = "";
    sizes[largest] = 0;
  }
  return { rest, parts };
}

/** Makes one write at a time. Its receipt on the server lets a write that is sent twice apply once. */
export class Writer {
  readonly #place: Place;
  readonly #receipt: string;
  #writes = 0;

  constructor(place: Place) {
    this.#place = place;
    this.#receipt = `${place.keys.prefix}writer:${randomUUID()}`;
  }

  async write({ query, proof, change, period }: ConditionalWrite): Promise<WriteOutcome> {
    const place = this.#place;
    const token = ++this.#writes;
    const { rest, parts } = cutToFit([...encodeQuery(query), ...encodeChange(change)], `${this.#receipt}:${token}:`);
    const timeSending = parts.length > 0 ? await this.#sendAhead(parts) : 0;
    const keys = [...place.keys.all, this.#receipt, ...parts.map(({ key }) => key)];
    const times = period ? [period.from, period.until + timeSending] : ["", ""];
    const args = [token, ...times, hash("sha1", proof), asLines(parts.map(({ number }) => `${number}`)), ...rest];
    const reply = await place.connection.script<[time: string] | Found | string | null>(WRITE, keys, args, true);
    if (!reply) return { refused: await readProven(place, query) };
    if (typeof reply === "string" || reply.length !== 1) return { refused: await stateIn(place, query, reply) };
    return { appliedAt: reply[0] ? Number(reply[0]) : undefined };
  }

  /** Gives the milliseconds that it took. */
  async #sendAhead(parts: readonly Part[]): Promise<number> {
    const { connection } = this.#place;
    const started = performance.now();
    try {
      for (const { key, bytes } of parts)
        await connection.send(connection.client.set(key, bytes, "EX", PART_SECONDS), true);
    } catch (error) {
      // A full server should not have to wait for them to expire.
      if ((error as SeenError).code === "write_failed") {
        await connection.send(connection.client.unlink(parts.map(({ key }) => key)), true);
      }
      throw error;
    }
    return Math.floor(performance.now() - started);
  }
}

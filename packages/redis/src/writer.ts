import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { SeenError } from "@seen/core";
import type { Change, Query, Snapshot } from "@seen/core/backend";
import { type Argument, DEADLINE } from "./connection.ts";
import type { Place } from "./place.ts";
import { digestOf, encodeQuery, find, snapshotOf } from "./query.ts";
import { encodeChange, SEND_PART, WRITE } from "./scripts/write.ts";

/** Leaves room below 1 MB, the smallest limit on a request among hosted servers, for keys and the script's text. */
const REQUEST_BYTES = 900_000;
const CONFLICT_PATIENCE = 8000;

function fitsOneRequest(texts: readonly string[]): boolean {
  const sum = (sizeOf: (text: string) => number): number => texts.reduce((size, text) => size + sizeOf(text), 0);
  return sum((text) => text.length) * 3 <= REQUEST_BYTES || sum((text) => Buffer.byteLength(text)) <= REQUEST_BYTES;
}

/** Makes one update at a time. Its receipt on the server lets a write that is sent twice apply once. */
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

  async update(query: Query, decide: (snapshot: Snapshot) => Change | undefined): Promise<void> {
    const queried = encodeQuery(query);
    for (let conflicts = 0, deadline = 0; ; conflicts++) {
      const found = await find(this.#place, queried);
      const snapshot = snapshotOf(query, found);
      const change = decide(snapshot);
      if (!change || (await this.#write(digestOf(found), snapshot.now, [...queried, ...encodeChange(change)]))) return;
      // Counted from the first conflict, which may be no more than a pause of this process.
      deadline ||= Date.now() + CONFLICT_PATIENCE;
      if (Date.now() > deadline) {
        const message = `Other writers keep changing the same items in ${this.#place.location}. Try again.`;
        throw new SeenError("store_unavailable", message);
      }
      if (conflicts > 1) await sleep(Math.random() * Math.min(conflicts, 20));
    }
  }

  /** False if what was read is no longer so. */
  async #write(expected: string, readAt: number | undefined, texts: readonly string[]): Promise<boolean> {
    const token = ++this.#writes;
    let keys = this.#keys;
    let rest: readonly Argument[] = texts;
    let allowed = DEADLINE - 1000;
    if (!fitsOneRequest(texts)) {
      const [key, started] = [`${this.#receipt}:${token}`, performance.now()];
      rest = await this.#sendAhead(key, texts);
      keys = [...keys, key];
      allowed += Math.floor(performance.now() - started);
    }
    const args = [token, readAt === undefined ? "" : readAt + allowed, expected, ...rest];
    return Number(await this.#place.connection.script(WRITE, keys, args, true)) === 1;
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

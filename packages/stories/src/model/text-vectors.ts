import { SeenError } from "@seen/core";
import { messageOf } from "@seen/core/app";
import { LRUCache } from "lru-cache";
import { miniLm } from "./mini-lm.ts";
import { MODEL_NAME } from "./model-files.ts";

/** One vector per text, in order, all of one length. They need not be normalised. */
export type Embed = (texts: string[]) => readonly ArrayLike<number>[] | Promise<readonly ArrayLike<number>[]>;

export interface ModelOptions {
  /** Replaces the bundled model. */
  readonly embed?: Embed | undefined;
  /** Names the model behind `embed`. Without a name its vectors are not stored, as nothing would tell two apart. */
  readonly model?: string | undefined;
}

/** Embeds each text once. Vectors are rounded to bytes at once, so a score is the same before and after storage. */
export class TextVectors {
  readonly model: string;
  readonly storable: boolean;
  readonly #embed: Embed;
  readonly #cache = new LRUCache<string, Int8Array>({ max: 50_000 });

  constructor({ embed, model }: ModelOptions) {
    if (embed === undefined ? model !== undefined && model !== MODEL_NAME : typeof embed !== "function") {
      throw new SeenError("invalid_settings", "To use another model, pass `embed`: a function from texts to vectors.");
    }
    this.#embed = embed ?? miniLm;
    this.model = model ?? (embed ? "custom" : MODEL_NAME);
    this.storable = !embed || model !== undefined;
  }

  cached(text: string): Int8Array | undefined {
    return this.#cache.get(text);
  }

  async of(text: string): Promise<Int8Array> {
    let vector = this.#cache.get(text);
    if (!vector) {
      const embedded = await this.#call(text);
      vector = toBytes(embedded?.length === 1 ? embedded[0] : undefined);
      this.#cache.set(text, vector);
    }
    return vector;
  }

  async #call(text: string): Promise<readonly ArrayLike<number>[] | undefined> {
    try {
      return await this.#embed([text]);
    } catch (cause) {
      if (cause instanceof SeenError) throw cause;
      const message = `The model "${this.model}" failed: ${messageOf(cause)}. Fix it, or turn sameStory off.`;
      throw new SeenError("missing_dependency", message, { cause });
    }
  }
}

export function cosine(a: Int8Array, b: Int8Array): number {
  if (a.length !== b.length) throw badVectors();
  let [dot, aa, bb] = [0, 0, 0];
  for (let at = 0; at < a.length; at++) {
    const x = a[at] ?? 0;
    const y = b[at] ?? 0;
    dot += x * y;
    aa += x * x;
    bb += y * y;
  }
  return dot > 0 ? dot / Math.sqrt(aa * bb) : 0;
}

function toBytes(vector: ArrayLike<number> | undefined): Int8Array {
  const values = Array.from(vector ?? []);
  if (values.length === 0 || !values.every(Number.isFinite)) throw badVectors();
  const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), Number.MIN_VALUE);
  return Int8Array.from(values, (value) => Math.round((value / largest) * 127));
}

function badVectors(): SeenError {
  return new SeenError("invalid_settings", "`embed` must return one vector of finite numbers per text, of one length.");
}

import { SeenError } from "@seen/core";
import { messageOf } from "@seen/core/app";
import { BoundedMap } from "../bounded-map.ts";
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

/** Embeds each title once. Vectors are rounded to bytes at once, so a score is the same before and after storage. */
export class TitleVectors {
  readonly model: string;
  readonly storable: boolean;
  readonly #embed: Embed;
  readonly #cache = new BoundedMap<string, Int8Array>(50_000);

  constructor({ embed, model }: ModelOptions) {
    if (embed === undefined ? model !== undefined && model !== MODEL_NAME : typeof embed !== "function") {
      throw new SeenError("invalid_settings", "To use another model, pass `embed`: a function from texts to vectors.");
    }
    this.#embed = embed ?? miniLm;
    this.model = model ?? (embed ? "custom" : MODEL_NAME);
    this.storable = !embed || model !== undefined;
  }

  cached(title: string): Int8Array | undefined {
    return this.#cache.get(title);
  }

  async of(titles: readonly string[]): Promise<Map<string, Int8Array>> {
    const vectors = new Map<string, Int8Array>();
    const missing: string[] = [];
    for (const title of new Set(titles)) {
      const known = this.#cache.get(title);
      if (known) vectors.set(title, known);
      else missing.push(title);
    }
    if (missing.length === 0) return vectors;
    const embedded = await this.#call(missing);
    missing.forEach((title, at) => {
      const vector = toBytes(embedded?.length === missing.length ? embedded[at] : undefined);
      vectors.set(title, vector);
      this.#cache.set(title, vector);
    });
    return vectors;
  }

  async #call(titles: string[]): Promise<readonly ArrayLike<number>[] | undefined> {
    try {
      return await this.#embed([...titles]);
    } catch (cause) {
      if (cause instanceof SeenError) throw cause;
      const message = `The model "${this.model}" failed: ${messageOf(cause)}. Fix it, or turn sameStory off.`;
      throw new SeenError("missing_dependency", message, { cause });
    }
  }
}

export function cosine(a: Int8Array | undefined, b: Int8Array | undefined): number {
  if (!a || !b || a.length !== b.length) throw badVectors();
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

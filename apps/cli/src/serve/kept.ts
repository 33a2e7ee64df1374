import { type Gone, type Listing, SeenError, type Tracker } from "@seen/core";
import type { Call } from "./call.ts";

/** Stands for an item that its client cannot keep. The library refuses it if, and only if, it has to queue it. */
class Unkeepable {
  readonly #problem: string;

  constructor(problem: string) {
    this.#problem = problem;
  }

  toJSON(): never {
    throw new Error(this.#problem);
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The call's items, each with the text that its client wants the queue to keep. */
export async function toQueue(
  call: Call,
  tracker: Tracker<Gone>,
  source?: string,
): Promise<(object | Listing<object>)[]> {
  const { consumer, items } = call;
  const { kept } = call.params;
  if (!Array.isArray(kept)) return items;
  const { valid, invalid } = await tracker.identify(consumer, items, { source });
  // The call itself then says what is wrong.
  if (invalid.length > 0) return items;
  return valid.map((listing, at) => {
    const given = kept[at];
    // A text that does not parse would stop every later run.
    if (typeof given === "string" && isJson(given)) return listing.with({ json: given });
    if (given === undefined) return listing;
    if (typeof given?.problem !== "string") {
      const fix = "To store no items, set `queue: false`";
      throw new SeenError("invalid_item", `\`kept\` at index ${at} must be JSON text or { problem }. ${fix}.`);
    }
    const standIn = new Unkeepable(given.problem);
    call.references.alias(standIn, at);
    return listing.holding(standIn);
  });
}

import { keptJsonOf } from "@seen/core/app";
import { exactJson, jsonForm } from "@seen/formats";

/** An item in an answer: its index among the call's own, or else its JSON text, as the queue kept it. */
export type Reference = number | string;

export const textOf = (item: unknown): string => keptJsonOf(item) ?? exactJson(jsonForm(item));

/** Lets a client put its own objects into the results. */
export class References {
  readonly #indexes = new Map<unknown, number[]>();

  constructor(items: readonly unknown[]) {
    for (const [index, item] of items.entries()) {
      if (!this.#indexes.get(item)?.push(index)) this.#indexes.set(item, [index]);
    }
  }

  /** Lets another object stand for the item at this index. */
  alias(standIn: object, index: number): void {
    this.#indexes.set(standIn, [index]);
  }

  to(item: unknown): Reference {
    return this.#indexes.get(item)?.[0] ?? textOf(item);
  }

  /** For an entry such as `{ item, score }`. */
  within<Entry extends { readonly item: unknown }>(entry: Entry): object {
    return { ...entry, item: this.to(entry.item) };
  }

  /** For a result of the library: its lists hold items, but for those named. */
  inLists(result: object, ofEntries = ["same_story", "related", "failed"]): Record<string, unknown> {
    const members = Object.entries(result).map(([name, list]) => {
      if (!Array.isArray(list)) return [name, list];
      return [name, list.map((one) => (ofEntries.includes(name) ? this.within(one) : this.to(one)))];
    });
    return Object.fromEntries(members);
  }
}

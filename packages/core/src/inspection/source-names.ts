import { identityOfRecord, parseRecord } from "../identity/record.ts";
import { sourceHash } from "../identity/scheme.ts";
import type { Store } from "../store/backend.ts";
import { parseNote, readBook } from "../store/entries.ts";

/** A fingerprint holds only a hash of its source. Pruning notes the names, so that they outlive the records. */
export class SourceNames {
  /** Lines for the names that the store does not have yet. */
  readonly learned: string[] = [];
  readonly #names = new Map<string, string>();

  static async load(store: Store): Promise<SourceNames> {
    const sources = new SourceNames();
    for (const line of await readBook(store, "sources")) {
      const name = parseNote<unknown>(line);
      if (typeof name === "string") sources.#names.set(sourceHash(name), name);
    }
    return sources;
  }

  learn(hash: string, record: string): void {
    if (hash === "" || this.#names.has(hash)) return;
    const name = identityOfRecord(parseRecord(record)).source ?? "";
    this.#names.set(hash, name);
    this.learned.push(JSON.stringify(name));
  }

  nameOf(hash: string): string | undefined {
    return this.#names.get(hash);
  }
}

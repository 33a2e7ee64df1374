import { appendTo, groupBy } from "../collections.ts";
import { type Listing, signatureOf } from "../identity/listing.ts";
import { isFresh } from "../verdicts/judge.ts";
import type { Checked } from "./checked.ts";

const MAX_RECALLED = 20_000;

const itemOf = ({ hashes }: Listing): string => hashes.key + hashes.id;

/**
 * What the library's checks have shown and nobody has marked yet. It does for a caller's objects what a stamp does on
 * the command line: the caller comes back with only the fresh items, and often with cleaned-up copies of them.
 */
export class Recall {
  /** Indexed only when a mark needs them, so that a check pays nothing. */
  #recent: Listing[] = [];
  readonly #shown = new Map<string, Listing[]>();

  /** The last call was a check, so an empty list now is its fresh items and not an empty source. */
  followsCheck = false;

  note(checked: readonly Checked[]): void {
    this.followsCheck = true;
    if (this.#recent.length > MAX_RECALLED) this.#recent = this.#recent.slice(-MAX_RECALLED / 2);
    for (const one of checked)
      if (typeof one.item !== "string" && isFresh(one) && one.status !== "gone") this.#recent.push(one.listing);
  }

  /** The listings again, with what their check knew. With `copies`, one that was altered gets its original. */
  recognise<T>(listings: readonly Listing<T>[], copies: boolean): readonly Listing<T>[] {
    this.followsCheck = false;
    this.#index();
    if (this.#shown.size === 0) return listings;
    const known = new Map<Listing, Listing<T>>();
    for (const [item, group] of groupBy(
      listings.filter(({ notes }) => !notes.checked),
      itemOf,
    )) {
      const all = this.#shown.get(item);
      if (!all) continue;
      const shown = new Map(all.map((listing) => [signatureOf(listing), listing]));
      const shared = all.some(({ notes }) => notes.shared);
      const altered = group.filter((listing) => {
        const original = shown.get(signatureOf(listing));
        if (original) known.set(listing, listing.with({ checked: true, shared: original.notes.shared }));
        return !original;
      });
      for (const listing of group) shown.delete(signatureOf(listing));
      // Unless each has its counterpart, nothing says which version the caller has handled.
      const originals = altered.length === shown.size ? [...shown.values()] : [];
      for (const [at, listing] of copies ? altered.entries() : [])
        known.set(listing, listing.with({ shared, original: originals[at] }));
      if (shown.size === 0 || (copies && altered.length > 0 && (!shared || originals.length > 0)))
        this.#shown.delete(item);
      else this.#shown.set(item, [...shown.values()]);
    }
    return listings.map((listing) => known.get(listing) ?? listing);
  }

  #index(): void {
    if (this.#shown.size > MAX_RECALLED) this.#shown.clear();
    for (const listing of this.#recent.splice(0)) appendTo(this.#shown, itemOf(listing), listing);
  }
}

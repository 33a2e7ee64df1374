import type { Listing } from "../identity/listing.ts";
import { valuesFact } from "../moves/facts.ts";
import type { Ledger } from "../store/ledger.ts";
import { lastComparable } from "../verdicts/changes.ts";
import { annotate, type Checked } from "./checked.ts";

export const hasPrevious = ({ status, listing }: Checked): boolean =>
  status === "gone" || (status === "updated" && listing.identity.values !== undefined);

/** The verdicts again. Each update and each leaving has the values that its named content fields had before. */
export async function withPrevious<T>(ledger: Ledger, checked: Checked<T>[]): Promise<Checked<T>[]> {
  const changes = checked.filter(hasPrevious).flatMap(({ listing, standing }) => {
    const before = lastComparable(listing.hashes, standing.versions);
    return before ? { listing, before } : [];
  });
  const previous = new Map<Listing, string | undefined>();
  for (const chunk of ledger.chunks(changes)) {
    const draft = await ledger.look({ facts: chunk.map(({ before }) => valuesFact(before)) });
    for (const { listing, before } of chunk)
      previous.set(listing, before.listing?.identity.values ?? draft.row("facts", valuesFact(before)));
  }
  return annotate(checked, (listing) =>
    previous.get(listing) ? listing.with({ previous: previous.get(listing) }) : undefined,
  );
}

import type { Listing } from "../identity/listing.ts";
import { valuesFact } from "../moves/facts.ts";
import type { Ledger } from "../store/ledger.ts";
import { lastComparable } from "../verdicts/changes.ts";
import type { Checked } from "./checked.ts";

export const hasPrevious = ({ status, listing }: Checked): boolean =>
  status === "gone" || (status === "updated" && listing.identity.values !== undefined);

/** For each update, and each leaving, the values that its named content fields had before. */
export async function previousValues(
  ledger: Ledger,
  checked: readonly Checked[],
): Promise<Map<Listing, string | undefined>> {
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
  return previous;
}

import { messageOf } from "../errors.ts";
import type { Listing } from "../identity/listing.ts";
import { pruneIfOverLimit } from "../retention/prune.ts";
import type { Ledger } from "../store/ledger.ts";
import type { StoryMemory } from "../stories/story-memory.ts";

/** What a batch is worked at: one consumer's ledger and, with `sameStory`, its recent stories. */
export interface Desk {
  readonly ledger: Ledger;
  readonly stories: StoryMemory | undefined;
}

/** After a write. The records are safe by now, so a failure here must not read as a failure to record. */
export async function upkeep({ ledger, stories }: Desk, added: readonly Listing[]): Promise<void> {
  try {
    await stories?.remember(added);
    await pruneIfOverLimit(ledger);
  } catch (error) {
    ledger.setup.warn("upkeep_failed", `The items are recorded, but upkeep failed: ${messageOf(error)}`);
  }
}

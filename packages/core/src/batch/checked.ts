import type { Listing } from "../identity/listing.ts";
import type { Standing, Status } from "../verdicts/judge.ts";

/** A listing with its batch's answer. */
export interface Checked<T = unknown> {
  readonly item: T;
  readonly listing: Listing<T>;
  readonly status: Status | "same_story" | "skipped";
  readonly standing: Standing;
  /** It is known only through this fresh listing, earlier in the batch. */
  readonly repeatOf?: Listing | undefined;
}

/** One input of a poll, as its reader found it. */
export interface PollInput {
  readonly name?: string | undefined;
  /** The source of its items, for when it has none. */
  readonly source?: string | undefined;
  /** It was read to its end, had at least one byte, and no entry was left out. */
  readonly complete: boolean;
}

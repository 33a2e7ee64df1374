import type { Answer } from "../batch/batch.ts";
import type { Checked } from "../batch/checked.ts";
import type { Hashes } from "../identity/hashes.ts";
import type { Listing } from "../identity/listing.ts";
import type { Owed } from "../moves/queue.ts";
import type { Fate } from "./session.ts";

/** What became of a listing, in the end. `interrupted` and `failed` come with an error. */
export type Outcome = Exclude<Fate, "unstarted"> | "deferred" | "same_story" | "skipped";
export type OnOutcome<T> = (listing: Listing<T>, outcome: Outcome, error?: unknown, wasPending?: boolean) => void;

/** Gathers what becomes of a call's listings, to give in the batch's order. */
export class Outcomes<T> {
  readonly #checked: readonly Checked<T>[];
  readonly #onOutcome: OnOutcome<T>;
  /** By their hashes, which every copy of a listing shares. */
  readonly #own = new Map<Hashes, { readonly outcome: Outcome; readonly error?: unknown }>();

  constructor({ checked, told }: Answer<T>, onOutcome: OnOutcome<T>) {
    this.#checked = checked;
    this.#onOutcome = onOutcome;
    for (const { hashes } of told) this.#own.set(hashes, { outcome: "same_story" });
  }

  /** A pending item's outcome is passed on at once, so that a long backlog takes no memory. */
  note({ listing, own }: Owed<T>, outcome: Outcome, error?: unknown): void {
    if (own && !this.#own.has(listing.hashes)) this.#own.set(listing.hashes, { outcome, error });
    else if (outcome !== "busy" && outcome !== "already_seen") this.#onOutcome(listing, outcome, error, true);
    if (outcome !== "done") return;
    for (const follower of (listing.notes.followers ?? []) as Listing<T>[]) {
      if (own) this.#own.set(follower.hashes, { outcome: "same_story" });
      else this.#onOutcome(follower, "same_story");
    }
  }

  refusalOf({ hashes }: Listing<T>): "given_up" | "busy" | undefined {
    const outcome = this.#own.get(hashes)?.outcome;
    return outcome === "given_up" || outcome === "busy" ? outcome : undefined;
  }

  report(): void {
    for (const { listing, status, repeatOf } of this.#checked) {
      const { outcome = "deferred", error } = this.#own.get((repeatOf ?? listing).hashes) ?? {};
      if (repeatOf) this.#onOutcome(listing, ofRepeat(outcome));
      else this.#onOutcome(listing, status === "already_seen" || status === "skipped" ? status : outcome, error);
    }
  }
}

/** A repeat is known only if what it repeats was delivered. */
function ofRepeat(first: Outcome): Outcome {
  if (first === "done" || first === "already_seen") return "already_seen";
  return first === "busy" ? first : "deferred";
}

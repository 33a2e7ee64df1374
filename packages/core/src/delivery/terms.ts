import type { PollInput } from "../batch/checked.ts";
import type { ConsumerState } from "../batch/consumer-state.ts";
import { HOUR, MINUTE, parseDuration } from "../duration.ts";
import type { Options } from "../options.ts";
import type { Claimant } from "../outbox/moves.ts";
import type { Owed } from "../outbox/queue.ts";
import { mergeSettings } from "../settings.ts";

/** What an interface knows about a call, beyond the user's options. */
export interface Poll {
  /** What was read. Absent if nothing was polled: the call then takes all that is pending. */
  readonly inputs?: readonly PollInput[] | undefined;
  /** One item, given as such, and not a list that happens to have one. */
  readonly lone?: boolean | undefined;
  readonly dryRun?: boolean | undefined;
}

/** Whose pending items a poll takes: those of these hashed sources, and perhaps all that `enqueue` has queued. */
export interface Reach {
  readonly sources: readonly string[];
  readonly enqueued: boolean;
}

export interface RunOptions extends Options<"process">, Poll {
  /** The most items for one call of the handler. Without it, the handler takes one version at a time. */
  readonly batchSize?: number | undefined;
  /** After a timeout, wait for the handler or the destination to end. It must then heed its signal. */
  readonly patient?: boolean | undefined;
  /** Aborts the running handlers, which `signal` lets finish. Abort `signal` with it. */
  readonly interrupt?: AbortSignal | undefined;
  /** It takes no item that it has not listed, as more of its input is to come. */
  readonly listedOnly?: boolean | undefined;
  /** A claim holds each version of an edited item, and not only its last. */
  readonly everyVersion?: boolean | undefined;
  /** Names the claim. A later claim of that name takes over what this one still holds. */
  readonly owner?: string | undefined;
  /** Is asked before each item is claimed, of those held and that one. It may be asked twice. A no ends the claim. */
  readonly fits?: ((items: readonly Owed[]) => boolean) | undefined;
  /** A claim names up to this many of the items that it has left. */
  readonly preview?: number | undefined;
  /** That of an earlier claim, which this one goes on with. */
  readonly reach?: Reach | undefined;
}

const DEFAULT_LEASE = MINUTE;
const DEFAULT_BACKOFF = 6 * HOUR;

/** A call's options over the consumer's settings. */
export const termsOf = ({ ledger }: ConsumerState, options: RunOptions): RunOptions =>
  mergeSettings(ledger.setup.settings, options);

export function claimantOf({ ledger }: ConsumerState, options: RunOptions, isGuard: boolean): Claimant {
  const { owner, lease, maxAttempts, backoff, expireAfter } = options;
  return {
    reader: ledger.setup,
    owner: owner ?? crypto.randomUUID().slice(-12),
    length: lease === undefined ? DEFAULT_LEASE : parseDuration(lease),
    maxAttempts: maxAttempts ?? Number.POSITIVE_INFINITY,
    isGuard,
    backoff: backoff === undefined ? DEFAULT_BACKOFF : parseDuration(backoff, "`backoff`", true),
    expireAfter: expireAfter === undefined ? Number.POSITIVE_INFINITY : parseDuration(expireAfter),
  };
}

import type { PollInput } from "../batch/checked.ts";
import type { Desk } from "../batch/desk.ts";
import type { Options } from "../options.ts";
import { mergeSettings } from "../settings.ts";

/** What an interface knows about a call, beyond the user's options. */
export interface Poll {
  /** What was read. Absent if nothing was, as when only the pending items are wanted. */
  readonly inputs?: readonly PollInput[] | undefined;
  /** One item, given as such. Its handler may be ignoring its argument, so it is handed no other. */
  readonly lone?: boolean | undefined;
  readonly dryRun?: boolean | undefined;
}

export type RunOptions = Options<"process"> & Poll;

/** A call's options over the consumer's settings. */
export const termsOf = ({ ledger }: Desk, options: RunOptions): RunOptions =>
  mergeSettings(ledger.setup.settings, options);

export interface ProcessTerms extends RunOptions {
  /** The most items for one call of the handler; 1 by default. */
  readonly batchSize?: number | undefined;
  /** After a timeout, wait for the handler to end. It must then heed its signal. */
  readonly patient?: boolean | undefined;
}

import { leaseLost } from "./lease.ts";

const RENEWALS_PER_LEASE = 3;
const LONGEST_TIMER = 2 ** 31 - 1;

/** Work that runs under a lease. Its signal is made only if asked for, as that costs more than the rest of a claim. */
export class Running {
  /** Renewal periods since the lease was last confirmed. */
  unconfirmed = 0;
  #controller: AbortController | undefined;

  get controller(): AbortController {
    this.#controller ??= new AbortController();
    return this.#controller;
  }
}

export const renewalPeriod = (duration: number): number => Math.min(duration / RENEWALS_PER_LEASE, LONGEST_TIMER);

/**
 * Calls `renew` every period until stopped with the function that it returns. Work that has gone a whole lease
 * without a confirmed renewal is aborted: the store may be out of our reach and still serve another run.
 */
export function keepRenewing(
  { duration, recordFirst }: { readonly duration: number; readonly recordFirst: boolean },
  running: () => Iterable<Running>,
  renew: () => void,
): () => void {
  const timer = setInterval(() => {
    for (const work of running()) {
      work.unconfirmed++;
      if (work.unconfirmed >= RENEWALS_PER_LEASE && !recordFirst) work.controller.abort(leaseLost());
    }
    renew();
  }, renewalPeriod(duration));
  return () => clearInterval(timer);
}

import { askFor, endLease, renew } from "../outbox/moves.ts";
import type { Ledger } from "../store/ledger.ts";
import type { Held, Holder } from "./held.ts";
import { leaseLost, Renewal, renewalPeriod, Work } from "./renewal.ts";

/** Keeps one owner's leases alive, from a claim until its item is recorded or given back. */
export class Leases<T> {
  /** In the order taken. */
  readonly held = new Set<Held<T>>();
  readonly #renewal = new Renewal(() => this.#renewAll());
  holder: Holder;
  readonly #ledger: Ledger;
  readonly #interrupt: AbortSignal | undefined;
  #renewedAt: number;

  constructor(ledger: Ledger, holder: Holder, interrupt?: AbortSignal) {
    this.#ledger = ledger;
    this.#interrupt = interrupt;
    this.holder = holder;
    this.#renewedAt = ledger.setup.now();
  }

  /** Runs `act` with the leases of these items kept alive. Its work is aborted if they are lost, or by `interrupt`. */
  async during<Result>(held: readonly Held<T>[], act: (work: Work<Held<T>>) => Result): Promise<Awaited<Result>> {
    const work = new Work(held);
    this.#renewal.start(work, this.holder.length);
    if (this.#interrupt?.aborted) this.#abortAll();
    // One listener for all, as Node warns of more than ten.
    this.#interrupt?.addEventListener("abort", this.#abortAll);
    try {
      return await act(work);
    } finally {
      this.#renewal.end(work);
      if (this.#renewal.running.size === 0) this.#interrupt?.removeEventListener("abort", this.#abortAll);
    }
  }

  readonly #abortAll = (): void => {
    for (const { controller } of this.#renewal.running) controller.abort(this.#interrupt?.reason);
  };

  /** Whether the timer's first renewal would come too late for leases that have aged since they were taken. */
  get isRenewalDue(): boolean {
    return this.#ledger.setup.now() - this.#renewedAt >= renewalPeriod(this.holder.length);
  }

  async extend(length = this.holder.length): Promise<void> {
    const before = this.holder;
    this.holder = { ...before, length };
    const stands = await this.#renewal.renew().catch((error) => {
      // The timer keeps its period, so the leases that it renews must keep their length.
      this.holder = before;
      throw error;
    });
    if (length !== before.length) this.#renewal.reset(length);
    if (!stands) throw leaseLost();
  }

  /** For a handler that has timed out: no successor may overlap it. If this fails, the lease simply runs out. */
  keepUntil({ versions }: Held<T>, ended: Promise<unknown>): void {
    const apply = (move: typeof endLease): void => {
      this.#ledger
        .update(askFor(versions), (draft) => versions.map((owed) => move(draft, owed, this.holder)))
        .catch(() => {});
    };
    const timer = setInterval(apply, renewalPeriod(this.holder.length), renew).unref();
    void ended.then(() => {
      clearInterval(timer);
      apply(endLease);
    });
  }

  async #renewAll(): Promise<ReadonlySet<Held<T>>> {
    const ledger = this.#ledger;
    ledger.setup.checkOpen();
    const startedAt = ledger.setup.now();
    const lost = new Set<Held<T>>();
    for (const chunk of this.holder.recordFirst ? [] : ledger.chunks([...this.held])) {
      const versions = chunk.flatMap((held) => held.versions.map((owed) => ({ held, owed })));
      const rows = await ledger.update(askFor(versions.map(({ owed }) => owed)), (draft) =>
        versions.map(({ owed }) => renew(draft, owed, this.holder)),
      );
      for (const [at, { held, owed }] of versions.entries()) {
        // One that has ended meanwhile has no lease left to lose.
        if (!this.held.has(held)) continue;
        if (rows[at]) owed.row = rows[at];
        else lost.add(held);
      }
    }
    if (lost.size === 0) this.#renewedAt = startedAt;
    return lost;
  }
}

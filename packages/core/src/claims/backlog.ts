import type { Desk } from "../batch/desk.ts";
import { recordAll } from "../batch/mark.ts";
import { byDate } from "../batch/order.ts";
import { addIfNew, chunksOf } from "../collections.ts";
import { leaseNames } from "../moves/lease.ts";
import { type PendingRow, parseRow, RANKS, rankOf, revive, rowAt } from "../moves/pending-row.ts";
import type { Owed } from "../moves/queue.ts";

export interface Order {
  /** The pending items of earlier runs come too. */
  readonly drains: boolean;
  /** Those that failed go last, or a few that always fail would use up the limit for ever. */
  readonly limited: boolean;
  readonly oldestFirst: boolean;
  /** By when they were queued, whether or not they have failed. */
  readonly strict: boolean;
  readonly dryRun: boolean;
}

/** All that is held of a pending item while the whole backlog is sorted. */
interface Place {
  readonly name: string | undefined;
  readonly order: string;
  readonly rank: string;
  readonly date: string | undefined;
}

const PAGE = 500;

const inOrderOf = (part: "order" | "rank") => (a: Place, b: Place) => (a[part] < b[part] ? -1 : 1);

/** A run's own items: those that go first, and those that have failed and so take turns after the backlog. */
export function ownInTurn<T>(own: readonly Owed<T>[], { limited, strict }: Pick<Order, "limited" | "strict">) {
  const goesLast = ({ row }: Owed<T>): boolean => limited && !strict && row.attempts > 0;
  const last = own.filter(goesLast).sort((a, b) => (rankOf(a.row) < rankOf(b.row) ? -1 : 1));
  return [own.filter((owed) => !goesLast(owed)), last] as const;
}

/** What a run owes, in the order to take it: its own list, and the pending items a page at a time. */
export class Backlog<T> {
  readonly #desk: Desk;
  readonly #own: readonly Owed<T>[];
  readonly #order: Order;
  readonly #ownByName = new Map<string | undefined, Owed<T>>();
  /** The rows that were offered and are still there. A failure moves a row ahead of the reader, to be met again. */
  readonly #offered = new Set<string | undefined>();

  constructor(desk: Desk, own: readonly Owed<T>[], order: Order) {
    this.#desk = desk;
    this.#own = own;
    this.#order = order;
    if (order.drains) for (const owed of own) this.#ownByName.set(owed.name, owed);
  }

  /** Its row is gone, so there is nothing to remember. */
  paid({ name }: Owed<T>): void {
    this.#offered.delete(name);
  }

  async *pages(): AsyncGenerator<readonly Owed<T>[]> {
    const { drains, limited, oldestFirst, strict } = this.#order;
    if (drains && (oldestFirst || strict || this.#desk.stories)) return yield* this.#sorted(this.#own);
    const [first, last] = ownInTurn(this.#own, this.#order);
    yield first;
    const failed = new Set(last);
    if (drains && !limited && (await this.#hasTried())) return yield* this.#sorted([]);
    for (const rank of drains ? [RANKS.untried, RANKS.tried] : []) {
      for await (const page of this.#desk.ledger.store.raw.rows("pending", rank)) {
        const rows = page.map(({ name, text }) => [name, parseRow(text)] as const);
        yield this.#owed(rows, (own) => failed.delete(own));
      }
    }
    yield [...failed];
  }

  async #hasTried(): Promise<boolean> {
    for await (const page of this.#desk.ledger.store.raw.rows("pending", RANKS.tried)) {
      if (page.some(({ name }) => !this.#ownByName.has(name))) return true;
    }
    return false;
  }

  /** For an order that the ranks do not give. Only the names are held, and the rows are read again in turn. */
  async *#sorted(own: readonly Owed<T>[]): AsyncGenerator<readonly Owed<T>[]> {
    const { ledger } = this.#desk;
    const { limited, oldestFirst, strict } = this.#order;
    const placeOf = (name: string | undefined, row: PendingRow): Place => ({
      name,
      order: row.order,
      rank: rankOf(row),
      date: row.kept.seen.published,
    });
    const owedAt = new Map(
      own.map((owed) => [placeOf(owed.name, { ...owed.row, kept: { ...owed.row.kept, item: "" } }), owed]),
    );
    let places = [...owedAt.keys()];
    // A row that another run fails meanwhile moves ahead of this reader.
    const met = new Set(this.#ownByName.keys());
    for (const rank of [RANKS.untried, RANKS.tried]) {
      for await (const page of ledger.store.raw.rows("pending", rank)) {
        for (const { name, text } of page) {
          const row = addIfNew(met, name) && parseRow(text);
          if (row) places.push(placeOf(name, row));
        }
      }
    }
    places.sort(inOrderOf("order"));
    if (oldestFirst) places = byDate(places, ({ date }) => date);
    else if (!strict) places = [...owedAt.keys(), ...places.filter((place) => !owedAt.has(place))];
    const goesLast = ({ rank }: Place): boolean => limited && !strict && rank.startsWith(RANKS.tried);
    places = [...places.filter((place) => !goesLast(place)), ...places.filter(goesLast).sort(inOrderOf("rank"))];
    for (const page of chunksOf(places, PAGE)) {
      const names = page.flatMap((place) => (owedAt.has(place) ? [] : (place.name as string)));
      const draft = await ledger.look({ pending: names });
      const others = this.#owed(
        names.map((name) => [name, rowAt(draft, name)]),
        () => false,
      );
      const byName = new Map(others.map((owed) => [owed.name, owed]));
      yield await this.#withStories(page.flatMap((place) => owedAt.get(place) ?? byName.get(place.name) ?? []));
    }
  }

  #owed(rows: readonly (readonly [string, PendingRow | undefined])[], isDue: (own: Owed<T>) => boolean): Owed<T>[] {
    const { setup, store } = this.#desk.ledger;
    return rows.flatMap(([name, row]): Owed<T> | [] => {
      const own = this.#ownByName.get(name);
      if (own) return isDue(own) ? own : [];
      if (row?.kept.item === undefined || !addIfNew(this.#offered, name)) return [];
      const listing = revive<T>(row.kept, setup.lens);
      return { listing, row, name, leases: leaseNames(listing, store.heritage), own: false };
    });
  }

  /** Reports of one story that were queued by different polls meet only now. */
  async #withStories(owed: Owed<T>[]): Promise<Owed<T>[]> {
    const fresh = owed.filter(({ row }) => row.status === "new").map(({ listing }) => listing);
    const retold = await this.#desk.stories?.sort(fresh);
    if (!retold) return owed;
    // This call's own items have had their answer, so they can only gain followers.
    const own = new Set(this.#own.map(({ listing }) => listing.hashes));
    const told = retold.told.filter(({ hashes }) => !own.has(hashes));
    if (told.length > 0 && !this.#order.dryRun) await recordAll(this.#desk, told);
    return owed.flatMap((one) => {
      const listing = retold.annotated.get(one.listing) ?? one.listing;
      if (listing.notes.skipped) return one.own ? one : [];
      const followers = listing.notes.followers?.filter(({ hashes }) => !own.has(hashes));
      return { ...one, listing: listing.with({ followers }) };
    });
  }
}

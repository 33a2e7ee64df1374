import assert from "node:assert/strict";
import type { Attempt } from "@seen/core";
import { type Entry, FIELDS } from "./history.ts";
import type { Listed, Reference } from "./reference.ts";
import { differ } from "./same-item.ts";

interface Debt {
  readonly entry: Entry;
  /** A newer listing or a record may have taken its place. */
  excused: boolean;
  /** Its last attempt, if that is known. */
  last: Pick<Attempt, "attempt" | "idempotencyKey"> | undefined;
}

const alone = (item: Entry): Listed => ({ item });

/** What the runs have been shown and have not delivered. */
export class Owed {
  readonly #model: Reference;
  readonly #debts = new Map<number, Debt>();
  /** The serials that may have replaced a pending listing. */
  readonly #heirs = new Set<number>();
  readonly #deliveredKeys = new Map<string, Entry>();

  constructor(model: Reference) {
    this.#model = model;
  }

  /** The serials that must be pending. */
  get due(): number[] {
    return [...this.#debts].filter(([, { excused }]) => !excused).map(([serial]) => serial);
  }

  has(serial: number): boolean {
    return this.#debts.has(serial);
  }

  add(fresh: readonly Listed[]): void {
    const earlier = [...this.#debts.values()];
    for (const listed of fresh) {
      const entry = listed.item as Entry;
      const [only, ...others] = earlier.filter((debt) => this.#model.maybeSame(listed, debt.entry));
      const hasRival = fresh.some((other) => other !== listed && only && this.#model.maybeSame(other, only.entry));
      const isHeir =
        only?.excused === false &&
        others.length === 0 &&
        !hasRival &&
        only.entry.title === entry.title &&
        only.entry.url === entry.url &&
        only.entry.id === entry.id &&
        only.entry.media === entry.media &&
        only.entry.source_id === entry.source_id &&
        this.#model.surelySame(listed, only.entry);
      this.#debts.set(entry.serial, { entry, excused: false, last: isHeir ? only.last : undefined });
    }
    for (const heir of fresh) {
      for (const debt of earlier.filter(({ entry }) => this.#model.maybeSame(heir, entry))) {
        debt.excused = true;
        this.#heirs.add((heir.item as Entry).serial);
      }
    }
  }

  /** Excuses those that the records may cover by now. */
  review(recorded?: Listed): void {
    for (const debt of this.#debts.values()) {
      const isReplaced = recorded !== undefined && this.#model.maybeSame(recorded, debt.entry);
      debt.excused ||= isReplaced || this.#model.allowed(alone(debt.entry)).includes("s");
    }
  }

  /** Checks that an item may be offered, and with this attempt and key. */
  offer(serial: number, { status, attempt, idempotencyKey }: Attempt): Listed {
    const debt = this.#debts.get(serial);
    assert.ok(debt, `${serial} was offered and is not owed`);
    const listed = alone(debt.entry);
    const delivered = this.#deliveredKeys.get(idempotencyKey);
    // A listing that replaced a pending one took its key, though later evidence may tell the two apart.
    const wasHandedOn = status === "new" && delivered && this.#heirs.has(delivered.serial);
    const isOther = delivered && !wasHandedOn && FIELDS.some((field) => differ(delivered, debt.entry, field));
    assert.ok(!isOther, `${serial} has the key of another delivery, so a receiver would drop it`);
    if (debt.last && !debt.excused) {
      assert.equal(idempotencyKey, debt.last.idempotencyKey, `${serial} has another key than before`);
      assert.equal(attempt, debt.last.attempt + 1, `${serial} has the wrong attempt`);
    }
    debt.last = { attempt, idempotencyKey };
    return listed;
  }

  paid(serial: number, { idempotencyKey }: Attempt): void {
    this.#deliveredKeys.set(idempotencyKey, (this.#debts.get(serial) as Debt).entry);
    this.#debts.delete(serial);
  }
}

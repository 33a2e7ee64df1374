import type { Fingerprint } from "../identity/fingerprint.ts";
import type { Heritage } from "../identity/hashes.ts";
import type { Entry } from "../identity/record.ts";
import { History } from "../verdicts/history.ts";
import { Judge, type Policy, type Survey } from "../verdicts/judge.ts";
import type { Change, Query, Row, Snapshot, Table } from "./backend.ts";

export interface Terms {
  readonly heritage: Heritage;
  readonly policy: Policy;
  readonly now: number;
}

/** Values by name, as read and then as changed. */
class Edits<Value> {
  readonly changed = new Map<string, Value | undefined>();
  readonly #texts = new Map<string, string | undefined>();

  constructor(names: readonly string[] = [], texts: readonly (string | undefined)[] = []) {
    for (let at = 0; at < texts.length; at++) if (texts[at]) this.#texts.set(names[at] as string, texts[at]);
  }

  get(name: string): string | undefined {
    return this.#texts.get(name);
  }

  set(name: string, value: Value | undefined, text: string | undefined): void {
    this.#texts.set(name, text);
    this.changed.set(name, value);
  }
}

/**
 * What one read found, and the change that is being decided on it. A decision reads its own writes, so the decisions
 * of several callers can follow each other on one draft. It must change nothing else: a store may ask for it again.
 */
export class Draft {
  readonly history: History;
  readonly hasState: boolean;
  /** This machine's time, which records get. */
  readonly now: number;
  /** The time that leases go by: the store's own, if it serves several machines. */
  readonly clock: number;
  readonly #policy: Policy;
  readonly #query: Query;
  readonly #snapshot: Snapshot;
  readonly #add: Entry[] = [];
  #remove: Set<Fingerprint> | undefined = undefined;
  #leases: Edits<string> | undefined = undefined;
  readonly #tables: Partial<Record<Table, Edits<Omit<Row, "name">>>> = {};

  constructor(query: Query, snapshot: Snapshot, { heritage, policy, now }: Terms) {
    this.history = new History(snapshot.fingerprints, heritage);
    this.hasState = snapshot.header !== undefined;
    this.now = now;
    this.clock = snapshot.now ?? now;
    this.#policy = policy;
    this.#query = query;
    this.#snapshot = snapshot;
  }

  judge(survey?: Survey, history = this.history): Judge {
    return new Judge(history, this.#policy, this.now, survey);
  }

  add(entry: Entry): void {
    this.#add.push(entry);
  }

  remove(fingerprint: Fingerprint): void {
    this.#remove = (this.#remove ?? new Set()).add(fingerprint);
  }

  lease(name: string): string | undefined {
    return this.#leaseEdits().get(name);
  }

  setLease(name: string, lease: string | undefined): void {
    this.#leaseEdits().set(name, lease, lease);
  }

  row(table: Table, name: string): string | undefined {
    return this.#edits(table).get(name);
  }

  setRow(table: Table, name: string, row: Omit<Row, "name"> | undefined): void {
    this.#edits(table).set(name, row, row?.text);
  }

  change(): Change | undefined {
    const some = <Value>(edits: Edits<Value> | undefined) => (edits?.changed.size ? edits.changed : undefined);
    const [leases, pending, facts] = [some(this.#leases), some(this.#tables.pending), some(this.#tables.facts)];
    if (this.#add.length === 0 && !this.#remove && !leases && !pending && !facts) return undefined;
    return { add: this.#add, remove: this.#remove && [...this.#remove], leases, pending, facts };
  }

  #leaseEdits(): Edits<string> {
    this.#leases ??= new Edits(this.#query.leases, this.#snapshot.leases);
    return this.#leases;
  }

  #edits(table: Table): Edits<Omit<Row, "name">> {
    this.#tables[table] ??= new Edits(this.#query[table], this.#snapshot[table]);
    return this.#tables[table];
  }
}

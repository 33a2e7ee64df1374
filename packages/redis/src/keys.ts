/** The keys that a query reads. docs/formats.md says what each holds. */
const QUERIED_KEYS = ["index", "versions", "records", "order", "leases", "pending", "facts", "clock"] as const;
/** All of a consumer's keys, in the order that scripts take them. */
export const KEY_NAMES = [...QUERIED_KEYS, "pending_order", "facts_order", "clusters", "sources"] as const;
export type KeyName = (typeof KEY_NAMES)[number];

/** A field with a long value. Redis keeps a small hash of short values as a list, and would search it for each lease. */
export const PADDING = "~";

export class Keys {
  readonly prefix: string;
  readonly queried: readonly string[];
  readonly all: readonly string[];

  constructor(consumer: string) {
    // The braces put all of a consumer's keys in one cluster slot.
    this.prefix = `seen:{${consumer}}:`;
    this.queried = QUERIED_KEYS.map((name) => this.of(name));
    this.all = KEY_NAMES.map((name) => this.of(name));
  }

  of(name: KeyName): string {
    return this.prefix + name;
  }
}

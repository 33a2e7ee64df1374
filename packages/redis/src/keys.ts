/** A consumer's keys, in the order that every script takes them. docs/formats.md says what each holds. */
export const KEY_NAMES = [
  "index",
  "records",
  "order",
  "leases",
  "clusters",
  "sources",
  "pending",
  "pending_order",
  "facts",
  "facts_order",
  "clock",
] as const;
export type KeyName = (typeof KEY_NAMES)[number];

/** A field with a long value. Redis keeps a small hash of short values as a list, and would search it for each lease. */
export const PADDING = "~";

export class Keys {
  readonly prefix: string;
  readonly all: readonly string[];

  constructor(consumer: string) {
    // The braces put all of a consumer's keys in one cluster slot.
    this.prefix = `seen:{${consumer}}:`;
    this.all = KEY_NAMES.map((name) => this.of(name));
  }

  of(name: KeyName): string {
    return this.prefix + name;
  }
}

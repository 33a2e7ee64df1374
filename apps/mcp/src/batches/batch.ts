import { SeenError } from "@seen/core";
import * as z from "zod";
import { count } from "../tool.ts";
import { type Entry, entrySchema } from "./entry.ts";

/** The items of a poll that are not listed. */
export const tally = z.object({
  already_seen: count,
  skipped: count.optional().describe("Recorded without delivery, by the settings firstPoll or publishedWithin"),
  deferred: count.optional().describe("At least this many fresh items are left for a later call"),
  busy: count.optional().describe("Claimed by another run, or by an earlier call"),
  busy_until: z.string().optional().describe("When the last of those claims ends"),
  given_up: count.optional().describe("Out of attempts; seen_pending lists them"),
});
export type Tally = z.infer<typeof tally>;

const headSchema = z.object({
  version: z.literal(2),
  consumer: z.string(),
  tally,
  /** In the first part. */
  brief: z.boolean().optional(),
  size: count,
  /** The numbers of this part's same-story entries. */
  reports: z.array(count),
  claim: z
    .object({
      lease: z.string(),
      /** In the first part. */
      owner: z.string().optional(),
      /** When the claim on this part ends, if it holds anything. */
      until: z.string().optional(),
      /** How many items later parts may claim. */
      rest: count,
      /** In the first part: the idempotency keys of those of them that were in the call's input. */
      given: z.array(z.string()).optional(),
      /** In the first part, if its call had input: whose pending items later parts may claim. */
      reach: z.object({ sources: z.array(z.string()).readonly(), enqueued: z.boolean() }).optional(),
    })
    .optional(),
});
type Head = z.infer<typeof headSchema>;

/** What one call adds to a batch. Only a claim has more than one. */
export interface Part extends Pick<Head, "consumer" | "tally" | "brief" | "claim"> {
  readonly entries: readonly Entry[];
}

/** A head, and a line for each entry. */
export function textOfPart({ entries, ...head }: Part): string {
  const reports = entries.filter(({ status }) => status === "same_story").map(({ shown }) => shown.n);
  const lines = [{ version: 2, ...head, size: entries.length, reports }, ...entries];
  return lines.map((line) => JSON.stringify(line)).join("\n");
}

export const FILTER_AGAIN =
  "Call seen_filter again, and commit what you have delivered under its new batch and numbers, without delivering again";

/** What one `seen_filter` found. An entry is parsed when it is asked for, so a page costs little of a long batch. */
export class Batch {
  readonly name: string;
  readonly #heads: Head[] = [];
  readonly #lines: string[] = [];

  constructor(name: string, firstPart: string) {
    this.name = name;
    this.add(firstPart);
  }

  add(part: string): void {
    const [first = "", ...lines] = part.split("\n");
    const head = this.#parse(headSchema, first);
    if (head.size !== lines.length) throw this.#unreadable();
    this.#heads.push(head);
    for (const line of lines) this.#lines.push(line);
  }

  get head(): Head {
    return this.#heads[0] as Head;
  }

  get size(): number {
    return this.#lines.length;
  }

  /** How many items its cursor may still claim. */
  get unclaimed(): number {
    return this.#heads.at(-1)?.claim?.rest ?? 0;
  }

  get reports(): number[] {
    return this.#heads.flatMap(({ reports }) => reports);
  }

  entry(n: number): Entry {
    return this.#parse(entrySchema, this.#lines[n - 1] ?? "");
  }

  /** The part that has the entry after this number, and the number of its last. */
  partAfter(after: number): { head: Head | undefined; end: number } {
    let end = 0;
    for (const head of this.#heads) {
      end += head.size;
      if (end > after) return { head, end };
    }
    return { head: undefined, end };
  }

  /** To the end of their part. */
  *entriesAfter(after: number): Generator<Entry> {
    const { end } = this.partAfter(after);
    for (let n = after + 1; n <= end; n++) yield this.entry(n);
  }

  #parse<T>(schema: z.ZodType<T>, line: string): T {
    try {
      return schema.parse(JSON.parse(line));
    } catch (cause) {
      throw this.#unreadable(cause);
    }
  }

  #unreadable(cause?: unknown): SeenError {
    const problem = "is damaged, or was saved by another version of seen";
    return new SeenError("store_damaged", `Batch ${this.name} ${problem}. ${FILTER_AGAIN}.`, { cause });
  }
}

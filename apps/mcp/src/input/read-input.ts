import { type Listing, SeenError } from "@seen/core";
import { type Consumer, fieldsSchema, reword } from "@seen/core/app";
import { type BatchInput, BatchReader, FORMATS } from "@seen/formats";
import * as z from "zod";
import { type Call, consumer, item } from "../tool.ts";
import { bytesOf, projectFile } from "./project-file.ts";

/** The arguments of the tools that take a list of items. */
export const itemsInput = z.strictObject({
  consumer,
  items: z.array(item).optional().describe("The items themselves. Prefer `file` for anything that was downloaded"),
  file: z.string().optional().describe("A feed, JSON, JSON Lines, CSV or text file inside the project's folder"),
  items_path: z.string().optional().describe("Where the list is in an API reply in `file`, such as data.children"),
  format: z.enum(FORMATS).optional().describe("Of `file`; by default told from its name and content"),
  encoding: z.string().optional().describe("Of `file`, if it is not UTF-8 and does not say so"),
  fields: z.optional(fieldsSchema()).describe("Dotted field paths, over the config's. Use the same ones on every run"),
  source: z.string().min(1).optional().describe("The items' source_id; for a feed, its site link by default"),
});
type ItemsInput = z.infer<typeof itemsInput>;

export interface Reading {
  readonly service: Consumer;
  readonly reader: BatchReader;
  readonly listings: Listing[];
  /** How many were left out, if any. A warning names them. */
  readonly invalid: number | undefined;
}

const MAX_INVALID_NAMED = 10;
const WORDS = new Map([
  ["items", "items_path"],
  ["markSurfaced", "seen_mark"],
]);

/** A message from the library, with the arguments and tools that stand for its options and methods. */
export function inArguments(message: string): string {
  return reword(
    message,
    (name, value) => WORDS.get(name) && `\`${WORDS.get(name)}${value ? `: ${JSON.stringify(value)}` : ""}\``,
  );
}

function inputsOf({ items, file, items_path, format, encoding }: ItemsInput, call: Call): BatchInput[] {
  if (file !== undefined && items === undefined) {
    const path = projectFile(call.project, file);
    return [{ name: file, open: () => ({ bytes: bytesOf(path) }) }];
  }
  if (items !== undefined && (file ?? items_path ?? format ?? encoding) === undefined) return [{ items }];
  throw new SeenError("invalid_input", "Pass either items, or file with its items_path, format and encoding.");
}

/** Reads the whole input before anything is checked or recorded, so a cut-off file changes nothing. */
export async function readInput(input: ItemsInput, call: Call, { trustSeen = false } = {}): Promise<Reading> {
  const { items_path: items, format, encoding, fields, source } = input;
  const service = await call.project.tracker.service(input.consumer);
  const problems: string[] = [];
  const named = (): string => {
    const unnamed = problems.length - MAX_INVALID_NAMED;
    return `${problems.slice(0, MAX_INVALID_NAMED).join("; ")}${unnamed > 0 ? `; and ${unnamed} more` : ""}`;
  };
  const reader = new BatchReader(
    service,
    inputsOf(input, call),
    { items, format, encoding, fields, source, trustSeen },
    {
      invalid: (_, unit, entries) =>
        entries.map(({ position, reason }) => problems.push(`${unit} ${position}: ${reason}`)),
      unreadable: ({ message }) => problems.push(message),
      empty: (name) => call.warn("empty_input", `${name} is empty. Did the source fail?`),
    },
  );
  const listings = await reader.all().catch((error) => {
    throw error.code === "invalid_item" ? new SeenError("invalid_item", `No item can be used: ${named()}.`) : error;
  });
  if (problems.length > 0) call.warn("invalid_item", `Left out, so report partial success: ${named()}.`);
  return { service, reader, listings, invalid: problems.length || undefined };
}

import { type Listing, SeenError } from "@seen/core";
import { type Consumer, fieldsSchema, serviceOf } from "@seen/core/app";
import { type BatchInput, BatchReader, FORMATS } from "@seen/formats";
import * as z from "zod";
import { type Call, consumer, item } from "../tool.ts";
import { projectFiles } from "./project-file.ts";

/** The arguments of the tools that take a list of items. */
export const itemsInput = z.strictObject({
  consumer,
  items: z.array(item).optional().describe("The items themselves. Prefer `file` for anything that was downloaded"),
  file: z
    .union([z.string(), z.array(z.string()).min(1)])
    .optional()
    .describe(
      "A feed, JSON, JSON Lines, CSV or text file inside the project's folder, or a list of all of a run's files",
    ),
  items_path: z.string().optional().describe("Where the list is in an API reply in `file`, such as data.children"),
  format: z.enum(FORMATS).optional().describe("Of `file`; by default told from its name and content"),
  encoding: z.string().optional().describe("Of `file`, if it is not UTF-8 and does not say so"),
  fields: z.optional(fieldsSchema()).describe("Dotted field paths, over the config's. Use the same ones on every run"),
  source: z
    .string()
    .min(1)
    .optional()
    .describe("The items' source_id, or {file} for each file's name; for a feed, its site link by default"),
});
export type ItemsInput = z.infer<typeof itemsInput>;

export interface Reading {
  readonly service: Consumer;
  readonly reader: BatchReader;
  readonly listings: Listing[];
  /** How many were left out, if any. A warning names them. */
  readonly invalid: number | undefined;
}

const MAX_NAMED = 10;

function named(problems: readonly string[]): string {
  const unnamed = problems.length - MAX_NAMED;
  return `${problems.slice(0, MAX_NAMED).join("; ")}${unnamed > 0 ? `; and ${unnamed} more` : ""}`;
}

function inputsOf({ items, file, items_path, format, encoding }: ItemsInput, call: Call): BatchInput[] {
  if (file !== undefined && items === undefined) return projectFiles(call.project, [file].flat());
  if (items !== undefined && (file ?? items_path ?? format ?? encoding) === undefined) return [{ items }];
  const pending = "For only the pending items, give seen_filter just consumer and claim";
  throw new SeenError(
    "invalid_input",
    `Pass either items, or file with its items_path, format and encoding. ${pending}.`,
  );
}

/** Reads the whole input before anything is checked or recorded. */
export async function readInput(input: ItemsInput, call: Call, { trustSeen = false } = {}): Promise<Reading> {
  const { items_path: items, format, encoding, fields, source } = input;
  const service = await serviceOf(call.project.tracker, input.consumer);
  const problems: string[] = [];
  const reader = new BatchReader(
    service,
    inputsOf(input, call),
    { items, format, encoding, fields, source, trustSeen },
    {
      invalid(name, unit, entries) {
        for (const { position, reason } of entries)
          problems.push(`${name ? `${name}: ` : ""}${unit} ${position}: ${reason}`);
      },
      unreadable: ({ message }) => call.warn("unreadable_input", `Report this source as failed: ${message}`),
      empty: (name) => call.warn("empty_input", `${name} is empty. Did the source fail?`),
    },
  );
  const listings = await reader.all().catch((error) => {
    if (error.code !== "invalid_item") throw error;
    throw new SeenError("invalid_item", `No item can be used: ${named(problems)}.`);
  });
  if (problems.length > 0) call.warn("invalid_item", `Left out, so report partial success: ${named(problems)}.`);
  return { service, reader, listings, invalid: problems.length || undefined };
}

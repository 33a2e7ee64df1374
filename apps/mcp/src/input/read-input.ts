import { SeenError, type Sighting } from "@seen/core";
import { fieldsSchema } from "@seen/core/app";
import {
  checkRequired,
  FORMATS,
  type InputChunk,
  identifyChunk,
  type ReadOptions,
  readItems,
  requiredRoles,
} from "@seen/formats";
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
  readonly sightings: Sighting<string | object>[];
  /** How many were left out, if any. A warning names them. */
  readonly invalid: number | undefined;
}

const MAX_INVALID_NAMED = 10;

/** Messages from the readers and from core suggest the CLI's flags. This adds the arguments that stand for them. */
export function explainFlags(message: string): string {
  const flags = new Set(message.match(/(?<=\s--|^--)(items|format|encoding|key|url|id|title|content)\b/g));
  const argumentFor = (flag: string): string =>
    flag === "items" ? "items_path" : flag in fieldsSchema().shape ? `fields.${flag}` : flag;
  const pairs = Array.from(flags, (flag) => `--${flag} is the argument ${argumentFor(flag)}`);
  return pairs.length > 0 ? `${message} (In seen_filter and seen_mark, ${pairs.join(", ")}.)` : message;
}

function chunksFor(input: ItemsInput, options: ReadOptions, call: Call): AsyncIterable<InputChunk> | InputChunk[] {
  const { items, file, items_path, format, encoding } = input;
  if (file !== undefined && items === undefined) {
    const bytes = bytesOf(projectFile(call.project, file));
    return readItems(bytes, { ...options, name: file, items: items_path, format, encoding });
  }
  if (items === undefined || (file ?? items_path ?? format ?? encoding) !== undefined) {
    throw new SeenError("invalid_input", "Pass either `items`, or `file` with its items_path, format and encoding.");
  }
  const numbered = items.map((value, at) => ({ value, position: at + 1 }));
  const chunk: InputChunk = { items: numbered, invalid: [], unit: "item", plain: false };
  // A string is its own key, whatever field holds the key of an object.
  const objects = numbered.filter(({ value }) => typeof value !== "string");
  if (objects.length > 0) checkRequired({ ...chunk, items: objects }, options);
  return [chunk];
}

/** Reads the whole input before anything is checked or recorded, so a cut-off file changes nothing. */
export async function readInput(input: ItemsInput, call: Call, { trustSeen = false } = {}): Promise<Reading> {
  const { tracker } = call.project;
  const fields = { ...tracker.settingsOf(input.consumer).fields, ...input.fields };
  const required = requiredRoles({ ...call.flags.fields, ...input.fields });
  const parts: Reading["sightings"][] = [];
  const problems: string[] = [];
  for await (const chunk of chunksFor(input, { fields, required, trustSeen }, call)) {
    const { reads, invalid } = await identifyChunk(tracker, input.consumer, chunk, {
      fields,
      source: input.source,
      trustSeen,
    });
    parts.push(reads.map(({ sighting }) => sighting));
    for (const { position, reason } of invalid) problems.push(`${chunk.unit} ${position}: ${reason}`);
  }
  if (parts.length === 0) call.warn("empty_input", `${input.file} is empty. Did the source fail?`);
  const sightings = parts.flat();
  if (problems.length === 0) return { sightings, invalid: undefined };

  const unnamed = problems.length - MAX_INVALID_NAMED;
  const named = `${problems.slice(0, MAX_INVALID_NAMED).join("; ")}${unnamed > 0 ? `; and ${unnamed} more` : ""}`;
  if (sightings.length === 0) throw new SeenError("invalid_item", `No item can be used: ${named}.`);
  call.warn("invalid_item", `Left out, so report partial success: ${named}.`);
  return { sightings, invalid: problems.length };
}

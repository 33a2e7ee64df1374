import { countsRows, valueAt } from "@seen/core/app";
import { type OpenInput, startsWithHeader, withInput } from "../detect.ts";
import type { Bytes, InvalidEntry } from "../input.ts";
import { exactJson } from "../json/exact.ts";
import { parseDocuments, parseLines } from "../json/values.ts";
import { invalidInput, naming } from "../refusals.ts";
import { isObject } from "../roles.ts";
import { isPortalId, knownOnlyByRowNumber } from "../row-numbers.ts";
import { LINE_BREAK, lineBatches, wholeText } from "../text/split.ts";
import { checkHashOptions, digestIn, recipeFor, wantsHash } from "./hashes.ts";
import { entriesOfDocument } from "./json-shapes.ts";
import { entriesOfLines } from "./line-shapes.ts";
import { recordLine, recordOf, STATE_FIELDS } from "./record.ts";
import type { Entry, HashRecipe, ImportedRecord, StateChunk, StateOptions } from "./state.ts";

interface Batch {
  /** Lines that are records already. */
  readonly own: string[];
  readonly entries: Entry[];
  readonly invalid: InvalidEntry[];
  /** The file is one JSON array of strings. */
  readonly bareArray?: boolean;
}

/** Our own export passes through untouched; other tools' state is turned into records. */
export function readState(bytes: Bytes, options: StateOptions = {}): AsyncGenerator<StateChunk> {
  return naming(
    options.name,
    withInput(bytes, options, (input) => chunksOf(input, options)),
  );
}

async function* chunksOf(input: OpenInput, options: StateOptions): AsyncGenerator<StateChunk> {
  checkHashOptions(options);
  let recipe: HashRecipe | undefined;
  for await (const { own, entries, invalid, bareArray = false } of batchesOf(input, options)) {
    refuseRowNumbers(entries, options);
    const records: ImportedRecord[] = [];
    for (const entry of entries) {
      const record = recordOf(entry, options);
      if (typeof record === "string") invalid.push({ position: entry.position, reason: record });
      else records.push(record);
    }
    const keys = records.filter((record) => record.key_kind === undefined).map((record) => record.key);
    if (keys.length > 0) recipe ??= recipeFor(keys, options, bareArray);
    const hashed: string[] = [];
    for (const record of records) {
      const digest = recipe && record.key_kind === undefined ? digestIn(record.key) : undefined;
      if (digest !== undefined && digest.length === recipe?.length) hashed.push(recordLine({ ...record, key: digest }));
      else own.push(recordLine(record));
    }
    invalid.sort((a, b) => a.position - b.position);
    // A tool that changed its scheme leaves plain keys among the digests.
    if (hashed.length === 0 || own.length > 0) yield { lines: own, invalid: invalid.splice(0) };
    if (recipe && hashed.length > 0) yield { lines: hashed, invalid, recipe };
  }
}

/** As keys, they would hide every item with such an id. */
function refuseRowNumbers(entries: readonly Entry[], options: StateOptions): void {
  if ((options.fields?.key ?? options.fields?.id) !== undefined) return;
  const listed = entries.filter(({ key }) => key === undefined);
  const rows = listed.map(({ value }) => value).filter(isObject);
  const column = Object.keys(rows[0] ?? {}).find(isPortalId);
  if (column === undefined || !countsRows(rows.map((row) => row[column]))) return;
  const isKnownByNumber = (entry: Entry): boolean => {
    const record = recordOf(entry, options);
    return (
      typeof record !== "string" && record.key === String(valueAt(entry.value, column)) && !(column in record.metadata)
    );
  };
  if (listed.some(isKnownByNumber)) throw knownOnlyByRowNumber(column, rows, options.source !== undefined);
}

async function* batchesOf({ format, head, text }: OpenInput, options: StateOptions): AsyncGenerator<Batch> {
  if (format === "feed")
    throw invalidInput("this is XML, not a state file. To record a feed's items, use `seen mark`.");
  if (format === "lines" && options.format === undefined && /\.(?:ya?ml|toml)$/i.test(options.name ?? "")) {
    throw invalidInput(
      'YAML and TOML are not read. Convert the file to JSON, or pass `format: "lines"` for a key a line.',
    );
  }
  if (format === "jsonl") yield* jsonLineBatches(text, options);
  else if (format === "json") yield documentBatch(await wholeText(text), options);
  else if (format !== "lines" || (options.format === undefined && startsWithHeader(head))) {
    yield await tableBatch(await wholeText(text), format === "tsv" ? "tsv" : "csv", options);
  } else {
    for await (const batch of lineBatches(text))
      yield { own: [], entries: entriesOfLines(batch, options.name), invalid: [] };
  }
}

function isExportLine(value: unknown): boolean {
  return isObject(value) && "_seen_export" in value;
}

function isOwn(value: unknown, options: StateOptions): boolean {
  if (isExportLine(value)) return true;
  if (!isObject(value)) return false;
  return typeof value.key === "string" && (options.fields?.key ?? "key") === "key" && !wantsHash(options);
}

async function* jsonLineBatches(text: AsyncIterable<string>, options: StateOptions): AsyncGenerator<Batch> {
  for await (const lines of lineBatches(text)) {
    const batch: Batch = { own: [], entries: [], invalid: [] };
    for (const { value, line, position } of parseLines(lines, batch.invalid)) {
      if (isOwn(value, options)) batch.own.push(line);
      else if (!options.items) batch.entries.push({ value, position });
      else for (const found of entriesOfDocument(value, options)) batch.entries.push({ ...found, position });
    }
    yield batch;
  }
}

function documentBatch(text: string, options: StateOptions): Batch {
  const values = parseDocuments(text).map((document) => document.value);
  const [value] = values;
  // One line of JSON Lines cannot be told from a document.
  if (values.length === 1 && isOwn(value, options) && !LINE_BREAK.test(text.trim())) {
    return { own: text.split(LINE_BREAK).filter((line) => line.trim() !== ""), entries: [], invalid: [] };
  }
  // jq spreads JSON Lines over many lines, or gathers them in an array.
  const records = Array.isArray(value) && value.some(isExportLine) ? values.flat() : values;
  if (records.length > 1 && records.every((each) => isOwn(each, options))) {
    return { own: records.map(exactJson), entries: [], invalid: [] };
  }
  const entries = values
    .flatMap((each) => entriesOfDocument(each, options))
    .map((found, index) => ({ ...found, position: index + 1 }));
  const bareArray = Array.isArray(value) && value.every((each) => typeof each === "string");
  return { own: [], entries, invalid: [], bareArray };
}

async function tableBatch(text: string, format: "csv" | "tsv", options: StateOptions): Promise<Batch> {
  const { readTable } = await import("../table/read-table.ts");
  const { chunk, hasHeader } = readTable(text, format, options.fields, {
    headings: Object.values(STATE_FIELDS).flat(),
  });
  const entries = chunk.items.map(({ value, position }) => {
    const cells = Object.values(value);
    return { position, value: hasHeader && cells.length > 1 ? value : cells };
  });
  return { own: [], entries, invalid: chunk.invalid };
}

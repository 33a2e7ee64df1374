import * as z from "zod/mini";
import { SeenError } from "../errors.ts";
import { isFingerprint } from "../identity/fingerprint.ts";
import { checkRecipe, type HashRecipe } from "../identity/hash-recipe.ts";
import { type Entry, fingerprintOf } from "../identity/sighting.ts";
import type { UrlRules } from "../identity/url/canonical-url.ts";
import { settingsSchema } from "../settings.ts";
import { BOOKS, type Book } from "../store/backend.ts";
import { chunksOf, missingFrom, parseNote, queryFor, readBook } from "../store/entries.ts";
import { checkNotTooNew, FORMAT_VERSION, formatHeader } from "../store/header.ts";
import type { Checker } from "../verdicts/checker.ts";

export interface ImportChunk {
  /** Records, or lines of an export. */
  readonly lines: readonly string[];
  /** Set when the records' keys are another tool's hashes. */
  readonly recipe?: HashRecipe | undefined;
}

export interface ImportResult {
  /** Records and fingerprints. */
  imported: number;
  already_present: number;
  /** Lines that are neither a record nor part of an export. */
  readonly invalid: string[];
}

interface ExportLine {
  readonly _seen_export?: string;
  readonly value?: unknown;
  readonly format?: number;
  readonly urls?: UrlRules[];
  readonly hashed?: HashRecipe[];
}

/** These go into the store's own header, where a wrong shape would break every later run. */
function isHeader(line: ExportLine): boolean {
  if (line._seen_export !== "header") return false;
  const { ignoreParams, keepParams, ignoreFragments } = settingsSchema().shape;
  const rules = z.object({ version: z.int(), ignoreParams, keepParams, ignoreFragments });
  const recipe = z.object({ algorithm: z.string(), length: z.int(), template: z.string() });
  const shape = z.object({ urls: z.optional(z.array(rules)), hashed: z.optional(z.array(recipe)) });
  return (line.format ?? 0) > FORMAT_VERSION || shape.safeParse(line).success;
}

/** Adds to what is stored. Importing the same lines again changes nothing. */
export async function importLines(
  checker: Checker,
  chunks: AsyncIterable<ImportChunk> | Iterable<ImportChunk>,
): Promise<ImportResult> {
  const { consumer } = checker;
  const { store, setup } = consumer;
  const result: ImportResult = { imported: 0, already_present: 0, invalid: [] };
  const notes: Record<Book, Set<string>> = { clusters: new Set(), sources: new Set() };
  let unclosed = 0;
  await consumer.expectFirstRun();
  await consumer.prepare();

  // Before the entries that need them, so that an interrupted import leaves none unreadable.
  const inherit = async ({ format = 0, urls = [], hashed = [] }: ExportLine): Promise<void> => {
    checkNotTooNew(format, urls, "The export");
    hashed.forEach(checkRecipe);
    await consumer.write({}, (snapshot) => {
      const own = consumer.header;
      const merged = { ...own, urls: [...urls, ...own.urls, setup.scheme.rules], hashed: [...hashed, ...own.hashed] };
      const header = formatHeader(merged);
      return header === snapshot.header ? undefined : { header };
    });
  };

  for await (const { lines, recipe } of chunks) {
    if (recipe) await inherit({ hashed: [recipe] });
    const entries: Entry[] = [];
    for (const line of lines) {
      const record = line.trim();
      const fingerprint = record.includes("\n") ? undefined : fingerprintOf(record, setup.scheme);
      const exported = (fingerprint === undefined && parseNote<ExportLine>(record)) || {};
      const book = BOOKS.find((name) => name === exported._seen_export);
      if (fingerprint !== undefined) entries.push({ fingerprint, record });
      else if (isHeader(exported)) {
        unclosed++;
        await inherit(exported);
      } else if (exported._seen_export === "end") unclosed--;
      else if (exported._seen_export === "fingerprint" && isFingerprint(exported.value))
        entries.push({ fingerprint: exported.value });
      else if (book && typeof exported.value === "string" && !exported.value.includes("\n"))
        notes[book].add(exported.value);
      else result.invalid.push(line);
    }
    for (const chunk of chunksOf(entries, store.batchSize)) {
      let add: Entry[] = [];
      await consumer.write(queryFor(chunk.map(({ fingerprint }) => fingerprint)), (snapshot) => {
        add = missingFrom(snapshot, chunk);
        return add.length > 0 ? { add } : undefined;
      });
      result.imported += add.length;
      result.already_present += chunk.length - add.length;
    }
  }
  for (const book of BOOKS.filter((name) => notes[name].size > 0)) {
    for (const line of await readBook(store, book)) notes[book].delete(line);
    await consumer.addNotes(book, [...notes[book]]);
  }
  if (result.imported > 0) await checker.upkeep([]);
  if (unclosed <= 0) return result;
  throw new SeenError(
    "invalid_input",
    "The export is cut off. What it held is imported; export again and import the whole.",
  );
}

import { SeenError } from "../errors.ts";
import { FORMAT_VERSION } from "../identity/record.ts";
import { BOOKS, type Store, TABLES } from "../store/backend.ts";
import { movedError, parseHeader } from "../store/header.ts";

/** Pages of JSON lines: a header, rows, the records as stored, fingerprints, notes and a closing line. */
export async function* exportLines(consumer: string, store: Store, backup = false): AsyncGenerator<string[]> {
  const { header } = await store.read({});
  if (header === undefined) {
    throw new SeenError("state_missing", `Consumer "${consumer}" has no state at ${store.location} to export.`);
  }
  const { urls, hashed, imported, move } = parseHeader(header, store.location);
  if (move && !(backup && move.stage !== "incoming")) throw movedError(consumer, move);
  const lineOf = (kind: string, fields: object): string => JSON.stringify({ _seen_export: kind, ...fields });
  yield [lineOf("header", { format: FORMAT_VERSION, urls, hashed, imported })];
  // In the order of an item's life: one that is recorded or pruned meanwhile then shows up later on.
  for (const table of TABLES)
    for await (const page of store.rows(table, "")) yield page.map((row) => lineOf(table, row));
  for await (const page of store.records()) yield page.map(({ record }) => record);
  for await (const page of store.pruned()) yield page.map((value) => lineOf("fingerprint", { value }));
  for (const book of BOOKS)
    for await (const { lines } of store.notes(book)) yield lines.map((value) => lineOf(book, { value }));
  yield [lineOf("end", {})];
}

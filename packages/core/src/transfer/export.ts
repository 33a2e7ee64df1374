import type { Consumer } from "../consumer.ts";
import { SeenError } from "../errors.ts";
import { BOOKS } from "../store/backend.ts";
import { FORMAT_VERSION, movedError, parseHeader } from "../store/header.ts";

export interface ExportOptions {
  /** Read the backup that a migration left behind. */
  readonly backup?: boolean | undefined;
}

/** Pages of JSON lines: a header, the records as stored, fingerprints, notes and a closing line. */
export async function* exportLines({ store, setup }: Consumer, { backup }: ExportOptions): AsyncGenerator<string[]> {
  const { header } = await store.read({});
  if (header === undefined) {
    throw new SeenError("state_missing", `Consumer "${setup.name}" has no state at ${store.location} to export.`);
  }
  const { urls, hashed, move } = parseHeader(header, store.location);
  if (move && !(backup && move.stage !== "incoming")) throw movedError(setup.name, move);
  yield [JSON.stringify({ _seen_export: "header", format: FORMAT_VERSION, urls, hashed })];
  // Records first: one that is pruned meanwhile then shows up among the fingerprints.
  for await (const page of store.records()) yield page.map(({ record }) => record);
  for await (const page of store.pruned())
    yield page.map((value) => JSON.stringify({ _seen_export: "fingerprint", value }));
  for (const book of BOOKS) {
    for await (const { lines } of store.notes(book))
      yield lines.map((value) => JSON.stringify({ _seen_export: book, value }));
  }
  yield [JSON.stringify({ _seen_export: "end" })];
}

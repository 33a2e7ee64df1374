import { type Entry, type Fingerprint, isFingerprint, type StoreContext } from "@seen/core/backend";
import type { Distinct } from "./distinct.ts";
import type { Layout } from "./layout.ts";
import type { LineTable } from "./line-table.ts";
import { linesIn, pagesOf } from "./read-files.ts";

/** The numbers of the lines that could not be read. */
export interface Malformed {
  records: number[];
  pruned: number[];
}

function parsePruned(line: string): Fingerprint | undefined {
  const fingerprint = line.slice(1, -1);
  return line.startsWith('"') && line.endsWith('"') && isFingerprint(fingerprint) ? fingerprint : undefined;
}

/** Pages of the entries that `met` does not hold yet, which it then does: a doubled line counts once. */
export function* scan(
  layout: Layout,
  file: keyof Malformed,
  context: StoreContext,
  met: Distinct,
  malformed: Malformed,
  lines?: LineTable,
): Generator<Required<Entry>[]> {
  const parse = file === "records" ? context.fingerprintOf : parsePruned;
  let number = 0;
  for (const page of pagesOf(layout[file])) {
    const entries: Required<Entry>[] = [];
    for (const { text: record, length } of linesIn(page, 0)) {
      number++;
      const fingerprint = record === "" ? undefined : parse(record);
      lines?.add(fingerprint, length);
      if (record === "") continue;
      if (fingerprint === undefined) malformed[file].push(number);
      else if (met.add(fingerprint)) entries.push({ fingerprint, record });
    }
    yield entries;
  }
}

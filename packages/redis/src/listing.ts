import {
  chunksOf,
  type Entry,
  type Fingerprint,
  type NotePage,
  type Row,
  SLOT_LENGTH,
  slotsOf,
  splitFingerprints,
  type Table,
} from "@seen/core/backend";
import { type KeyName, PADDING } from "./keys.ts";
import { CHUNK, lost, type Place } from "./place.ts";
import { read } from "./query.ts";
import { asLines } from "./scripts/prelude.ts";
import { READ_PAGE, READ_PRUNED, READ_RECORDS, READ_ROWS } from "./scripts/read.ts";

/** Fewer than of other entries, since a run often takes only the first few. */
const PAGE_ROWS = 250;

export async function* membersOf(place: Place, name: KeyName, start: string): AsyncGenerator<NotePage> {
  const keys = [place.keys.of(name)];
  for (let after = start; ; ) {
    const [cursor, more, lines] = await place.connection.script<[string, string, string]>(READ_PAGE, keys, [
      after,
      CHUNK,
    ]);
    if (lines) yield { lines: lines.split("\n"), cursor };
    if (!more) return;
    after = cursor;
  }
}

async function* fieldsOf({ connection, keys }: Place, name: KeyName): AsyncGenerator<[string, string][]> {
  let cursor = "0";
  do {
    const [next, flat] = await connection.send(connection.client.hscan(keys.of(name), cursor, "COUNT", CHUNK));
    yield flat.flatMap((field, at): [string, string][] => (at % 2 === 0 ? [[field, flat[at + 1] as string]] : []));
    cursor = next;
  } while (cursor !== "0");
}

export async function* recordsOf(
  place: Place,
  fingerprints: readonly Fingerprint[],
): AsyncGenerator<Required<Entry>[]> {
  for (let done = 0; done < fingerprints.length; ) {
    const asked = fingerprints.slice(done, done + CHUNK);
    const page = await place.connection.script<string>(READ_RECORDS, [place.keys.of("records")], [asLines(asked)]);
    const records = page.split("\n");
    yield records.flatMap((record, at) => (record ? { fingerprint: asked[at] as Fingerprint, record } : []));
    done += records.length;
  }
}

export async function* prunedIn(place: Place): AsyncGenerator<Fingerprint[]> {
  for await (const fields of fieldsOf(place, "index")) {
    const found: Fingerprint[] = [];
    for (const [slot, value] of fields) {
      if (slot.length !== SLOT_LENGTH) continue;
      const joined = value.startsWith("*") ? (await read(place, { slots: [slot] })).fingerprints : value;
      for (const fingerprint of splitFingerprints(joined))
        if (slotsOf(fingerprint)[0] === slot) found.push(fingerprint);
    }
    for (const chunk of chunksOf(found, CHUNK)) {
      yield splitFingerprints(await place.connection.script(READ_PRUNED, [place.keys.of("records")], [asLines(chunk)]));
    }
  }
}

function rowOf(line: string): Row {
  const nameEnd = line.indexOf(" ");
  const rankEnd = line.indexOf(" ", nameEnd + 1);
  return { name: line.slice(0, nameEnd), rank: line.slice(nameEnd + 1, rankEnd), text: line.slice(rankEnd + 1) };
}

/** Each page starts after the last one's rank and name, so rows that leave meanwhile shift nothing. */
export async function* rowsOf(place: Place, table: Table, prefix: string): AsyncGenerator<Row[]> {
  const keys = [place.keys.of(table), place.keys.of(`${table}_order`)];
  for (let from = `[${prefix}`; from !== ""; ) {
    const args = [from, `(${prefix}\x7f`, PAGE_ROWS];
    const page = await place.connection.script<[string, string] | null>(READ_ROWS, keys, args);
    const [next, lines] = page || lost(place, `${table} or ${table}_order`);
    if (lines) yield lines.split("\n").map(rowOf);
    from = next;
  }
}

export async function leasesIn(place: Place): Promise<Map<string, string>> {
  const leases = new Map<string, string>();
  for await (const fields of fieldsOf(place, "leases")) for (const [name, lease] of fields) leases.set(name, lease);
  leases.delete(PADDING);
  return leases;
}

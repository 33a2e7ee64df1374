import {
  chunksOf,
  type Entry,
  type Fingerprint,
  isRowName,
  type NotePage,
  SLOT_LENGTH,
  slotsOf,
  splitFingerprints,
} from "@seen/core/backend";
import type { KeyName } from "./keys.ts";
import { CHUNK, type Place } from "./place.ts";
import { read } from "./query.ts";
import { READ_PAGE, READ_PRUNED, READ_RECORDS } from "./scripts/list.ts";
import { asLines } from "./scripts/prelude.ts";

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

export async function* fieldsOf({ connection, keys }: Place, name: KeyName): AsyncGenerator<[string, string][]> {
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
      for (const fingerprint of splitFingerprints(joined)) {
        if (slotsOf(fingerprint)[0] === slot && !isRowName(fingerprint)) found.push(fingerprint);
      }
    }
    for (const chunk of chunksOf(found, CHUNK)) {
      yield splitFingerprints(await place.connection.script(READ_PRUNED, [place.keys.of("records")], [asLines(chunk)]));
    }
  }
}

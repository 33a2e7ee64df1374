import { hash, randomUUID } from "node:crypto";
import { SeenError } from "@seen/core";
import {
  chunksOf,
  type Entry,
  type Fingerprint,
  type Query,
  type Row,
  SLOT_LENGTH,
  type Snapshot,
  type Store,
  slotsOf,
  splitFingerprints,
} from "@seen/core/backend";
import { type Connection, DEADLINE } from "./connection.ts";
import { diagnose } from "./diagnose.ts";
import { Keys, PADDING } from "./keys.ts";
import { asLines } from "./scripts/prelude.ts";
import { READ, READ_PAGE, READ_ROWS } from "./scripts/read.ts";
import { encodeChange, WRITE } from "./scripts/write.ts";

/** A script blocks the server, so each handles at most this many entries. */
const CHUNK = 1000;
const PIECE = 200;
const PAGE_ROWS = 250;
const PAGE_BYTES = 512 * 1024;
const CONFLICT_PATIENCE = 8000;

type Found = [header: string, index: string, leases: string, pending: string, facts: string, now: string];

const encodeQuery = ({ slots, leases, pending, facts }: Query): string[] =>
  [slots, leases, pending, facts].map(asLines);
const linesFor = (names: readonly string[], joined: string): string[] => (names.length > 0 ? joined.split("\n") : []);
const textOf = (row: string): string | undefined => (row ? row.slice(row.indexOf(" ") + 1) : undefined);

function snapshotOf(query: Query, [header, fingerprints, leases, pending, facts, now]: Found): Snapshot {
  return {
    header: header || undefined,
    fingerprints,
    leases: linesFor(query.leases ?? [], leases).map((lease) => lease || undefined),
    pending: query.pending && linesFor(query.pending, pending).map(textOf),
    facts: query.facts && linesFor(query.facts, facts).map(textOf),
    now: now ? Number(now) : undefined,
  };
}

function rowOf(line: string): Row {
  const nameEnd = line.indexOf(" ");
  const rankEnd = line.indexOf(" ", nameEnd + 1);
  return { name: line.slice(0, nameEnd), rank: line.slice(nameEnd + 1, rankEnd), text: line.slice(rankEnd + 1) };
}

export function redisStore(connection: Connection, consumer: string): Store {
  const keys = new Keys(consumer);
  const { prefix } = keys;
  const location = `${connection.name} ${prefix}*`;
  const [index, records, order, leases] = keys.all as [string, string, string, string];
  /** Each update in flight has a receipt key of its own, used again by later ones. */
  const idleWriters: { key: string; writes: number }[] = [];

  const lost = (what: string): never => {
    const fix = "Set maxmemory-policy to noeviction and restore a backup, or delete those keys to start afresh";
    throw new SeenError("store_damaged", `${location} has lost ${what}. ${fix}.`);
  };

  const find = async (queried: string[]): Promise<Found> =>
    (await connection.script<Found | null>(READ, keys.all, queried)) || lost("its index");

  const read = async (query: Query): Promise<Snapshot> => {
    const { slots = [] } = query;
    if (slots.length <= PIECE) return snapshotOf(query, await find(encodeQuery(query)));
    // A few pieces at a time: the server works on one while the next is encoded, and each has its own deadline.
    let first: Found | undefined;
    let fingerprints = "";
    for (const pieces of chunksOf([...chunksOf(slots, PIECE)], 5)) {
      const reading = pieces.map((piece, at) => find(encodeQuery({ ...(!first && at === 0 && query), slots: piece })));
      for (const found of await Promise.all(reading)) {
        first ??= found;
        fingerprints += found[1];
      }
    }
    return { ...snapshotOf(query, first as Found), fingerprints };
  };

  async function* pages(key: string, start: string): AsyncGenerator<{ lines: string[]; cursor: string }> {
    for (let after = start; ; ) {
      const [cursor = after, ...lines] = await connection.script<string[]>(READ_PAGE, [key], [after, CHUNK]);
      if (lines.length > 0) yield { lines, cursor };
      if (lines.length < CHUNK) return;
      after = cursor;
    }
  }

  const recordsOf = async (fingerprints: readonly Fingerprint[]): Promise<Required<Entry>[]> => {
    const texts = await connection.send(connection.client.hmget(records, ...fingerprints));
    return fingerprints.flatMap((fingerprint, at) => (texts[at] ? { fingerprint, record: texts[at] } : []));
  };

  async function* fieldsOf(key: string): AsyncGenerator<[string, string][]> {
    let cursor = "0";
    do {
      const [next, flat] = await connection.send(connection.client.hscan(key, cursor, "COUNT", CHUNK));
      yield flat.flatMap((field, at): [string, string][] => (at % 2 === 0 ? [[field, flat[at + 1] as string]] : []));
      cursor = next;
    } while (cursor !== "0");
  }

  return {
    location,
    batchSize: CHUNK,
    read,

    async update(query, decide) {
      const writer = idleWriters.pop() ?? { key: `${prefix}writer:${randomUUID()}`, writes: 0 };
      const queried = encodeQuery(query);
      for (let conflicts = 0, deadline = 0; ; conflicts++) {
        const found = await find(queried);
        const snapshot = snapshotOf(query, found);
        const change = decide(snapshot);
        if (!change) break;
        const expected = hash("sha1", found[0] + found.slice(1, 5).join("\n"));
        const latest = snapshot.now === undefined ? "" : snapshot.now + DEADLINE - 1000;
        const args = [++writer.writes, latest, expected, ...queried, ...encodeChange(change)];
        if (Number(await connection.script(WRITE, [...keys.all, writer.key], args, true)) === 1) break;
        // Counted from the first conflict, which may be no more than a pause of this process.
        deadline ||= Date.now() + CONFLICT_PATIENCE;
        if (Date.now() > deadline) {
          throw new SeenError(
            "store_unavailable",
            `Other writers keep changing the same items in ${location}. Try again.`,
          );
        }
        if (conflicts > 1) await new Promise((resolve) => setTimeout(resolve, Math.random() * Math.min(conflicts, 20)));
      }
      idleWriters.push(writer);
    },

    async *records(only) {
      if (only) for (const chunk of chunksOf(only, CHUNK)) yield await recordsOf(chunk);
      else for await (const { lines } of pages(order, "0")) yield await recordsOf(lines);
    },
    async *pruned() {
      for await (const fields of fieldsOf(index)) {
        const own = fields.flatMap(([slot, value]) =>
          slot.length === SLOT_LENGTH ? splitFingerprints(value).filter((one) => slotsOf(one)[0] === slot) : [],
        );
        for (const chunk of chunksOf(own, CHUNK)) {
          const recorded = new Set((await recordsOf(chunk)).map(({ fingerprint }) => fingerprint));
          yield chunk.filter((fingerprint) => !recorded.has(fingerprint));
        }
      }
    },
    notes: (book, cursor = "0") => pages(prefix + book, cursor),
    async *rows(table, start) {
      const tableKeys = [keys.of(table), keys.of(`${table}_order`)];
      for (let from = `[${start}`; from !== ""; ) {
        const args = [from, `(${start}\x7f`, PAGE_ROWS, PAGE_BYTES];
        const page = await connection.script<[string, string] | null>(READ_ROWS, tableKeys, args);
        const [next, lines] = page || lost(`${table} or ${table}_order`);
        if (lines) yield lines.split("\n").map(rowOf);
        from = next;
      }
    },
    async leases() {
      const all = new Map<string, string>();
      for await (const fields of fieldsOf(leases)) for (const [name, lease] of fields) all.set(name, lease);
      all.delete(PADDING);
      return all;
    },
    async totals() {
      const { client } = connection;
      const replies = Promise.all([
        client.zcard(order),
        client.hget(index, "count"),
        client.zrange(order, "0", "0"),
        client.hlen(keys.of("pending")),
      ]);
      const [recordCount, count, [first], pending] = await connection.send(replies);
      return { records: Number(recordCount), fingerprints: Number(count), first, pending: Number(pending) };
    },
    diagnose: () => diagnose(connection),
  };
}

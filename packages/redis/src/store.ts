import { hash, randomUUID } from "node:crypto";
import { SeenError } from "@seen/core";
import {
  type Change,
  chunksOf,
  type Entry,
  type Fingerprint,
  type Query,
  SLOT_LENGTH,
  type Snapshot,
  type Store,
  slotsOf,
  splitFingerprints,
} from "@seen/core/backend";
import { type Connection, DEADLINE } from "./connection.ts";
import { diagnose } from "./diagnose.ts";
import { Forecast } from "./forecast.ts";
import { PADDING, READ_LEASES, READ_PAGE, WRITE } from "./scripts.ts";

/** A script blocks the server, so each handles at most this many entries. */
const CHUNK = 1000;
const PIECE = 200;
const CONFLICT_PATIENCE = 8000;

const asLines = (texts: readonly string[] = []): string => (texts.length > 0 ? `${texts.join("\n")}\n` : "");

/** The arguments of the WRITE script from `header` on. */
function encode({
  header = "",
  clear,
  prune = [],
  remove = [],
  add = [],
  leases = new Map(),
  notes,
}: Change): string[] {
  const gains = new Map<string, string>();
  let recorded = "";
  let records = "";
  for (const { fingerprint, record } of add) {
    for (const slot of slotsOf(fingerprint)) gains.set(slot, (gains.get(slot) ?? `${slot}\n`) + fingerprint);
    if (record === undefined) continue;
    recorded += fingerprint;
    records += `${record}\n`;
  }
  let droppedLeases = "";
  let setLeases = "";
  for (const [name, lease] of leases) {
    if (lease === undefined) droppedLeases += `${name}\n`;
    else setLeases += `${name}\n${lease}\n`;
  }
  return [
    header,
    clear ? "1" : "",
    [...prune, ...remove].join(""),
    remove.flatMap((fingerprint) => slotsOf(fingerprint).map((slot) => slot + fingerprint)).join(""),
    asLines([...gains.values()]),
    String(add.length),
    recorded,
    records,
    droppedLeases,
    setLeases,
    notes?.book ?? "",
    asLines(notes?.drop),
    asLines(notes?.add),
  ];
}

export function redisStore(connection: Connection, consumer: string): Store {
  // The braces put all of a consumer's keys in one cluster slot.
  const prefix = `seen:{${consumer}}:`;
  const location = `${connection.name} ${prefix}*`;
  const keys = ["index", "records", "order", "leases", "clusters", "sources"].map((name) => prefix + name);
  const [index, records, order, leases] = keys as [string, string, string, string];
  /** Each update in flight has a receipt key of its own, used again by later ones. */
  const idleWriters: { key: string; writes: number }[] = [];
  const forecast = new Forecast();

  const readIndex = async (slots: readonly string[]): Promise<Snapshot> => {
    const { client } = connection;
    const last = Math.max(slots.length - PIECE, 0);
    let fingerprints = "";
    // In several commands, so that the server works on one while the next is encoded.
    const earlier: Promise<string>[] = [];
    for (let at = 0; at < last; at += PIECE) {
      earlier.push(
        client.hmget(index, ...slots.slice(at, Math.min(at + PIECE, last))).then((values) => values.join("")),
      );
    }
    const final = client.hmget(index, ...slots.slice(last), "header");
    // Once one has failed, nothing else listens to the rest.
    if (last > 0) void Promise.allSettled([...earlier, final]);
    // Each has its own deadline, or a long read over a slow link would pass for an outage.
    for (const piece of earlier) fingerprints += await connection.send(piece);
    const values = await connection.send(final);
    const header = values.pop() ?? undefined;
    if (header === undefined && (await connection.send(client.exists(records, order))) > 0) {
      if (await connection.send(client.hget(index, "header"))) return readIndex(slots);
      const fix = "Set maxmemory-policy to noeviction and restore a backup, or delete those keys to start afresh";
      throw new SeenError("store_damaged", `${location} has records but has lost its index. ${fix}.`);
    }
    return { header, fingerprints: fingerprints + values.join(""), leases: [] };
  };

  const read = ({ slots = [], leases: names = [] }: Query): Promise<Snapshot> =>
    names.length === 0 ? readIndex(slots) : readWithLeases(slots, names);

  const readWithLeases = async (slots: readonly string[], names: readonly string[]): Promise<Snapshot> => {
    const askedAt = performance.now();
    const held = connection.script<[string, string, string]>(READ_LEASES, [leases], [asLines(names)]);
    const [found, [seconds, micros, joined]] = await Promise.all([readIndex(slots), held]);
    const now = Number(seconds) * 1000 + Math.floor(Number(micros) / 1000);
    forecast.setClock(now, askedAt);
    return { ...found, leases: joined.split("\n").map((lease) => lease || undefined), now };
  };

  let lastRead: Promise<unknown> | undefined;
  /** A short read would overtake a longer one, and with it the pieces of a mark would be recorded out of order. */
  const readInTurn = (query: Query): Promise<Snapshot> => {
    const reading = read(query);
    const inTurn = Promise.allSettled([lastRead, reading]).then(() => reading);
    lastRead = inTurn;
    return inTurn;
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
    pieceSize: PIECE / 2,
    read,

    async update(query, decide) {
      const writer = idleWriters.pop() ?? { key: `${prefix}writer:${randomUUID()}`, writes: 0 };
      for (let conflicts = 0, deadline = 0; ; conflicts++) {
        if (conflicts > 0) forecast.doubt();
        const guess = forecast.guess(query);
        const snapshot = guess ?? (await readInTurn(query));
        let change: Change | undefined;
        try {
          change = decide(snapshot);
        } catch (error) {
          if (!guess) throw error;
        }
        // Only a write puts a guess to the test, so any other outcome needs a read.
        if (!change && guess) continue;
        if (!change) break;
        const expected = hash("sha1", (snapshot.header ?? "") + snapshot.fingerprints + snapshot.leases.join("\n"));
        const latest = snapshot.now === undefined ? "" : snapshot.now + DEADLINE - 1000;
        const queried = [query.slots?.join("") ?? "", asLines(query.leases)];
        const args = [++writer.writes, latest, expected, ...queried, ...encode(change)];
        if (Number(await connection.script(WRITE, [...keys, writer.key], args, true)) === 1) {
          forecast.learn(query, snapshot, change);
          break;
        }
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
    async leases() {
      const all = new Map<string, string>();
      for await (const fields of fieldsOf(leases)) for (const [name, lease] of fields) all.set(name, lease);
      all.delete(PADDING);
      return all;
    },
    async totals() {
      const { client } = connection;
      const replies = Promise.all([client.zcard(order), client.hget(index, "count"), client.zrange(order, "0", "0")]);
      const [recordCount, count, [first]] = await connection.send(replies);
      return { records: Number(recordCount), fingerprints: Number(count), first };
    },
    diagnose: () => diagnose(connection),
  };
}

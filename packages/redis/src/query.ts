import {
  chunksOf,
  type Entry,
  type ProvenState,
  type Query,
  type Row,
  type Snapshot,
  splitFingerprints,
} from "@seen/core/backend";
import { CHUNK, lost, type Place } from "./place.ts";
import { encodeQuery, type Found, type HeldState, READ } from "./scripts/read.ts";

/** The most names that a read sends in one script. */
const MOST_NAMES = 4 * CHUNK;
const PIECE = 200;
const CROWDED_SLOT = /\*[^*]*\*/g;

/** What WRITE hashes. Pages are left out, since their slot's stamp stands for them. */
const proofOfHeld = ([header, slots, pending, facts]: HeldState): string => `${header}\0${slots}\0${pending}\0${facts}`;

export function proofOf({ header = "", fingerprints, pending = [], facts = [] }: Snapshot): string {
  return proofOfHeld([header, fingerprints, pending.join("\n"), facts.join("\n")]);
}

const orAbsent = (text: string): string | undefined => text || undefined;
const textsOf = (names: Query["pending"], lines: string): Snapshot["pending"] =>
  names && (names.length > 0 ? lines.split("\n").map(orAbsent) : []);

function rowOf(line: string): Row {
  const nameEnd = line.indexOf(" ");
  const rankEnd = line.indexOf(" ", nameEnd + 1);
  return { name: line.slice(0, nameEnd), rank: line.slice(nameEnd + 1, rankEnd), text: line.slice(rankEnd + 1) };
}

function entriesOf(fingerprints: string, lines: string): Required<Entry>[] {
  const records = lines.split("\n");
  const entries = new Map<string, Required<Entry>>();
  for (const [at, fingerprint] of splitFingerprints(fingerprints).entries()) {
    const record = records[at];
    if (record) entries.set(fingerprint, { fingerprint, record });
  }
  return [...entries.values()];
}

function snapshotOf(query: Query, [held, slotPages, bodies, [rows, more], records, now]: Found): Snapshot {
  const [header, slots, pending, facts] = held;
  return {
    header: orAbsent(header),
    fingerprints: slotPages.length > 0 ? slots.replace(CROWDED_SLOT, "") + slotPages.join("") : slots,
    pending: textsOf(query.pending, pending),
    facts: textsOf(query.facts, facts),
    bodies: query.bodies && bodies.map(orAbsent),
    page: query.page && { rows: rows ? rows.split("\n").map(rowOf) : [], more: Boolean(more) },
    records: typeof records === "string" ? entriesOf(slots, records) : undefined,
    now: now ? Number(now) : undefined,
  };
}

async function readBodies(place: Place, names: readonly string[]): Promise<(string | undefined)[]> {
  const bodies: (string | undefined)[] = [];
  while (bodies.length < names.length) {
    const query = { bodies: names.slice(bodies.length, bodies.length + CHUNK) };
    const answer = await place.connection.script<Found | string>(READ, place.keys.queried, encodeQuery(query));
    bodies.push(...(typeof answer === "string" ? lost(place, answer) : answer[2].map(orAbsent)));
  }
  return bodies;
}

/** The state in a script's answer, with any bodies that did not fit in it. */
export async function stateIn(place: Place, query: Query, answer: Found | string): Promise<ProvenState> {
  if (typeof answer === "string") lost(place, answer);
  const snapshot = snapshotOf(query, answer);
  const firstBodies = snapshot.bodies ?? [];
  const unread = query.bodies?.slice(firstBodies.length) ?? [];
  if (unread.length === 0) return { snapshot, proof: proofOfHeld(answer[0]) };
  const bodies = [...firstBodies, ...(await readBodies(place, unread))];
  // The rest is read again, so that a row that has left meanwhile is not taken for one without a body.
  const state = await readProven(place, { ...query, bodies: [] });
  return { ...state, snapshot: { ...state.snapshot, bodies } };
}

export async function readProven(place: Place, query: Query): Promise<ProvenState> {
  return stateIn(place, query, await place.connection.script(READ, place.keys.queried, encodeQuery(query)));
}

/** Plain commands cost the server half of what a script does. Undefined where only the script can tell the answer. */
async function readSlots({ connection, keys }: Place, slots: readonly string[]): Promise<Snapshot | undefined> {
  const { client } = connection;
  const index = keys.of("index");
  // In several commands, so that the server works on one while the next is encoded.
  const pieces = Array.from(chunksOf(slots, PIECE), (piece) => client.hmget(index, ...piece, "header"));
  let header: string | null | undefined;
  let fingerprints = "";
  for (const values of await connection.send(Promise.all(pieces))) {
    header = values.pop();
    fingerprints += values.join("");
  }
  return header && !fingerprints.includes("*") ? { header, fingerprints } : undefined;
}

/** Slots come last: an item that is recorded meanwhile is then found in both states, never in neither. */
async function readInParts(place: Place, query: Query): Promise<Snapshot> {
  const bodies = query.bodies && (await readBodies(place, query.bodies));
  const first = await read(place, { page: query.page, pending: query.pending && [] });
  const parts = [first];
  for (const kind of ["facts", "pending", "slots"] as const) {
    for (const names of chunksOf(query[kind] ?? [], MOST_NAMES)) parts.push(await read(place, { [kind]: names }));
  }
  return {
    header: parts.at(-1)?.header,
    fingerprints: parts.map(({ fingerprints }) => fingerprints).join(""),
    pending: query.pending && parts.flatMap((part) => part.pending ?? []),
    facts: query.facts && parts.flatMap((part) => part.facts ?? []),
    bodies,
    page: first.page,
    now: first.now,
  };
}

export async function read(place: Place, query: Query): Promise<Snapshot> {
  const { slots = [], pending = [], facts = [], bodies = [] } = query;
  if (slots.length + pending.length + facts.length + bodies.length > MOST_NAMES) return readInParts(place, query);
  const isPlain = !(query.pending || query.facts || query.bodies || query.page || query.records);
  return (isPlain && (await readSlots(place, slots))) || (await readProven(place, query)).snapshot;
}

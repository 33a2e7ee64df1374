import { hash } from "node:crypto";
import { chunksOf, type Query, type Snapshot } from "@seen/core/backend";
import { CHUNK, lost, type Place } from "./place.ts";
import { asLines } from "./scripts/prelude.ts";
import { READ } from "./scripts/read.ts";

/** The result of READ. */
type Found = [
  header: string,
  slots: string,
  leases: string,
  pending: string[],
  facts: string[],
  pages: string[],
  now: string,
];

/** The most names that a read sends in one script. */
const MOST_NAMES = 4 * CHUNK;
const PIECE = 200;
const CROWDED_SLOT = /\*[^*]*\*/g;

export const encodeQuery = ({ slots, leases, pending, facts }: Query): string[] =>
  [[...new Set(slots)], leases, pending, facts].map(asLines);

export async function find(place: Place, encoded: readonly string[]): Promise<Found> {
  return (await place.connection.script<Found | null>(READ, place.keys.queried, encoded)) || lost(place, "its index");
}

const digestsOf = (rows: readonly string[]): string => rows.map((row) => row && hash("sha1", row)).join("\n");

/** As WRITE computes it. Pages are left out, since their slot's stamp stands for them. */
export const digestOf = ([header, slots, leases, pending, facts]: Found): string =>
  hash("sha1", `${header}${slots}\n${leases}\n${digestsOf(pending)}\n${digestsOf(facts)}`);

const textOf = (row: string): string | undefined => (row ? row.slice(row.indexOf(" ") + 1) : undefined);

export function snapshotOf(query: Query, [header, slots, leases, pending, facts, pages, now]: Found): Snapshot {
  return {
    header: header || undefined,
    fingerprints: pages.length > 0 ? slots.replace(CROWDED_SLOT, "") + pages.join("") : slots,
    leases: query.leases?.length ? leases.split("\n").map((lease) => lease || undefined) : [],
    pending: query.pending && pending.map(textOf),
    facts: query.facts && facts.map(textOf),
    now: now ? Number(now) : undefined,
  };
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
  return header && !fingerprints.includes("*") ? { header, fingerprints, leases: [] } : undefined;
}

export async function read(place: Place, query: Query): Promise<Snapshot> {
  const { slots = [], leases = [], pending = [], facts = [] } = query;
  if (slots.length + leases.length + pending.length + facts.length <= MOST_NAMES) {
    const isPlain = leases.length === 0 && !query.pending && !query.facts;
    return (isPlain && (await readSlots(place, slots))) || snapshotOf(query, await find(place, encodeQuery(query)));
  }
  // Slots last: an item that is recorded meanwhile is then found in both states, never in neither.
  const parts: Snapshot[] = [];
  for (const kind of ["facts", "pending", "leases", "slots"] as const) {
    for (const names of chunksOf(query[kind] ?? [], MOST_NAMES)) parts.push(await read(place, { [kind]: names }));
  }
  return {
    header: parts.at(-1)?.header,
    fingerprints: parts.map(({ fingerprints }) => fingerprints).join(""),
    leases: parts.flatMap((part) => part.leases),
    pending: query.pending && parts.flatMap((part) => part.pending ?? []),
    facts: query.facts && parts.flatMap((part) => part.facts ?? []),
    now: parts.find(({ now }) => now !== undefined)?.now,
  };
}

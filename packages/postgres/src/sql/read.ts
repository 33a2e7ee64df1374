import { hash } from "node:crypto";
import {
  type Entry,
  type ProvenState,
  type Query,
  type Row,
  type Snapshot,
  splitFingerprints,
  TABLES,
} from "@seen/core/backend";
import { asLines, CLOCK, LAYOUT, linesIn, SETTINGS } from "./parts.ts";
import { slotKey, slotKeysIn } from "./tables.ts";

export const READ = `read_${LAYOUT}`;

const under = (table: string, column: string, wanted: string): string =>
  slotKeysIn(column)
    .map((key) => `select ${wanted} from ${table} where ${key} = any(slots)`)
    .join(" union all ");

const textsIn = (table: string): string => `(
  select string_agg(coalesce((select text from ${table} where name = wanted and consumer = me), ''), chr(10) order by at)
  from unnest(${linesIn(`${table}_names`)}) with ordinality as asked (wanted, at))`;

export const LOOK_UP_CONSUMER = `
  select id, header into me, stored_header from consumers where name = consumer_name;
  slots := array(select ${slotKey("slot", "me")} from unnest(${linesIn("slot_names")}) as slot);`;

/** What an update holds steady, after `LOOK_UP_CONSUMER`. */
const HELD = [
  "stored_header",
  `(select string_agg(distinct fingerprint, '' order by fingerprint)
    from (${under("entries", "fingerprint", "fingerprint")} union all ${under("pending", "name", "name")}) as found)`,
  ...TABLES.map(textsIn),
];

const pageIn = (table: string): string => `
  select string_agg(name || ' ' || rank || ' ' || text, chr(10) order by rank, name) from (
    select name, rank, text from ${table}
    where consumer = me and rank >= '' and (rank, name) > (after_rank, after_name) and rank < prefix || chr(127)
    order by rank, name limit page_limit + 1
  ) as page`;

export const QUERY_PARAMETERS = {
  consumer_name: "text",
  slot_names: "text",
  pending_names: "text",
  facts_names: "text",
  body_names: "text",
  with_records: "boolean",
  page_table: "text",
  prefix: "text",
  after_rank: "text",
  after_name: "text",
  page_limit: "bigint",
};

export const declared = (parameters: object): string =>
  Object.entries(parameters)
    .map(([name, type]) => `${name} ${type}`)
    .join(", ");

/** Gives the lines of `Found`. Being stable, it sees one instant. */
export const CREATE_READ = `
create function ${READ}(${declared(QUERY_PARAMETERS)}) returns setof text language plpgsql stable ${SETTINGS} as $$
declare
  slots bigint[];
  me integer;
  stored_header text;
  body_name text;
begin
  ${LOOK_UP_CONSUMER}
  return next ${CLOCK};
  ${HELD.map((part) => `return next ${part};`).join("\n")}
  case page_table
    ${TABLES.map((table) => `when '${table}' then return next (${pageIn(table)});`).join("\n")}
    else return next null;
  end case;
  return next (
    select string_agg(distinct fingerprint || ' ' || record, chr(10))
    from (${under("entries", "fingerprint", "fingerprint, record")}) as found where with_records);
  foreach body_name in array ${linesIn("body_names")} loop
    return next (select body from pending where name = body_name and consumer = me);
  end loop;
end $$;`;

/** The time, the header, fingerprints, pending rows, facts, the page, records, and then each body. */
export type Found = readonly (string | undefined)[];

export function queryValues(consumer: string, query: Query): unknown[] {
  const { slots, pending, facts, bodies, records = false, page } = query;
  const names = [slots, pending, facts, bodies].map((list) => asLines(list));
  if (!page) return [consumer, ...names, records, null, null, null, null, null];
  const after = page.after && page.after.rank >= page.prefix ? page.after : { rank: page.prefix, name: "" };
  return [consumer, ...names, records, page.table, page.prefix, after.rank, after.name, page.limit];
}

function rowOf(line: string): Row {
  const [name = "", rank = ""] = line.split(" ", 2);
  return { name, rank, text: line.slice(name.length + rank.length + 2) };
}

export function entryOf(line: string): Required<Entry> {
  const end = line.indexOf(" ");
  return { fingerprint: line.slice(0, end), record: line.slice(end + 1) };
}

function textsOf(names: readonly string[] | undefined, lines = ""): Snapshot["pending"] {
  const texts = lines.split("\n");
  return names?.map((_, at) => texts[at] || undefined);
}

export function snapshotOf(query: Query, found: Found): Snapshot {
  const [now, header, fingerprints = "", pending, facts, page, records, ...bodies] = found;
  const rows = page?.split("\n").map(rowOf) ?? [];
  return {
    header,
    fingerprints,
    pending: textsOf(query.pending, pending),
    facts: textsOf(query.facts, facts),
    bodies: query.bodies?.map((_, at) => bodies[at]),
    page: query.page && { rows: rows.slice(0, query.page.limit), more: rows.length > query.page.limit },
    records: query.records ? (records?.split("\n").map(entryOf) ?? []) : undefined,
    now: query.pending && Number(now),
  };
}

/** The server's side of `proofOfHeld`. No line of JSON holds the character that divides the parts. */
export const PROOF = `encode(sha256(convert_to(concat(${HELD.join(", chr(1), ")}), 'UTF8')), 'hex')`;
const proofOfHeld = (held: Found): string => hash("sha256", held.join("\u0001"));

export function proofOf({ header, fingerprints, pending, facts }: Snapshot): string {
  const sorted = [...new Set(splitFingerprints(fingerprints))].sort().join("");
  return proofOfHeld([header, sorted, asLines(pending), asLines(facts)]);
}

export function stateOf(query: Query, found: Found): ProvenState {
  const snapshot = snapshotOf(query, found);
  const { header, fingerprints, pending, facts } = snapshot;
  return { snapshot, proof: proofOfHeld([header, fingerprints, asLines(pending), asLines(facts)]) };
}

import { hash } from "node:crypto";
import { type Change, type Query, slotsOf, TABLES, type Table } from "@seen/core/backend";
import { isListed } from "./list.ts";
import { asLines, CLOCK, LAYOUT, linesIn, SETTINGS } from "./parts.ts";
import { declared, LOOK_UP_CONSUMER, PROOF, QUERY_PARAMETERS, READ } from "./read.ts";

export const WRITE = `write_${LAYOUT}`;

/** Raised in a transaction that would not see what was committed while it waited for its locks. */
export const WRONG_ISOLATION = "SN001";

const TERMS = { writer: "uuid", write_number: "bigint", proof: "text", not_before: "bigint", not_after: "bigint" };

const LISTS = [
  "lock_keys",
  "pruned",
  "removed",
  "added",
  "added_records",
  ...TABLES.flatMap((table) => ["dropped", "set", "ranks", "texts"].map((part) => `${table}_${part}`)),
  "bodies",
  "notes_dropped",
  "notes_added",
  "note_lines",
];

const CHANGE = {
  new_header: "text",
  clears: "boolean",
  note_book: "text",
  ...Object.fromEntries(LISTS.map((name) => [name, "text"])),
};

const unnested = (...lists: string[]): string => `unnest(${lists.map(linesIn).join(", ")})`;

function changeRows(table: Table): string {
  const [column, list] = table === "pending" ? [", body", ["bodies"]] : ["", []];
  return `
  if ${table}_dropped <> '' then
    delete from ${table} where name = any(${linesIn(`${table}_dropped`)}) and consumer = me;
  end if;
  if ${table}_set <> '' then
    insert into ${table} (consumer, name, rank, text${column})
    select me, name, coalesce(rank, ''), text${column}
    from ${unnested(`${table}_set`, `${table}_ranks`, `${table}_texts`, ...list)} as given (name, rank, text${column})
    on conflict (name, consumer) do update set rank = excluded.rank, text = excluded.text;
  end if;`;
}

const CLEAR = `
  if clears then
    delete from entries where consumer = me and record is null;
    delete from entries where consumer = me and record is not null;
    ${TABLES.map((table) => `delete from ${table} where consumer = me and rank >= '';`).join("\n")}
    delete from notes where consumer = me and position > 0;
    delete from counts where consumer = me;
  end if;`;

const CHANGE_ENTRIES = `
  if pruned <> '' then
    update entries set record = null where ${isListed("pruned")} and coalesce(record, '') <> '';
    get diagnostics records_lost = row_count;
  end if;
  if removed <> '' then
    with gone as (delete from entries where ${isListed("removed")} returning record)
    select records_lost + count(record), count(*) into records_lost, fingerprints_lost from gone;
  end if;
  if pruned <> '' or removed <> '' or added <> '' then
    with new as (
      insert into entries (consumer, fingerprint, record)
      select me, * from ${unnested("added", "added_records")} returning record
    ), gain as (
      select count(record) - records_lost as records, count(*) - fingerprints_lost as fingerprints from new
    ), counted as (
      update counts set
        records = records + (select records from gain), fingerprints = fingerprints + (select fingerprints from gain)
      where id = (select id from counts where consumer = me limit 1 for update skip locked) returning id
    )
    insert into counts (consumer, records, fingerprints) select me, * from gain where not exists (table counted);
  end if;`;

const CHANGE_NOTES = `
  if note_book is not null then
    delete from notes where digest = any(${linesIn("notes_dropped")}) and book = note_book and consumer = me;
    insert into notes (consumer, book, digest, line)
    select me, note_book, * from ${unnested("notes_added", "note_lines")} on conflict do nothing;
  end if;`;

/** Gives the time alone if the change is applied, and otherwise what a read gives. */
export const CREATE_WRITE = `
create function ${WRITE}(${declared({ ...TERMS, ...QUERY_PARAMETERS, ...CHANGE })})
returns setof text language plpgsql ${SETTINGS} set lock_timeout = '5s' as $$
declare
  slots bigint[];
  consumer_lock bigint := hashtextextended(consumer_name, 'consumers'::regclass::oid::bigint);
  taken tid[];
  me integer;
  stored_header text;
  records_lost bigint := 0;
  fingerprints_lost bigint := 0;
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    raise sqlstate '${WRONG_ISOLATION}' using message = 'seen writes at the isolation level read committed';
  end if;
  if new_header is not null or clears then
    perform pg_advisory_xact_lock(consumer_lock);
  else
    perform pg_advisory_xact_lock_shared(consumer_lock);
  end if;
  with locked as (
    insert into locks select hashtextextended(key, consumer_lock)
    from unnest(writer::text || ${linesIn("lock_keys")}) as key returning ctid
  ) select array_agg(ctid) into taken from locked;
  delete from locks where ctid = any(taken);

  if exists (select from writers where id = writer and writes >= write_number) then
    return next ${CLOCK};
    return;
  end if;
  ${LOOK_UP_CONSUMER}
  if ${CLOCK} not between not_before and not_after or proof <> ${PROOF} then
    return query select * from ${READ}(${Object.keys(QUERY_PARAMETERS).join(", ")});
    return;
  end if;

  if me is null or new_header is not null then
    insert into consumers (name, header) values (consumer_name, new_header)
    on conflict (name) do update set header = excluded.header returning id into me;
  end if;
  ${CLEAR}
  ${CHANGE_ENTRIES}
  ${TABLES.map(changeRows).join("")}
  ${CHANGE_NOTES}

  insert into writers values (writer, write_number, now())
  on conflict (id) do update set writes = excluded.writes, written_at = excluded.written_at;
  if write_number = 1 then
    delete from writers where id = any(array(
      select id from writers where written_at < now() - interval '1 hour' for update skip locked));
  end if;
  return next ${CLOCK};
end $$;`;

/**
 * All that is queried or changed, in the one order that rules out a deadlock. A pending row is locked by its slots.
 * A book has one writer at a time, so that its positions are committed in order and a cursor misses none.
 */
function lockKeys(query: Query, change: Change): string[] {
  const keys = new Set(query.slots);
  const added = change.add?.map(({ fingerprint }) => fingerprint);
  for (const names of [query.pending, change.pending?.keys(), change.prune, change.remove, added]) {
    for (const name of names ?? []) for (const slot of slotsOf(name)) keys.add(slot);
  }
  for (const name of [...(query.facts ?? []), ...(change.facts?.keys() ?? [])]) keys.add(`fact ${name}`);
  if (change.notes) keys.add(`book ${change.notes.book}`);
  return [...keys].sort();
}

const digestOf = (line: string): string => hash("sha256", line, "base64");

/** In the order of `CHANGE`. */
export function changeValues(query: Query, change: Change): unknown[] {
  const { header, clear = false, prune, remove, add = [], notes } = change;
  const rowLists = (table: Table): (string | undefined)[][] => {
    const rows = [...(change[table] ?? [])];
    const set = rows.filter(([, row]) => row);
    return [
      rows.filter(([, row]) => !row).map(([name]) => name),
      set.map(([name]) => name),
      set.map(([, row]) => row?.rank),
      set.map(([, row]) => row?.text),
    ];
  };
  const lists = [
    lockKeys(query, change),
    prune,
    remove,
    add.map(({ fingerprint }) => fingerprint),
    add.map(({ record }) => record),
    ...TABLES.flatMap(rowLists),
    [...(change.pending?.values() ?? [])].filter((row) => row !== undefined).map(({ body }) => body),
    notes?.drop?.map(digestOf),
    notes?.add?.map(digestOf),
    notes?.add,
  ];
  return [header, clear, notes?.book, ...lists.map((list) => asLines(list))];
}

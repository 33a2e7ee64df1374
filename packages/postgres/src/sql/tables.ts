import { SLOT_LENGTH, TABLES } from "@seen/core/backend";

/** The two slots that a fingerprint starts with. One that it lacks is all dots. */
export const slotsIn = (fingerprint: string): string[] =>
  [1, 1 + SLOT_LENGTH].map((start) => `substr(${fingerprint}, ${start}, ${SLOT_LENGTH})`);

/** What one consumer's slot is indexed by. A collision would only find a fingerprint too many, which matches nothing. */
export const slotKey = (slot: string, consumer: string): string => `hashtextextended(${slot}, ${consumer})`;

export const slotKeysIn = (column: string): string[] => slotsIn(column).map((slot) => slotKey(slot, "consumer"));

const slotIndexes = (table: string, column: string): string =>
  slotKeysIn(column)
    .map((key) => `create index on ${table} (${key});`)
    .join("\n");

/** Half of each page stays free, so that a claim rewrites its row in place and touches no index. */
const CHURNING = "fillfactor = 50, autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 500";

export const TABLE_NAMES = ["consumers", "entries", ...TABLES, "notes", "counts", "writers", "locks"];

// A queue's statistics are always out of date. So the indexes for listing are partial, and those for slots have no
// column for the consumer: each query then has one index that suits it, whatever the planner believes.
export const CREATE_TABLES = `
create table consumers (
  id integer generated always as identity primary key,
  name text not null unique,
  header text
);

create table entries (
  position bigint generated always as identity,
  consumer integer not null,
  fingerprint text collate "C" not null,
  record text
);
-- Without a key, a database that publishes all its tables would refuse updates and deletes.
alter table entries replica identity full;
${slotIndexes("entries", "fingerprint")}
create index on entries (consumer, position) where record is not null;
create index on entries (consumer, position) where record is null;

${TABLES.map(
  (table) => `
create table ${table} (
  consumer integer not null,
  name text collate "C" not null,
  rank text collate "C" not null,
  text text not null,
  primary key (name, consumer)
);
create index on ${table} (consumer, rank, name) where rank >= '';`,
).join("")}
alter table pending add body text, set (${CHURNING});
${slotIndexes("pending", "name")}

create table notes (
  position bigint generated always as identity,
  consumer integer not null,
  book text not null,
  digest text collate "C" not null,
  line text not null,
  primary key (digest, book, consumer)
);
create index on notes (consumer, book, position) where position > 0;

-- A consumer's totals are the sums of its rows here, so that writers need not share one.
create table counts (
  id integer generated always as identity primary key,
  consumer integer not null,
  records bigint not null,
  fingerprints bigint not null
) with (${CHURNING});
create index on counts (consumer);

-- Each writer's last write, so that one that is sent twice applies once.
create table writers (
  id uuid primary key,
  writes bigint not null,
  written_at timestamptz not null
) with (${CHURNING});

-- Always empty: inserting a key makes others who insert it wait until the transaction ends. Advisory locks would
-- fill the server's small table of locks, which other programs need too.
create unlogged table locks (key bigint primary key) with (autovacuum_vacuum_threshold = 500);
`;

import { existsSync, readFileSync } from "node:fs";
import { SeenError } from "@seen/core";
import {
  type Change,
  messageOf,
  type Query,
  type Row,
  type Snapshot,
  type Store,
  type StoreContext,
  TABLES,
  type Table,
} from "@seen/core/backend";
import { applyChange } from "./apply-change.ts";
import type { Cached, Index } from "./cached.ts";
import { ClaimsFile } from "./claims-file.ts";
import { Distinct } from "./distinct.ts";
import { indexesOf } from "./indexes.ts";
import type { Layout } from "./layout.ts";
import { loadLock, withReadLock, withWriteLock } from "./lock.ts";
import { malformedFindings, malformedWarner } from "./malformed.ts";
import { isBlank, pagesOf, signatureOf, tailOf } from "./read-files.ts";
import type { RecordFiles } from "./record-files.ts";
import { type Malformed, scan } from "./scan.ts";
import type { TableFile } from "./table-file.ts";

const FILES = ["records", "pruned"] as const;
/** Above this many records, a fresh checkout spends about half a second reading them. */
const COMFORTABLE_SIZE = 100_000;

export interface JsonlStore extends Store {
  /** Takes dead lines out of the small tables that this store has changed. */
  tidy(): Promise<void>;
}

export function jsonlStore(layout: Layout, context: StoreContext): JsonlStore {
  const location = layout.records;
  const indexes = indexesOf(layout, context);
  const claims = new ClaimsFile(layout);
  const warnOf = malformedWarner(context);
  const changed = new Set<Table>();
  let header = { signature: "", text: "" };

  const failure = (cause: unknown, writing: boolean): unknown => {
    if (cause instanceof SeenError) return cause;
    const [code, verb] = writing ? (["write_failed", "write to"] as const) : (["store_unavailable", "read"] as const);
    const message = `Cannot ${verb} ${location}: ${messageOf(cause)}. Check the folder's permissions and free space.`;
    return new SeenError(code, message, { cause });
  };

  const reading = async <T>(work: () => T | Promise<T>): Promise<T> => {
    try {
      return await work();
    } catch (error) {
      throw failure(error, false);
    }
  };

  async function* paging<T>(pages: Iterable<T>): AsyncGenerator<T> {
    try {
      yield* pages;
    } catch (error) {
      throw failure(error, false);
    }
  }

  /** A seen.jsonl that was made elsewhere has state and an empty header. */
  const readHeader = (): string | undefined => {
    const signature = signatureOf(layout.header);
    if (signatureOf(layout.records) === "") {
      // Throws if a file stands in place of a folder, which from Node 22 on `stat` takes for no state.
      for (const _ of pagesOf(layout.records)) break;
      if (signature === "" && isBlank(layout.pruned) && isBlank(layout.pending)) return undefined;
      // A first run elsewhere makes the records file before the others, and may have done so just now.
      if (existsSync(layout.records)) return readHeader();
      const fix = `Restore it, or delete ${layout.folder} to start afresh`;
      throw new SeenError("store_damaged", `${location} is missing, but the files beside it are there. ${fix}.`);
    }
    if (signature !== header.signature) header = { signature, text: signature && readFileSync(layout.header, "utf8") };
    return header.text;
  };

  /** Takes the lock only if the index must be read from the tracked files, or they change during `work`. */
  const viewing = <T extends Index, R>(cached: Cached<T>, work: (index: T) => R, isEmpty = false): Promise<R> =>
    reading(() => {
      const index = isEmpty ? cached.load() : cached.current();
      if (index) {
        const result = work(index);
        if (cached.isFresh()) return result;
      }
      return withReadLock(layout, () => work(cached.load()));
    });

  const checked = (name: Table, file: TableFile): TableFile => {
    warnOf(layout[name], file.summary.malformed);
    return file;
  };
  const viewingTable = <R>(name: Table, work: (file: TableFile) => R): Promise<R> =>
    viewing(indexes[name], (file) => work(checked(name, file)), isBlank(layout[name]));

  /** All but the tables. */
  const snapshot = ({ slots = [], leases = [] }: Query, files: RecordFiles | undefined): Snapshot => {
    const held = leases.length > 0 ? claims.current() : undefined;
    const fingerprints = files?.index.find(slots) ?? "";
    const result = { header: readHeader(), fingerprints, leases: leases.map((name) => held?.get(name)) };
    if (files) for (const file of FILES) warnOf(layout[file], files.summary.malformed[file]);
    return result;
  };

  /** Records that were not looked up are being copied, and may come with fingerprints made under other rules. */
  const reindexed = (change: Change): Change => ({
    ...change,
    add: change.add?.map(({ fingerprint, record }) => ({
      fingerprint: (record && context.fingerprintOf(record)) || fingerprint,
      record,
    })),
  });

  const load = (): RecordFiles | Promise<RecordFiles> =>
    indexes.records.current() ?? withReadLock(layout, () => indexes.records.load());

  function* scanAll(wanted: keyof Malformed): ReturnType<typeof scan> {
    if (signatureOf(layout[wanted]) === "") return;
    const met = new Distinct();
    const malformed: Malformed = { records: [], pruned: [] };
    for (const file of FILES.slice(0, FILES.indexOf(wanted) + 1)) {
      for (const page of scan(layout, file, context, met, malformed)) if (file === wanted) yield page;
      warnOf(layout[file], malformed[file]);
    }
  }

  return {
    location,
    batchSize: Number.POSITIVE_INFINITY,

    read: (query) =>
      reading(async () => {
        const rows: Partial<Record<Table, Snapshot[Table]>> = {};
        // Before the fingerprints, so that an item which is being recorded shows as one or the other.
        for (const table of TABLES) {
          const names = query[table];
          rows[table] = names?.length ? await viewingTable(table, (file) => file.texts(names)) : names;
        }
        return { ...snapshot(query, query.slots?.length ? await load() : undefined), ...rows };
      }),

    async update(query, decide) {
      try {
        await withWriteLock(layout, () => {
          const [pending, facts] = TABLES.map((table) =>
            query[table]?.length ? checked(table, indexes[table].load()).texts(query[table]) : query[table],
          );
          const files = query.slots?.length ? indexes.records.load() : undefined;
          const change = decide({ ...snapshot(query, files), pending, facts });
          if (change) applyChange(layout, context, indexes, files ? change : reindexed(change));
          if (change?.leases?.size) claims.write(change.leases);
          for (const table of TABLES) if (change?.[table]?.size) changed.add(table);
          for (const index of Object.values(indexes)) index.save();
        });
      } catch (error) {
        throw failure(error, true);
      }
    },

    async *records(only) {
      if (only) yield await viewing(indexes.records, (files) => files.records(only));
      else yield* paging(scanAll("records"));
    },
    async *pruned() {
      for await (const page of paging(scanAll("pruned"))) yield page.map(({ fingerprint }) => fingerprint);
    },
    notes: (book, cursor) => paging(tailOf(layout[book], cursor)),
    async *rows(table, prefix) {
      for (let last: Row | undefined; ; ) {
        const page = await viewingTable(table, (file) => file.page(prefix, last));
        last = page.at(-1);
        if (!last) return;
        yield page;
      }
    },
    leases: () => reading(() => new Map(claims.current())),
    async totals() {
      const pending = await viewingTable("pending", ({ summary }) => summary.rows);
      const { summary, index } = await reading(load);
      return { records: summary.records, fingerprints: index.size, first: summary.first, pending };
    },

    async tidy() {
      for (const table of changed) {
        if (!indexes[table].current()?.isUntidy) continue;
        await withWriteLock(layout, () => {
          indexes[table].change((file) => file.tidy());
          indexes[table].save();
        });
      }
    },

    async diagnose() {
      await loadLock();
      const { malformed, records } = (await reading(load)).summary;
      const findings = FILES.flatMap((file) =>
        malformedFindings(layout[file], malformed[file], "their items count as new"),
      );
      for (const table of TABLES) {
        const numbers = await viewing(indexes[table], ({ summary }) => summary.malformed);
        findings.push(...malformedFindings(layout[table], numbers, "what they hold is not used"));
      }
      if (records < COMFORTABLE_SIZE) return findings;
      const fix = "Run `seen migrate CONSUMER --to sqlite` (in a program, the tracker's migrate), or set `keep`.";
      return [...findings, { code: "large_store", message: `${location} holds ${records} records.`, fix }];
    },
  };
}

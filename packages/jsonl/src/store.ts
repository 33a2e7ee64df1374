import { existsSync, readFileSync } from "node:fs";
import { type Finding, SeenError } from "@seen/core";
import {
  FingerprintIndex,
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
import { ClaimsFile } from "./claims-file.ts";
import { IndexCache, type Loaded } from "./index-cache.ts";
import type { Layout } from "./layout.ts";
import { loadLock, withReadLock, withWriteLock } from "./lock.ts";
import { signatureOf, tailOf } from "./read-files.ts";
import { type Malformed, scan } from "./scan.ts";
import { TableFile } from "./table-file.ts";

const FILES = ["records", "pruned"] as const;
const MAX_WARNINGS = 20;
/** Above this many records, a fresh checkout spends about half a second reading them. */
const COMFORTABLE_SIZE = 100_000;

export function jsonlStore(layout: Layout, context: StoreContext): Store & { close(): Promise<void> } {
  const location = layout.records;
  const cache = new IndexCache(layout, context);
  const claims = new ClaimsFile(layout);
  const tables = {
    pending: new TableFile(layout.pending, layout.local),
    facts: new TableFile(layout.facts, layout.local),
  };
  const warned = new Set<string>();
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

  const warnOf = (malformed: Partial<Record<keyof Malformed | Table, number[]>>): void => {
    for (const file of [...FILES, ...TABLES]) {
      const numbers = malformed[file] ?? [];
      for (const [count, number] of numbers.slice(0, MAX_WARNINGS).entries()) {
        const more = count === MAX_WARNINGS - 1 ? numbers.length - MAX_WARNINGS : 0;
        const message = `Skipped malformed line ${number}${more > 0 ? ` and ${more} more` : ""} of ${layout[file]}.`;
        if (!warned.has(message)) context.warn("malformed_line", message);
        warned.add(message);
      }
    }
  };

  /** A seen.jsonl that was made elsewhere has state and an empty header. */
  const readHeader = (): string | undefined => {
    const signature = signatureOf(layout.header);
    const hasOthers = signature !== "" || existsSync(layout.pruned);
    if (signatureOf(layout.records) === "") {
      if (!hasOthers) return undefined;
      const fix = `Restore it, or delete ${layout.folder} to start afresh`;
      throw new SeenError("store_damaged", `${location} is missing, but the files beside it are there. ${fix}.`);
    }
    if (signature !== header.signature) header = { signature, text: signature && readFileSync(layout.header, "utf8") };
    return header.text;
  };

  const table = (name: Table): TableFile => {
    warnOf({ [name]: tables[name].load().malformed });
    return tables[name];
  };

  /** Takes the lock only if one of these tables has changed, before `work` or during it. */
  const withTables = <T>(names: readonly Table[], work: () => T): Promise<T> =>
    reading(() => {
      const areCurrent = (): boolean => names.every((name) => tables[name].isCurrent());
      if (areCurrent()) {
        const result = work();
        if (areCurrent()) return result;
      }
      return withReadLock(layout, work);
    });

  const rowsOf = (query: Query): Pick<Snapshot, Table> => {
    const [pending, facts] = TABLES.map((name) => (query[name]?.length ? table(name).texts(query[name]) : query[name]));
    return { pending, facts };
  };

  const snapshot = ({ slots = [], leases = [] }: Query, loaded: Loaded | undefined): Snapshot => {
    const held = leases.length > 0 ? claims.current() : undefined;
    const fingerprints = loaded?.index.find(slots) ?? "";
    const result = { header: readHeader(), fingerprints, leases: leases.map((name) => held?.get(name)) };
    if (loaded) warnOf(loaded.malformed);
    return result;
  };

  const load = (): Loaded | Promise<Loaded> => cache.current() ?? withReadLock(layout, () => cache.load());

  function* scanAll(wanted: keyof Malformed): ReturnType<typeof scan> {
    if (signatureOf(layout[wanted]) === "") return;
    const met = new FingerprintIndex();
    const malformed: Malformed = { records: [], pruned: [] };
    for (const file of FILES.slice(0, FILES.indexOf(wanted) + 1)) {
      for (const page of scan(layout, file, context, met, malformed)) if (file === wanted) yield page;
    }
    warnOf(malformed);
  }

  return {
    location,
    batchSize: Number.POSITIVE_INFINITY,
    read: (query) =>
      reading(async () => {
        // Before the fingerprints, so that an item which is being recorded shows as one or the other.
        const rows = await withTables(
          TABLES.filter((name) => query[name]?.length),
          () => rowsOf(query),
        );
        return { ...rows, ...snapshot(query, query.slots?.length ? await load() : undefined) };
      }),

    async update(query, decide) {
      try {
        await withWriteLock(layout, () => {
          const change = decide({
            ...rowsOf(query),
            ...snapshot(query, query.slots?.length ? cache.load() : undefined),
          });
          if (change) applyChange(layout, context, cache, tables, change);
          if (change?.leases?.size) claims.write(change.leases);
          cache.save();
        });
      } catch (error) {
        throw failure(error, true);
      }
    },

    async *records(only) {
      const wanted = only && new Set(only);
      for await (const page of paging(scanAll("records"))) {
        yield wanted ? page.filter(({ fingerprint }) => wanted.has(fingerprint)) : page;
      }
    },
    async *pruned() {
      for await (const page of paging(scanAll("pruned"))) yield page.map(({ fingerprint }) => fingerprint);
    },
    notes: (book, cursor) => paging(tailOf(layout[book], cursor)),
    async *rows(name, prefix) {
      for (let last: Row | undefined; ; ) {
        const page = await withTables([name], () => table(name).page(prefix, last));
        last = page.at(-1);
        if (!last) return;
        yield page;
      }
    },
    leases: () => reading(() => new Map(claims.current())),
    totals: () =>
      reading(async () => {
        const { records, index, first } = await load();
        return {
          records,
          fingerprints: index.size,
          first,
          pending: await withTables(["pending"], () => table("pending").count),
        };
      }),

    async close() {
      for (const file of Object.values(tables)) {
        if (file.isUntidy && existsSync(layout.lock)) await withWriteLock(layout, () => file.compact()).catch(() => {});
      }
    },

    async diagnose() {
      await loadLock();
      const { malformed, records } = await reading(load);
      const findings = FILES.filter((file) => malformed[file].length > 0).map(
        (file): Finding => ({
          code: "malformed_line",
          message: `${layout[file]} has ${malformed[file].length} malformed, at line ${malformed[file].slice(0, 10).join(", ")}.`,
          fix: "Mend or delete those lines. Until then they are skipped, and their items count as new.",
        }),
      );
      if (records < COMFORTABLE_SIZE) return findings;
      const fix = "Run `seen migrate CONSUMER --to sqlite`, or set `keep`.";
      return [...findings, { code: "large_store", message: `${location} holds ${records} records.`, fix }];
    },
  };
}

import type { Store } from "@seen/core/backend";
import { applyChange, find } from "./apply-change.ts";
import type { Database } from "./database.ts";
import { CONSUMER, ID_BITS, OWN, SINCE, uncounted } from "./schema.ts";
import { noState, snapshot } from "./snapshot.ts";

const PAGE = 2000;

const AFTER = `BETWEEN max(c.id << ${ID_BITS}, CAST(? AS INTEGER) + 1) AND ((c.id + 1) << ${ID_BITS}) - 1`;
const RECORDS = `
  SELECT r.id, f.fingerprint, r.record FROM consumers c CROSS JOIN records r ON r.id ${AFTER}
  CROSS JOIN fingerprints f ON f.id = r.id WHERE c.name = ? ORDER BY r.id LIMIT ${PAGE}`;
const PRUNED = `
  SELECT f.id, f.fingerprint FROM consumers c CROSS JOIN fingerprints f ON f.id ${AFTER}
  WHERE c.name = ? AND NOT EXISTS (SELECT 1 FROM records WHERE id = f.id) ORDER BY f.id LIMIT ${PAGE}`;
const NOTES = `SELECT id, line FROM notes WHERE id > ? AND consumer = ${CONSUMER} AND book = ? ORDER BY id LIMIT ${PAGE}`;
const totals = (pending: string): string => `
  SELECT records + ${uncounted()}, fingerprints + ${uncounted()}, ${pending}, (
    SELECT fingerprint FROM fingerprints WHERE id = (SELECT min(id) FROM records WHERE id ${OWN})
  ) FROM consumers c WHERE name = ?`;

type Found = [id: number, text: string, record: string];

export function sqliteStore(database: Database, consumer: string): Store {
  /** Each page is a read of its own, so a slow reader never holds up a checkpoint. */
  async function* pages(query: string, start: number, ...rest: string[]): AsyncGenerator<Found[]> {
    for (let after = start; ; ) {
      const rows = await database.read(
        [],
        ({ sql }) =>
          sql(query)
            .raw()
            .all(after, consumer, ...rest) as Found[],
      );
      if (rows.length > 0) yield rows;
      if (rows.length < PAGE) return;
      after = (rows.at(-1) as Found)[0];
    }
  }

  return {
    location: database.path,
    batchSize: 50_000,
    read: (query) => database.read(noState(query), (connection) => snapshot(connection, consumer, query)),
    update: (query, decide) =>
      database.write((connection) => {
        const change = decide(snapshot(connection, consumer, query));
        if (change) applyChange(connection, consumer, change);
        return change !== undefined;
      }),
    async *records(only) {
      if (only) {
        yield await database.read([], (connection) =>
          find(connection, consumer, only).flatMap(([id, fingerprint]) => {
            const record = connection.sql("SELECT record FROM records WHERE id = ?").pluck().get(id) as
              | string
              | undefined;
            return record === undefined ? [] : { fingerprint, record };
          }),
        );
        return;
      }
      for await (const rows of pages(RECORDS, 0))
        yield rows.map(([, fingerprint, record]) => ({ fingerprint, record }));
    },
    async *pruned() {
      for await (const rows of pages(PRUNED, 0)) yield rows.map(([, fingerprint]) => fingerprint);
    },
    async *notes(book, cursor = "0") {
      for await (const rows of pages(NOTES, Number(cursor), book)) {
        yield { lines: rows.map(([, line]) => line), cursor: String(rows.at(-1)?.[0]) };
      }
    },
    earlierLeases: () =>
      database.read(new Map(), ({ sql }) => {
        const rows = sql(`SELECT name, lease FROM leases WHERE consumer = ${CONSUMER}`).raw().all(consumer);
        return new Map(rows as [string, string][]);
      }),
    async totals() {
      const row = await database.read(undefined, ({ sql, version }) =>
        sql(totals(version() < SINCE.rows ? "0" : "pending"))
          .raw()
          .get(consumer),
      );
      const [records, fingerprints, pending, first] = (row ?? [0, 0, 0, null]) as [
        number,
        number,
        number,
        string | null,
      ];
      return { records, fingerprints, first: first ?? undefined, pending };
    },
  };
}

import type { Store } from "@seen/core/backend";
import type { Connection } from "./connection.ts";
import { diagnose } from "./diagnose.ts";
import { Keys } from "./keys.ts";
import { leasesIn, membersOf, prunedIn, recordsOf, rowsOf } from "./listing.ts";
import { CHUNK } from "./place.ts";
import { read } from "./query.ts";
import { Writer } from "./writer.ts";

export function redisStore(connection: Connection, consumer: string): Store {
  const keys = new Keys(consumer);
  const place = { connection, keys, location: `${connection.name} ${keys.prefix}*` };
  const idleWriters: Writer[] = [];

  return {
    location: place.location,
    batchSize: CHUNK,
    read: (query) => read(place, query),
    async update(query, decide) {
      const writer = idleWriters.pop() ?? new Writer(place);
      await writer.update(query, decide);
      idleWriters.push(writer);
    },
    async *records(only) {
      if (only) yield* recordsOf(place, only);
      else for await (const { lines } of membersOf(place, "order", "0")) yield* recordsOf(place, lines);
    },
    pruned: () => prunedIn(place),
    notes: (book, cursor = "0") => membersOf(place, book, cursor),
    rows: (table, prefix) => rowsOf(place, table, prefix),
    leases: () => leasesIn(place),
    async totals() {
      const { client } = connection;
      const [records, fingerprints, [first], pending] = await connection.send(
        Promise.all([
          client.zcard(keys.of("order")),
          client.hget(keys.of("index"), "count"),
          client.zrange(keys.of("order"), "0", "0"),
          client.hlen(keys.of("pending")),
        ]),
      );
      return { records: Number(records), fingerprints: Number(fingerprints), first, pending: Number(pending) };
    },
    diagnose: () => diagnose(connection),
  };
}

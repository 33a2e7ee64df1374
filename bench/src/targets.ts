import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { IdempotencyConfig, makeIdempotent } from "@aws-lambda-powertools/idempotency";
import { CachePersistenceLayer } from "@aws-lambda-powertools/idempotency/cache";
import { createClient } from "@redis/client";
import { createTracker } from "@seen/core";
import { createCanonicalizer, urlRulesOf } from "@seen/core/app";
import { jsonl } from "@seen/jsonl";
import { redis } from "@seen/redis";
import { sqlite } from "@seen/sqlite";
import { KeyvFile } from "keyv-file";
import normalizeUrl from "normalize-url";
import { startRedis } from "../../test/support/redis-server.ts";
import { node, seen, writeItems } from "./cli.ts";
import { assembled, BARE, type Contender, fill, keyOf, keyvRedis, type Stored, seenOn } from "./contenders.ts";
import { bestPeer, Duel, type Times } from "./duel.ts";
import { asParsed, type Post, poll, posts, USUAL } from "./items.ts";
import { race, scratch, sized } from "./measure.ts";
import { type Bar, figure, type Table } from "./report.ts";

export interface Result {
  readonly work: string;
  readonly against: string;
  readonly unit: string;
  readonly ours: number;
  readonly theirs: number;
  /** At least this many times better; below 1, at most its inverse times worse. */
  readonly target: number;
}

const STORED = sized(100_000);
const count = (n: number): string => n.toLocaleString("en");

/** Everyone's time for the main operations, kept for the table of all contenders. */
export const fullField: [work: string, times: Times][] = [];

async function* databases(): AsyncGenerator<Result> {
  for (const backend of ["SQLite", "Redis"] as const) {
    const [filter, isNew, mark] = await Duel.run(backend, { stored: STORED, shape: USUAL, all: true }, async (duel) => [
      await duel.filter(1000),
      await duel.isNew(),
      await duel.mark(1000),
    ]);
    for (const [name, times, target] of [
      ["bulkFilter", filter, 3],
      ["markSurfaced", mark, 2],
      ["isNew", isNew, 3],
    ] as const) {
      const work = `\`${name}\`, ${backend}`;
      fullField.push([work, times as Times]);
      const ours = times?.seen as number;
      const floor = name === "isNew" && backend === "Redis";
      if (floor)
        yield { work, against: "a bare HGET", unit: "µs", ours, theirs: times?.[BARE] as number, target: 1 / 1.3 };
      else yield { work, against: "best peer", unit: "µs", ours, theirs: bestPeer(times as Times), target };
    }
  }
}

function jsonFile(path: string): Contender {
  const all: Record<string, Stored> = {};
  return assembled({
    get: async (key) => all[key],
    getMany: async (keys) => keys.map((key) => all[key]),
    async setMany(entries) {
      for (const { key, value } of entries) all[key] = value;
      writeFileSync(path, JSON.stringify(all));
    },
    disconnect: async () => {},
  });
}

function keyvFile(filename: string): Contender {
  const file = new KeyvFile({ filename, writeDelay: 0 });
  return assembled({
    get: (key) => file.get<Stored>(key),
    getMany: (keys) => file.getMany<Stored>(keys),
    setMany: (entries) => Promise.all(entries.map(({ key, value }) => file.set(key, value))),
    disconnect: () => file.disconnect(),
  });
}

async function* files(): AsyncGenerator<Result> {
  const dir = scratch();
  const [ours, peer, whole] = [
    seenOn(jsonl({ dir })),
    keyvFile(join(dir, "keyv.json")),
    jsonFile(join(dir, "all.json")),
  ];
  for (const contender of [ours, peer, whole]) await contender.mark(posts(0, STORED));

  const checkout = scratch();
  cpSync(dir, checkout, { recursive: true });
  rmSync(join(checkout, "bench/.local"), { recursive: true });
  const first = await race({
    rounds: 9,
    input: (round) => asParsed(poll(round, 100, STORED)),
    runners: {
      cached: async (items) => (await seenOn(jsonl({ dir })).filter(items))?.[0],
      uncached: async (items) => (await seenOn(jsonl({ dir: checkout })).filter(items))?.[0],
      map(items) {
        const records = new Map<string, unknown>();
        for (const line of readFileSync(join(dir, "bench/seen.jsonl"), "utf8").split("\n")) {
          const record = line && JSON.parse(line);
          if (record) records.set(record.key, record);
        }
        return items.filter(({ url }) => !records.has(url)).length;
      },
    },
  });
  const marks = await race({
    rounds: 9,
    input: (round) => asParsed(posts(STORED + round * 100, 100)),
    runners: { ours: ours.mark, peer: peer.mark, whole: whole.mark },
  });
  const marking = { work: `Mark 100 into an open JSONL store`, unit: "ms", ours: marks.ours as number, target: 10 };
  yield { ...marking, against: "keyv-file", theirs: marks.peer as number };
  yield { ...marking, against: "a JSON file rewritten whole", theirs: marks.whole as number };
  const opening = { against: "parsing each line into a Map", unit: "ms", theirs: first.map as number, target: 1 };
  yield { ...opening, work: "First check on a JSONL store", ours: first.cached as number };
  yield { ...opening, work: "The same in a fresh checkout", ours: first.uncached as number };
}

async function* urls(): AsyncGenerator<Result> {
  const each = (canonical: (url: string) => string) => (items: Post[]) =>
    new Set(items.map(({ url }) => canonical(url))).size;
  const times = await race({
    rounds: 31,
    input: (round) => asParsed(posts(round * 1000, 1000)),
    runners: { ours: each(createCanonicalizer(urlRulesOf({}))), theirs: each(normalizeUrl) },
  });
  yield {
    work: "Canonical URL",
    against: "normalize-url",
    unit: "µs",
    ours: times.ours as number,
    theirs: times.theirs as number,
    target: 5,
  };
}

async function* claims(): AsyncGenerator<Result> {
  const server = await startRedis();
  const tracker = createTracker({ backend: redis({ url: server.url }), onWarning: () => {} });
  const client = await createClient({ url: `${server.url}/1` }).connect();
  let acted = 0;
  const config = new IdempotencyConfig({});
  config.registerLambdaContext({ getRemainingTimeInMillis: () => 60_000 } as never);
  const guarded = makeIdempotent(async (_key: string) => ++acted, {
    persistenceStore: new CachePersistenceLayer({ client }),
    config,
  });
  const times = await race({
    rounds: 21,
    input: (round) => asParsed(posts(round * 1000, 1000)),
    runners: {
      ours: async (items) => (await tracker.process("bench", items, async () => {}, { concurrency: 64 })).done.length,
      async theirs(items) {
        const queue = items.values();
        acted = 0;
        const worker = async (): Promise<void> => {
          for (const item of queue) await guarded(keyOf(item));
        };
        await Promise.all(Array.from({ length: 64 }, worker));
        return acted;
      },
    },
  });
  await Promise.all([tracker.close(), client.close()]);
  await server.stop();
  const work = "`process` on Redis, 64 at once";
  yield {
    work,
    against: "AWS Powertools idempotency",
    unit: "µs",
    ours: times.ours as number,
    theirs: times.theirs as number,
    target: 2,
  };
}

async function* commands(): AsyncGenerator<Result> {
  const inputs = scratch();
  const [lines, feed] = [writeItems(inputs, "jsonl", 950, 100), writeItems(inputs, "xml", 950, 100)];
  const [ofLines, ofFeed, small, large] = [scratch(), scratch(), scratch(), scratch()];
  seen(ofLines, "mark", "bench", writeItems(inputs, "jsonl", 0, 1000));
  seen(ofFeed, "mark", "bench", writeItems(inputs, "xml", 0, 1000));
  const LARGE = sized(1_000_000);
  for (const [dir, stored] of [
    [small, 1000],
    [large, LARGE],
  ] as const) {
    const store = seenOn(sqlite({ path: join(dir, ".state/seen.db") }));
    // The large store is padded with items that the input does not have.
    await fill([store], 1000);
    for (let from = 1000; from < stored; from += 50_000)
      await store.mark(posts(from + 1000, Math.min(50_000, stored - from)));
    await store.close();
  }
  const filter =
    (dir: string, file: string, ...flags: string[]) =>
    () => {
      if (!existsSync(join(dir, ".state"))) throw new Error(`No state in ${dir}`);
      return seen(dir, "filter", "bench", file, ...flags).split("\n").length;
    };
  const times = await race({
    rounds: 31,
    input: () => undefined,
    runners: {
      node: () => void node(["-e", "0"]),
      lines: filter(ofLines, lines),
      feed: filter(ofFeed, feed),
      small: filter(small, lines, "--backend", "sqlite"),
      large: filter(large, lines, "--backend", "sqlite"),
    },
  });
  const whole = { against: "`node -e 0`", unit: "ms", theirs: times.node as number, target: 1 / 1.5 };
  yield { ...whole, work: "Whole `seen filter`, 100 JSON lines against 1,000", ours: times.lines as number };
  yield { ...whole, work: "The same with a feed", ours: times.feed as number };
  const work = `The same on SQLite at ${count(LARGE)}`;
  yield {
    work,
    against: "itself at 1,000",
    unit: "ms",
    ours: times.large as number,
    theirs: times.small as number,
    target: 1 / 1.2,
  };
}

async function* memory(): AsyncGenerator<Result> {
  const server = await startRedis();
  const bytesEach = async (work: () => Promise<unknown>): Promise<number> => {
    const used = (): number => Number(/used_memory:(\d+)/.exec(server.cli("info", "memory"))?.[1]);
    // Once unmeasured, as the server allocates for each command that it meets for the first time.
    await work();
    server.cli("flushall");
    const before = used();
    await work();
    return (used() - before) / STORED;
  };
  for (const ids of ["without", "with"] as const) {
    const shape = { ...USUAL, ids };
    const theirs = await bytesEach(async () => {
      const keyv = assembled(keyvRedis(server.url));
      await fill([keyv], STORED, shape);
      await keyv.close();
    });
    const ours = await bytesEach(async () => {
      const backend = redis({ url: server.url });
      await fill([seenOn(backend)], STORED, shape);
      await createTracker({ backend }).prune("bench", { keep: 0 });
      await backend.close();
    });
    yield {
      work: `Redis memory for a pruned item ${ids} an id`,
      against: "a Keyv entry",
      unit: "B",
      ours,
      theirs,
      target: 4,
    };
  }
  await server.stop();
}

export const TARGETS = { databases, files, urls, claims, commands, memory };

export function targetTable(results: readonly Result[]): Table {
  const rows = results.map(({ work, against, unit, ours, theirs, target }) => {
    const ratio = theirs / ours;
    const goal = target < 1 ? `within ${(1 / target).toFixed(1)}x` : target === 1 ? "no slower" : `${target}x`;
    const outcome = ratio >= 1 ? `${figure(ratio)}x better` : `${(1 / ratio).toFixed(2)}x as long`;
    return [
      work,
      against,
      `${figure(ours)} ${unit}`,
      `${figure(theirs)} ${unit}`,
      outcome,
      goal,
      ratio >= target ? "met" : "**missed**",
    ];
  });
  return [["Work", "Against", "seen", "Other", "Result", "Target", ""], ...rows];
}

export function barsOf(results: readonly Result[]): Bar[] {
  return results
    .filter(({ target, against }) => target > 1 && !against.startsWith("a JSON file"))
    .map(({ work, ours, theirs, target }) => ({ label: work.replaceAll("`", ""), ratio: theirs / ours, target }));
}

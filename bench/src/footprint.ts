// Comparisons that have no target: JSONL against other files, canonical URLs, and Redis's memory.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createTracker } from "@seen/core";
import { createCanonicalizer, urlRulesOf } from "@seen/core/app";
import { jsonl } from "@seen/jsonl";
import { redis } from "@seen/redis";
import { KeyvFile } from "keyv-file";
import normalizeUrl from "normalize-url";
import { startRedis } from "../../test/support/redis-server.ts";
import { assembled, type Contender, fill, keyvRedis, type Stored, seenOn } from "./contenders.ts";
import { asParsed, type Post, poll, posts, USUAL } from "./items.ts";
import { race, scratch, sized } from "./measure.ts";
import type { Result } from "./result.ts";

const STORED = sized(100_000);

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

export async function* files(): AsyncGenerator<Result> {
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
  const marking = { work: `Mark 100 into an open JSONL store`, unit: "ms", ours: marks.ours as number };
  yield { ...marking, against: "keyv-file", theirs: marks.peer as number };
  yield { ...marking, against: "a JSON file rewritten whole", theirs: marks.whole as number };
  const opening = { against: "parsing each line into a Map", unit: "ms", theirs: first.map as number };
  yield { ...opening, work: "First check on a JSONL store", ours: first.cached as number };
  yield { ...opening, work: "The same in a fresh checkout", ours: first.uncached as number };
}

export async function* urls(): AsyncGenerator<Result> {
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
  };
}

export async function* memory(): AsyncGenerator<Result> {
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
    };
  }
  await server.stop();
}

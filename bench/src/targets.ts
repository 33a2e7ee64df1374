import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { sqlite } from "@seen/sqlite";
import { node, seen, writeItems } from "./cli.ts";
import { fill, SYNCED, seenOn } from "./contenders.ts";
import { bestPeer, Duel, type Times } from "./duel.ts";
import { asParsed, type Post, posts, type Shape, USUAL } from "./items.ts";
import { race, scratch, sized } from "./measure.ts";
import type { Result } from "./result.ts";

const BACKENDS = ["SQLite", "Redis"] as const;
const STORED = sized(100_000);

const against = (peer: string, times: Times, theirs = bestPeer(times)) => ({
  against: peer,
  unit: "µs",
  ours: times.seen as number,
  theirs,
});

export async function* batches(): AsyncGenerator<Result> {
  for (const backend of BACKENDS) {
    yield* await Duel.run(backend, { stored: STORED, shape: USUAL, all: false }, async (duel) => {
      const results: Result[] = [];
      const add = (work: string, size: number, measured: Omit<Result, "work">): unknown =>
        results.push({ work: `${work} ${size.toLocaleString("en")}, ${backend}`, ...measured });
      for (const size of [100, 1000])
        add("Filter", size, { ...against("best peer", await duel.filter(size)), target: size === 100 ? 2.2 : 3 });
      add("Mark", 1000, { ...against("best peer", await duel.mark(1000)), target: backend === "SQLite" ? 1.6 : 1.3 });
      for (const size of [1, 100]) {
        const times = await duel.mark(size);
        add("Mark", size, { ...against(times[SYNCED] ? SYNCED : "best peer", times, times[SYNCED]), target: 1 });
      }
      return results;
    });
  }
}

export async function* together(): AsyncGenerator<Result> {
  const store = seenOn(sqlite({ path: join(scratch(), "seen.db") }));
  await fill([store], STORED);
  let next = STORED;
  const times = await race({
    rounds: 31,
    input() {
      next += 64;
      return asParsed(posts(next, 64));
    },
    runners: {
      atOnce: async (items: Post[]) => void (await Promise.all(items.map((item) => store.mark([item])))),
      async inTurn(items: Post[]) {
        for (const item of items) await store.mark([item]);
      },
    },
  });
  await store.close();
  const [ours, theirs] = [times.atOnce, times.inTurn].map((time = 0) => (1000 * time) / 64) as [number, number];
  yield { work: "64 single marks at once, SQLite", against: "the same in turn", unit: "µs", ours, theirs, target: 5 };
}

export async function* bodies(): AsyncGenerator<Result> {
  const shape: Shape = { bytes: 20_000, body: "HTML", ids: "mixed" };
  const [filter, mark] = await Duel.run("SQLite", { stored: 1000, shape, all: false, asText: true }, async (duel) => [
    await duel.filter(100),
    await duel.mark(100),
  ]);
  for (const [work, times] of Object.entries({ Filter: filter, Mark: mark })) {
    yield {
      work: `${work} 20 KB HTML bodies, SQLite`,
      ...against("Keyv with html-to-text", times as Times),
      target: 2,
    };
  }
}

export async function* commands(): AsyncGenerator<Result> {
  const inputs = scratch();
  const [lines, feed] = [writeItems(inputs, "jsonl", 950, 100), writeItems(inputs, "xml", 950, 100)];
  const [ofLines, ofFeed, checkout] = [scratch(), scratch(), scratch()];
  seen(ofLines, "mark", "bench", writeItems(inputs, "jsonl", 0, 1000));
  seen(ofFeed, "mark", "bench", writeItems(inputs, "xml", 0, 1000));
  const filter = (dir: string, file: string) => () => seen(dir, "filter", "bench", file).split("\n").length;
  const times = await race({
    rounds: 31,
    input() {
      rmSync(join(checkout, ".state"), { recursive: true, force: true });
      cpSync(ofLines, checkout, { recursive: true, filter: (path) => !path.endsWith(".local") });
    },
    runners: {
      node: () => void node(["-e", "0"]),
      lines: filter(ofLines, lines),
      feed: filter(ofFeed, feed),
      checkout: filter(checkout, lines),
    },
  });
  const whole = { against: "`node -e 0`", unit: "ms", theirs: times.node as number, target: 1 / 2.5 };
  yield { ...whole, work: "Whole `seen filter`, 100 JSON lines against 1,000", ours: times.lines as number };
  yield { ...whole, work: "The same with a feed", ours: times.feed as number };
  yield { ...whole, work: "The JSON lines in a fresh checkout", ours: times.checkout as number };
}

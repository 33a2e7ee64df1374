import assert from "node:assert/strict";
import { chunksOf, type Row, type Store, TABLES, type Table } from "@seen/core/backend";
import type { Check, Checks, Rig } from "../rig.ts";
import { HEADER, rowsOf, write } from "../stores.ts";

const row = (name: string, rank: string, text = JSON.stringify(name)): Row => ({ name, rank, text });

async function put(store: Store, table: Table, rows: readonly Row[]): Promise<void> {
  for (const chunk of chunksOf(rows, store.batchSize)) {
    const changes = new Map(chunk.map(({ name, rank, text }) => [name, { rank, text }]));
    await write(store, { header: HEADER, [table]: changes });
  }
}

const drop = (store: Store, table: Table, names: readonly string[]): Promise<void> =>
  write(store, { [table]: new Map(names.map((name) => [name, undefined])) });

function onEachTable(check: (store: Store, table: Table, rig: Rig) => Promise<void>): Check {
  return async (rig) => {
    for (const table of TABLES) await check(await rig.store(), table, rig);
  };
}

export const tableChecks: Checks = {
  "rows are set, replaced and deleted, and read in the order asked": onEachTable(async (store, table, rig) => {
    assert.deepEqual([(await store.read({ [table]: ["a"] }))[table], await rowsOf(store, table)], [[undefined], []]);
    await put(store, table, [row("a", "1"), row("b", "2"), row("c", "3")]);
    await put(store, table, [row("b", "0", "2")]);
    await drop(store, table, ["c", "never"]);
    for (const reader of [store, await rig.store()]) {
      const { [table]: texts } = await reader.read({ [table]: ["b", "c", "a", "b"] });
      assert.deepEqual(texts, ["2", undefined, '"a"', "2"]);
      assert.deepEqual(await rowsOf(reader, table), [row("b", "0", "2"), row("a", "1")]);
    }
  }),

  async "the tables are apart, and totals count the pending rows"(rig) {
    const store = await rig.store();
    await put(store, "pending", [row("a", "0", "1"), row("b", "0")]);
    await put(store, "facts", [row("a", "0", "2"), row("c", "0"), row("d", "0")]);
    await put(store, "pending", [row("b", "1")]);
    const { pending, facts } = await store.read({ pending: ["a", "c"], facts: ["a", "b"] });
    assert.deepEqual([pending, facts, (await store.totals()).pending], [["1", undefined], ["2", undefined], 2]);
    await drop(store, "pending", ["a", "c"]);
    assert.deepEqual([(await store.totals()).pending, (await rowsOf(store, "facts")).length], [1, 3]);
  },

  "rows are listed by rank and then name, in ASCII order, under a literal prefix": onEachTable(async (store, table) => {
    const ranks = [
      "!",
      "%",
      "*",
      "-",
      "0",
      "0!",
      "0-",
      "01",
      "0Z",
      "0_",
      "0a",
      "0~",
      "1",
      "10",
      "9",
      "A",
      "_",
      "a",
      "~",
    ];
    const rows = ranks.flatMap((rank, at) => [...'"Z_a'].map((letter) => row(letter + (99 - at), rank)));
    await put(store, table, rows.toReversed());
    for (const prefix of ["", "0", "0_", "%", "*", "a", "~", "2"]) {
      const expected = rows.filter(({ rank }) => rank.startsWith(prefix));
      assert.deepEqual(await rowsOf(store, table, prefix), expected);
    }
  }),

  "a row comes back byte for byte, up to the longest": onEachTable(async (store, table, rig) => {
    const rows = [
      row("__proto__", "0", '{"big":12345678901234567890, "ratio":1.50,"empty":[]}'),
      row("1.0", "1", JSON.stringify('é "😀"\u2028\\\n')),
      row("\\'\"{}".padEnd(200, "n"), "2".padEnd(200, "r"), JSON.stringify("x".repeat(1_500_000))),
    ];
    await put(store, table, rows);
    assert.deepEqual(await rowsOf(await rig.store(), table), rows);
  }),

  async "a listing misses no row while those before it are deleted"(rig) {
    const store = await rig.store();
    const rows = Array.from({ length: 2500 }, (_, at) => row(`n${1000 + at}`, `0${Math.floor(at / 700)}`));
    await put(store, "pending", rows);
    const met: string[] = [];
    for await (const page of store.rows("pending", "0")) {
      const names = page.map(({ name }) => name);
      met.push(...names);
      for (const chunk of chunksOf(names, store.batchSize)) await drop(store, "pending", chunk);
    }
    assert.deepEqual([met, (await store.totals()).pending], [rows.map(({ name }) => name), 0]);
  },

  "updates of one row take turns": onEachTable(async (store, table, rig) => {
    await write(store, { header: HEADER });
    const count = (racer: Store): Promise<void> =>
      racer.update({ [table]: ["n"] }, ({ [table]: texts }) => ({
        [table]: new Map([["n", { rank: "0", text: String(Number(texts?.[0] ?? 0) + 1) }]]),
      }));
    await Promise.all([store, await rig.store(), store, await rig.store()].map(count));
    assert.deepEqual(await rowsOf(store, table), [row("n", "0", "4")]);
  }),
};

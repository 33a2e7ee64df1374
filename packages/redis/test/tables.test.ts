import { describe, expect, test } from "vitest";
import { failure, keys } from "../../../test/support/trackers.ts";
import { allOf, callsOf, pagesIn, rowName, rowsIn, SLOT, server, storeOn, write } from "./servers.ts";

const row = (rank, text = "{}") => ({ rank, text });
const ranked = (names, text) => new Map(names.map((name, at) => [name, row(`${at}`.padStart(5, "0"), text)]));
const namesIn = async (store, prefix = "") => (await rowsIn(store, "pending", prefix)).map(({ name }) => name);

describe.concurrent("rows", () => {
  test("are found by name, listed by rank and then name, counted and cleared", async () => {
    const store = await storeOn(await server());
    const rows = { d: row("a"), c: row("a!"), b: row("ab", '"é \\n"'), a: row("b"), e: row("a") };
    await write(store, { pending: new Map(Object.entries(rows)), facts: new Map([["a", row("", "1")]]) });
    expect(await namesIn(store)).toEqual([..."decba"]);
    expect(await namesIn(store, "a")).toEqual([..."decb"]);
    expect(await rowsIn(store, "facts")).toEqual([{ name: "a", rank: "", text: "1" }]);
    const found = await store.read({ pending: ["z", "b"], facts: ["a"] });
    expect(found).toMatchObject({ pending: [undefined, rows.b.text], facts: ["1"] });

    await write(store, { pending: new Map(Object.entries({ a: row("0"), d: undefined, z: undefined })) });
    expect(await namesIn(store)).toEqual([..."aecb"]);
    expect((await store.totals()).pending).toBe(4);
    await write(store, { clear: true, pending: new Map([["a", row("0")]]) });
    expect([await namesIn(store), await rowsIn(store, "facts")]).toEqual([["a"], []]);
  });

  test.each(["pending", "facts"])("of %s that change after they were read are read again", async (table) => {
    const store = await storeOn(await server());
    await write(store, { [table]: new Map([["n", row("", "0")]]) });
    const increment = (snapshot) => ({ [table]: new Map([["n", row("", `${Number(snapshot[table][0]) + 1}`)]]) });
    await Promise.all(keys(10).map(() => store.update({ [table]: ["n"] }, increment)));
    expect((await store.read({ [table]: ["n"] }))[table]).toEqual(["10"]);
  });

  test("come in pages of bounded size, and none is missed while others are deleted or moved", async () => {
    const store = await storeOn(await server());
    await write(store, { pending: ranked(keys(60), JSON.stringify("x".repeat(100_000))) });
    const listed = [];
    for await (const page of pagesIn(store, "pending", "0")) {
      expect(page.length).toBeLessThan(10);
      listed.push(...page.map(({ name }) => name));
      await write(store, { pending: new Map(page.map(({ name }, at) => [name, at % 2 ? row("1") : undefined])) });
    }
    expect(listed).toEqual(keys(60));
  });

  test.each(["pending", "pending_order"])("are damaged, not done, when %s is lost", async (key) => {
    const db = await server();
    const store = await storeOn(db);
    await write(store, { pending: ranked(keys(600)) });
    expect(await namesIn(store)).toEqual(keys(600));
    await db.call("DEL", `seen:{job}:${key}`);
    await failure(namesIn(store), "store_damaged");
    await failure(store.totals(), "store_damaged");
  });

  test("stay when the write of their record is cut short", async () => {
    const db = await server();
    const store = await storeOn(db);
    await write(store, { pending: ranked(["a"]) });
    await db.call("SET", "seen:{job}:order", "theirs");
    const add = [{ fingerprint: "A".repeat(56), record: "{}" }];
    await failure(write(store, { add, pending: new Map([["a", undefined]]) }), "store_damaged");
    expect(await namesIn(store)).toEqual(["a"]);
  });
});

test.concurrent("a page passes over places that a broken write left behind", async () => {
  const db = await server();
  const store = await storeOn(db);
  await write(store, { pending: new Map([["a", row("5")]]) });
  await db.call("ZADD", "seen:{job}:pending_order", 0, "1 a", 0, "2 gone");
  const { page } = await store.read({ page: { table: "pending", prefix: "", limit: 1 } });
  expect(page).toEqual({ rows: [{ name: "a", ...row("5") }], more: false });
});

test.concurrent("a full server lets rows be deleted", async () => {
  const db = await server();
  const store = await storeOn(db);
  await write(store, { pending: new Map([1, 2].map((number) => [rowName(number), { ...row("1"), body: "1" }])) });
  await db.call("CONFIG", "SET", "maxmemory", "1");
  await store.update({}, () => ({ pending: new Map([[rowName(1), undefined]]) }));
  expect((await store.read({ slots: [SLOT] })).fingerprints).toBe(rowName(2));
});

test.concurrent("the leases of earlier formats are listed until the store is cleared", async () => {
  const db = await server();
  const store = await storeOn(db);
  await db.call("HSET", "seen:{job}:leases", "~", "-".repeat(65), "name", "{}");
  expect(await store.earlierLeases()).toEqual(new Map([["name", "{}"]]));
  await write(store, { clear: true });
  expect(await store.earlierLeases()).toEqual(new Map());
});

test.concurrent("records and pruned fingerprints are listed with a few commands for each thousand", async () => {
  const db = await server();
  const store = await storeOn(db);
  const fingerprints = Array.from(
    { length: 5000 },
    (_, at) => `${`${at}`.padStart(9, "0").repeat(2)}${"-".repeat(38)}`,
  );
  await write(store, {
    add: fingerprints.map((fingerprint, at) => ({ fingerprint, record: at % 5 ? "{}" : undefined })),
  });
  const before = await callsOf(db);
  expect([(await allOf(store.records())).length, (await allOf(store.pruned())).length]).toEqual([4000, 1000]);
  expect((await callsOf(db)) - before).toBeLessThan(100);
});

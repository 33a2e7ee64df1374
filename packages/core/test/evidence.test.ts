import { describe, expect, test } from "vitest";
import { memory, SeenError } from "../src/index.ts";
import { intercepted, poll, post, tracked, verdicts } from "./tracker-rig.ts";

const [MONDAY, TUESDAY] = ["2026-01-05T08:00:00Z", "2026-01-06T08:00:00Z"];
const UUID = "0b6f1c52-8d1e-4c57-a3f0-52f6d0e1a9c4";
const audio = (path) => ({ enclosure: { url: `https://cdn.example/${path}` } });
const image = (path, type) => ({ enclosure: { url: `https://cdn.example/${path}`, type } });
const slug = (path, title, published) => entry({ id: 7, ...post(path), title, published });
const slugs = (published) => [slug("man-held", "Man held", published), slug("man-is-held", "Man is held", published)];
const paid = (fields) => ({ title: "Payment received", ...fields });
const entry = (fields) => post("page", { source_id: "site", title: "Lock gates closed", published: MONDAY, ...fields });

/** Each is a stored item, an incoming one, the verdict, and any `fields`. Every way to be already seen is here. */
// biome-ignore format: a table
const PAIRS = {
  "one URL and one id": [entry({ id: 1 }), entry({ id: 1, published: TUESDAY }), "s"],
  "one URL in two sources": [entry({ id: 1 }), entry({ id: 2, source_id: "other", title: "Canal shut" }), "s"],
  "a regenerated id": [entry({ id: 1 }), entry({ id: 2 }), "s"],
  "a regenerated id, with the date spelled another way": [entry({ id: 1 }), entry({ id: 2, published: "Mon, 05 Jan 2026 09:00:00 +0100" }), "s"],
  "a regenerated id, with the date in seconds": [entry({ id: 1 }), entry({ id: 2, published: Date.parse(MONDAY) / 1000 }), "s"],
  "a regenerated id, with the date as an object": [entry({ id: 1 }), entry({ id: 2, published: new Date(MONDAY) }), "s"],
  "the next outage": [entry({ id: 1 }), entry({ id: 2, published: TUESDAY }), "n"],
  "another id, and no dates": [entry({ id: 1, published: null }), entry({ id: 2, published: null }), "n"],
  "another id and other audio": [entry({ id: 1, ...audio("1") }), entry({ id: 2, ...audio("2") }), "n"],
  "another id and no named source": [entry({ id: 1, source_id: null }), entry({ id: 2, source_id: null }), "n"],
  "no id, and only the audio differs": [entry(audio("1")), entry(audio("2")), "s"],
  "no id, and audio and date differ": [entry(audio("1")), entry({ ...audio("2"), published: TUESDAY }), "n"],
  "no id, and audio and title differ": [entry(audio("1")), entry({ ...audio("2"), title: "Lock gates shut" }), "n"],
  "the same audio on another host": [entry(audio("1")), entry({ enclosure: { url: "//new.example/1?sig=2" }, published: TUESDAY }), "s"],
  "a corrected slug": [entry({ id: 1 }), entry({ id: 1, ...post("fixed"), published: null }), "s"],
  "a reused id": [entry({ id: 1 }), entry({ id: 1, ...post("other"), published: TUESDAY }), "n"],
  "a move with a global id": [entry({ id: UUID }), entry({ id: UUID, ...post("new"), source_id: "new", published: TUESDAY }), "s"],
  "a move with equal dates": [entry({ id: 1 }), entry({ id: 1, ...post("new"), source_id: "new" }), "s"],
  "two sites that count from 1": [entry({ id: 1, published: null }), entry({ id: 1, ...post("new"), source_id: "new" }), "n"],
  "a long number is no global id": [entry({ id: "1".repeat(30) }), entry({ id: "1".repeat(30), ...post("new"), source_id: "new", published: null }), "n"],
  "a global id under another title": [entry({ id: UUID }), entry({ id: UUID, ...post("new"), title: "Other", published: TUESDAY }), "n"],
  "no URL, and the title differs": [entry({ id: 1 }), entry({ id: 1, url: null, title: "Lock gates shut" }), "s"],
  "no URL, and title and date differ": [entry({ id: 1 }), entry({ id: 1, url: null, title: "Fair", published: TUESDAY }), "n"],
  "equal content stands in for the titles": [entry({ id: 1, title: null, content: "A" }), entry({ id: 2, title: null, content: "A" }), "s"],
  "an edit under one id in a renamed source": [entry({ id: 1, content: "A" }), entry({ id: 1, source_id: "new", content: "B" }), "u"],
  "another headline under a bare link": [entry({}), entry({ title: "Ferry fares rise" }), "u"],
  "another headline over a body": [entry({ content: "A" }), entry({ content: "A", title: "Ferry fares rise" }), "s"],
  "another headline and date": [entry({ id: 1 }), entry({ id: 1, title: "Ferry fares rise", published: TUESDAY }), "u"],
  "other figures": [entry({ title: "Lock 4 closed" }), entry({ title: "Lock 5 closed" }), "u"],
  "a figure that is only added": [entry({}), entry({ title: "Lock gates closed (2019)" }), "s"],
  "a counter in the title": [entry({ title: "Lock 4 (2 comments)" }), entry({ title: "Lock 4 (31 comments)" }), "s"],
  "an edited title in Japanese": [entry({ title: "水門が閉鎖されました" }), entry({ title: "水門が一時閉鎖されました" }), "s"],
  "two variants of a product": [1, 2].map((n) => ({ url: `https://aliexpress.com/item/7.html?pdp_ext_f=${n}` })).concat("n"),
  "one product with other trackers": [1, 2].map((n) => ({ url: `https://aliexpress.com/item/7.html?spm=${n}` })).concat("s"),

  // One URL, and nothing that says that the page is another.
  "no id, and only the date moves": [entry({}), entry({ published: TUESDAY }), "s"],
  "no id, and only a field without a role differs": [entry({ votes: 1 }), entry({ votes: 2 }), "s"],
  "another source's blurb": [entry({ content: "A" }), entry({ content: "B", source_id: "other" }), "s"],
  "a body that was not there before": [entry({}), entry({ content: "A" }), "s"],
  "a body that is there no longer": [entry({ content: "A" }), entry({}), "s"],
  "a swapped photo": [entry(image("1", "image/jpeg")), entry({ ...image("2", "IMAGE/png"), published: TUESDAY }), "s"],
  "a swapped photo without a type": [entry(image("1.jpg")), entry({ ...image("2.JPG?w=9"), published: TUESDAY }), "s"],
  "another document": [entry(image("1.pdf", "application/pdf")), entry({ ...image("2.pdf", "application/pdf"), published: TUESDAY }), "n"],
  "another photo that is named as the media": [entry({ photo: "/1.jpg" }), entry({ photo: "/2.jpg", published: TUESDAY }), "n", { media: "photo" }],

  // One id.
  "no URL, and the date differs": [entry({ id: 1, url: null }), entry({ id: 1, url: null, published: TUESDAY }), "n"],
  "message 250 of two chats": [{ id: 250, date: MONDAY }, { id: 250, date: TUESDAY }, "n"],
  "no URL, and one date is absent": [{ id: 250, date: MONDAY }, { id: 250 }, "s"],
  "no URL or date, and another title": [{ id: 1, title: "Draft" }, { id: 1, title: "Spring fair" }, "s"],
  "a slug that follows the title": [...slugs(MONDAY), "s"],
  "a slug, with the moment in seconds": [...slugs(Date.parse(MONDAY) / 1000), "s"],
  "a slug, with a zone of half an hour": [...slugs("2026-01-05T10:00:00+00:30"), "s"],
  "a slug, with a day for a date": [...slugs("2026-01-05"), "n"],
  "a slug, at midnight in UTC": [...slugs("Sun, 04 Jan 2026 19:00:00 -0500"), "n"],
  "a slug, at midnight in its own zone": [...slugs("2026-01-05T00:00:00.000+02:00"), "n"],
  "a slug, at midnight on a twelve-hour clock": [...slugs("Jan 5, 2026 12:00 AM EST"), "n"],
  "a slug, with a date that cannot be read": [...slugs("01/05/2026 08:00"), "n"],
  "a slug under another headline": [slug("a", "Man held", MONDAY), slug("b", "Ferry fares rise", MONDAY), "u"],
  "a slug in another source": [slug("a", "Man held", MONDAY), { ...slug("b", "Man is held", MONDAY), source_id: "other" }, "n"],
  "one id and moment, with other audio": [{ ...slug("a", "Part one", MONDAY), ...audio("1") }, { ...slug("b", "Part two", MONDAY), ...audio("2") }, "n"],

  // Nothing but text.
  "one title and another code": [paid({ code: "A1" }), paid({ code: "B2" }), "n"],
  "one title and a code that is added": [paid({}), paid({ code: "B2" }), "n"],
  "one title and another nested value": [paid({ order: { lines: [1] } }), paid({ order: { lines: [2] } }), "n"],
  "one title and another set": [paid({ tags: new Set("a") }), paid({ tags: new Set("b") }), "n"],
  "one title and a code in another case": [paid({ code: "aB" }), paid({ code: "Ab" }), "n"],
  "one title and another date": [paid({ date: MONDAY }), paid({ date: TUESDAY }), "n"],
  "one title and another time of day": [paid({ date: "08:00" }), paid({ date: "09:00" }), "n"],
  "one title and other audio": [paid(audio("1")), paid(audio("2")), "n"],
  "one title in two sources": [paid({ source_id: "a" }), paid({ source_id: "b" }), "n"],
  "one title, and a source that is named later": [paid({}), paid({ source_id: "b" }), "s"],
  "one title and one date in two spellings": [paid({ date: MONDAY }), paid({ date: new Date(MONDAY).toUTCString() }), "s"],
  "one title and an age": [paid({ date: "2 hours ago" }), paid({ date: "3 hours ago" }), "s"],
  "one title and other metadata": [paid({ metadata: { run: 1 } }), paid({ metadata: { run: 2 } }), "s"],
  "one title and fields in another order, or empty": [paid({ a: 1, b: 2 }), paid({ b: "2", a: 1, c: null, d: "" }), "s"],
  "one body and another code": [{ body: "Paid", code: "A1" }, { body: "Paid", code: "B2" }, "n"],
  "one body and another summary": [{ body: "Paid", summary: "A1" }, { body: "Paid", summary: "B2" }, "n"],
  "one body under two headlines": [{ body: "Oil fell.", title: "Oil falls" }, { body: "Oil fell.", title: "Crude slides" }, "s"],
  "two products at one price": [{ title: "Kettle", price: 10 }, { title: "Toaster", price: 10 }, "n", { content: "price" }],
  "one product at two prices": [{ title: "Kettle", offer: { price: 10 } }, { title: "Kettle", offer: { price: 9 } }, "u", { content: "offer.price" }],
  "two untitled products at one price": [{ name: "Kettle", price: 10 }, { name: "Toaster", price: 10 }, "n", { content: "price" }],

  // The user's word.
  "one key, whatever else differs": [entry({ key: "k", id: 1 }), entry({ key: "k", id: 2, ...post("other"), published: TUESDAY }), "s"],
  "a title that is the key": [paid({ rank: 1 }), paid({ rank: 2 }), "s", { key: "title" }],
  "another id and date, without ids": [entry({ id: 1 }), entry({ id: 2, published: TUESDAY }), "s", { id: false }],
  "no URL and another date, without dates": [{ id: 1, date: MONDAY }, { id: 1, date: TUESDAY }, "s", { date: false }],
  "one title, without ids and dates": [paid({ id: 1, date: MONDAY }), paid({ id: 2, date: TUESDAY }), "s", { id: false, date: false }],
  "a key field, without ids": [entry({ key: "a" }), entry({ key: "b" }), "n", { id: false }],
};

describe.each(["kept", "pruned"])("with the record %s", (state) => {
  const tidy = (seen) => seen.prune("c", { keep: state === "kept" ? 100 : 0 });

  test.each(Object.entries(PAIRS))("%s", async (_, [stored, incoming, wanted, fields]) => {
    const { seen } = tracked({ fields });
    await seen.markSurfaced("c", stored);
    await tidy(seen);
    expect(await poll(seen, [incoming])).toBe(wanted);
    expect((await verdicts(seen, [incoming])) + (await verdicts(seen, [stored]))).toBe("ss");
  });

  test("a URL stays shared, even if that showed only among known items", async () => {
    const { seen, backend } = tracked();
    await seen.markSurfaced("c", entry({ id: 1 }));
    await seen.markSurfaced("c", entry({ id: 2, published: TUESDAY }));
    expect(await verdicts(seen, [entry({ id: 1 }), entry({ id: 2, published: TUESDAY })])).toBe("ss");
    await tidy(seen);
    expect(await verdicts(tracked({ backend }).seen, [entry({ id: 3 })])).toBe("n");
  });

  test("a URL stays shared, even if none of those entries was recorded", async () => {
    const { seen, backend } = tracked();
    await seen.markSurfaced("c", entry({}));
    await seen.bulkFilter(
      "c",
      ["Lock gates open", "Lock gates stuck"].map((title) => entry({ title })),
    );
    await tidy(seen);
    expect(await verdicts(tracked({ backend }).seen, [entry({ title: "Lock gates stuck" })])).toBe("n");
  });

  test("under updates: latest, a later entry of a URL that is remembered as shared supersedes no other", async () => {
    const { seen } = tracked({ updates: "latest" });
    await seen.markSurfaced("c", [entry({ id: 1, content: "A" }), entry({ title: "Other" })]);
    await tidy(seen);
    expect(await verdicts(seen, [entry({ id: 1, content: "B" }), entry({ title: null })])).toMatch(/^u/);
  });

  test("a bare record covers the first episode that is listed under its link, and not the next", async () => {
    const { seen } = tracked();
    await seen.markSurfaced("c", post("page").url);
    await tidy(seen);
    expect(await poll(seen, [entry({ id: 1 })])).toBe("s");
    expect(await poll(seen, [entry({ id: 2, published: TUESDAY })])).toBe("n");
  });

  test("a guid that only repeats a shared link is no id, and each entry is delivered under its own key", async () => {
    const { seen } = tracked();
    const jobs = (...titles) => titles.map((title) => entry({ id: post("page").url, title, content: "Apply by May." }));
    const keys = [];
    for (const listed of [jobs("Nurse", "Driver"), jobs("Cook", "Nurse"), jobs("Clerk"), jobs("Clerk", "Driver")]) {
      await seen.process("c", listed, (_, { idempotencyKey }) => keys.push(idempotencyKey), { concurrency: 2 });
      await tidy(seen);
    }
    expect([keys.length, new Set(keys).size]).toEqual([4, 4]);
  });

  test("such a guid still differs from a real one, and an article that is listed again is one", async () => {
    const { seen } = tracked();
    const own = (path, fields) => entry({ ...post(path), id: post(path).url, ...fields });
    const items = [own("a"), own("a", { id: 2 }), own("b"), own("b", { published: TUESDAY })];
    expect(await poll(seen, items)).toBe("nnns");
    await tidy(seen);
    expect(await verdicts(seen, [...items, own("a", { id: 3 })])).toBe("ssssn");
  });

  test("an id stays shared, even if that showed only among known items", async () => {
    const { seen, backend } = tracked();
    const listed = [slug("a", "Red shirt", MONDAY), slug("b", "Blue hat", TUESDAY)];
    for (const item of listed) await seen.markSurfaced("c", item);
    expect(await verdicts(seen, listed)).toBe("ss");
    await tidy(seen);
    expect(await verdicts(tracked({ backend }).seen, [slug("c", "Green shirt", MONDAY)])).toBe("n");
  });

  test("an undated record covers the first date that is listed under its id, and not the next", async () => {
    const { seen } = tracked();
    await seen.markSurfaced("c", { id: "standup" });
    await tidy(seen);
    const on = (date) => poll(seen, [{ id: "standup", date }]);
    expect([await on(MONDAY), await on(TUESDAY), await on(MONDAY)]).toEqual(["s", "n", "s"]);
  });

  test("an earlier title of the item is no other headline", async () => {
    const { seen } = tracked();
    const letters = [];
    for (const title of ["Lock gates closed", "Gates closed for winter repairs", "Winter repairs begin"]) {
      letters.push(await poll(seen, [entry({ title })]));
      await tidy(seen);
    }
    expect(letters.join("")).toBe("nss");
  });
});

describe("a whole poll with other ids and dates", () => {
  const list = (run, count = 3) =>
    Array.from({ length: count }, (_, n) =>
      post(n, { source_id: "site", id: `${run}-${n}`, title: `Host ${n} is down`, published: `2026-02-${10 + run}` }),
    );
  const renamings = (warnings) => warnings.filter(({ code }) => code === "poll_renamed").map(({ message }) => message);

  test("is new, with a warning whose cure works", async () => {
    const { seen, backend, warnings } = tracked();
    expect([await poll(seen, list(0)), await poll(seen, list(1)), await poll(seen, list(1))]).toEqual([
      "nnn",
      "nnn",
      "sss",
    ]);
    expect(renamings(warnings)).toEqual([expect.stringContaining("`fields.id: false` and `fields.date: false`")]);
    expect(await poll(tracked({ backend, fields: { id: false, date: false } }).seen, list(2, 4))).toBe("sssn");
  });

  test("gets no warning if fewer than three change, or one item keeps its own", async () => {
    const { seen, warnings } = tracked();
    await poll(seen, list(0, 4));
    expect([await verdicts(seen, list(1, 2)), await verdicts(seen, [...list(1), list(0, 4)[3]])]).toEqual([
      "nn",
      "nnns",
    ]);
    expect(renamings(warnings)).toEqual([]);
  });

  test("is told only of the field that changed", async () => {
    const { seen, warnings } = tracked();
    for (const run of [0, 1])
      await poll(
        seen,
        list(run).map((item) => ({ ...item, id: null, ...post("status") })),
      );
    expect(renamings(warnings)).toEqual([expect.stringMatching(/ set `fields.date: false`\.$/)]);
  });
});

describe("items with one text", () => {
  test("are each delivered under a key of their own", async () => {
    const { seen } = tracked();
    const items = ["A1", "B2"].flatMap((code) => [paid({ code }), { body: "Paid", code }]);
    const keys = new Set();
    await seen.process("c", items, () => Promise.reject(new Error("down")));
    const { done } = await seen.process("c", items, (_, { idempotencyKey }) => keys.add(idempotencyKey), {
      concurrency: 4,
    });
    expect([done.length, keys.size, await verdicts(seen, items)]).toEqual([4, 4, "ssss"]);
  });

  test("get a warning across polls, whose key then finds what was recorded", async () => {
    const { seen, backend, warnings } = tracked();
    for (const rank of [1, 2]) await poll(seen, [paid({ rank }), { title: "Refund", body: "Sent back", rank }]);
    expect(warnings.slice(1)).toMatchObject([
      { code: "key_collision", message: expect.stringContaining("`fields.key") },
    ]);
    const keyed = tracked({ backend, fields: { key: "title" } }).seen;
    expect(await verdicts(keyed, [paid({ rank: 3 }), { title: "Refund", body: "Sent back", rank: 3 }])).toBe("ss");
  });

  test("can be marked with fields added, but not in place of another", async () => {
    const { seen } = tracked();
    await verdicts(seen, [paid({ code: "A1" }), paid({ code: "B2" })]);
    await seen.markSurfaced("c", paid({ code: "A1", posted: true }));
    await seen.markSurfaced("c", paid({ code: "C3" }));
    expect(await verdicts(seen, [paid({ code: "A1" }), paid({ code: "B2" })])).toBe("sn");
  });
});

test.each([null, undefined, "null", "undefined", "None", " null\n"])("once refuses the key %j", async (key) => {
  const { seen, backend } = tracked();
  await expect(seen.once("c", key, () => 1)).rejects.toMatchObject({ code: "invalid_item" });
  expect(await backend.consumers()).toEqual([]);
});

describe("a check", () => {
  const doc = (content) => post("doc", { content });

  test("learns a first hash, and records nothing as surfaced", async () => {
    const { seen } = tracked();
    await seen.markSurfaced("c", post("doc"));
    const before = [await seen.list("c"), (await seen.stats("c")).pruned, (await seen.why("c", post("doc"))).matches];
    expect([await seen.isNew("c", doc("A")), await seen.isNew("c", doc("B"))]).toEqual([false, true]);
    expect([await seen.list("c"), (await seen.stats("c")).pruned, (await seen.why("c", post("doc"))).matches]).toEqual(
      before,
    );
  });

  test("writes nothing with nothing to learn, under dryRun, or for why", async () => {
    let writes = 0;
    const { seen } = tracked({ backend: intercepted(memory(), () => writes++) });
    await seen.markSurfaced("c", [post("doc"), entry({ id: 1, content: "A" })]);
    writes = 0;
    await seen.bulkFilter("c", [post("doc"), entry({ id: 1, content: "A" }), post("new")]);
    await seen.bulkFilter("c", [doc("A")], { dryRun: true });
    await seen.why("c", doc("A"));
    expect(writes).toBe(0);
  });

  test.each(["isNew", "bulkFilter"])("by %s under dryRun is not remembered as shown", async (method) => {
    const { seen } = tracked();
    await seen[method]("c", method === "isNew" ? doc("90") : [doc("90")], { dryRun: true });
    await seen.markSurfaced("c", doc("100"));
    expect(await verdicts(seen, [doc("90")])).toBe("u");
  });

  test("that cannot write still answers, and warns", async () => {
    const { seen, backend } = tracked();
    await seen.markSurfaced("c", post("doc"));
    const readOnly = tracked({
      backend: intercepted(backend, () => Promise.reject(new SeenError("write_failed", "No."))),
    });
    expect([await readOnly.seen.isNew("c", doc("A")), readOnly.warnings]).toMatchObject([
      false,
      [{ code: "upkeep_failed" }],
    ]);
  });
});

describe("fields", () => {
  test("a key of several fields ignores a URL's trackers, and cannot be forged by joining", async () => {
    const { seen } = tracked({ fields: { key: ["channel", "url"] } });
    await seen.markSurfaced("c", [
      { channel: "mail", ...post("a") },
      { channel: "a,b", url: "c" },
    ]);
    const items = [
      { channel: "mail", ...post("a?utm_source=x") },
      { channel: "chat", ...post("a") },
      { channel: "a", url: "b,c" },
    ];
    expect(await verdicts(seen, items)).toBe("snn");
  });

  test("a key can be a function, and an item without its key never falls back", async () => {
    const { seen } = tracked({ fields: { key: (item) => item.sku?.toUpperCase() } });
    await seen.markSurfaced("c", { sku: "a1" });
    expect(await verdicts(seen, [{ sku: "A1" }, { sku: "b" }])).toBe("sn");
    await expect(seen.isNew("c", post("a"))).rejects.toMatchObject({ code: "invalid_item" });
  });

  test.each(["url", "id", "title", "date", "media"])(
    "a mapped %s that no item has is an error in every call",
    async (role) => {
      const { seen } = tracked({ fields: { [role]: "mistyped" } });
      const items = [post("a", { id: 1 })];
      const calls = [
        seen.bulkFilter("c", items),
        seen.markSurfaced("c", items),
        seen.process("c", items, () => {}),
        seen.enqueue("c", items),
      ];
      for (const { reason } of await Promise.allSettled(calls)) expect(reason.message).toContain(`fields.${role}`);
      expect(await verdicts(seen, [...items, post("b", { id: 2, mistyped: "x" })])).toBe("nn");
    },
  );

  test("objects that differ and count as one raise key_collision, with a suggestion", async () => {
    const { seen, warnings } = tracked();
    await seen.bulkFilter("c", [
      post("a"),
      post("a?utm_source=x"),
      post("b", { content: "1" }),
      post("b", { content: "2" }),
    ]);
    expect(warnings.map(({ code }) => code)).toEqual(["state_initialized"]);
    await seen.bulkFilter("c", [post("a", { to: "mail" }), post("a", { to: "chat" }), post("b", { to: "chat" })]);
    expect(warnings.at(-1)).toMatchObject({ code: "key_collision", message: expect.stringContaining('["to","url"]') });
  });

  test("a released record is compared as before, until it shows which fields it hashed", async () => {
    const { seen, backend } = tracked();
    await seen.markSurfaced("c", post("a", { content: "A", price: 1 }));
    const [{ seen_format, ...released }] = await seen.list("c");
    await seen.import("old", [{ lines: [JSON.stringify(released)] }]);
    const priced = tracked({ backend, fields: { content: "price" } }).seen;
    const item = post("a", { content: "A", price: 1 });
    expect([await priced.isNew("old", item), await seen.isNew("old", item), await priced.isNew("old", item)]).toEqual([
      true,
      false,
      false,
    ]);
  });
});

describe("URL settings", () => {
  const SETTINGS = [{}, { ignoreParams: [" session "] }, { keepParams: ["utm_id"] }, { ignoreFragments: true }];
  const URLS = ["a?session=1", "a?session=2", "a", "b?utm_id=1", "b?utm_id=2", "c#1", "c#2", "c", "d?utm_source=2"].map(
    (path) => post(path),
  );

  test.each(SETTINGS.flatMap((job) => SETTINGS.map((pruner) => [job, pruner])))(
    "of a job with %j survive pruning with %j",
    async (job, pruner) => {
      const { seen, backend } = tracked(job);
      await seen.markSurfaced(
        "c",
        ["a?session=1", "b?utm_id=1", "c#1", "d?utm_source=1"].map((path) => post(path)),
      );
      const each = async (tracker) => (await Promise.all(URLS.map((item) => verdicts(tracker, [item])))).join("");
      const before = await each(seen);
      await tracked({ backend, ...pruner }).seen.prune("c", { keep: 0 });
      expect(await each(tracked({ backend, ...job }).seen)).toBe(before);
      expect((await seen.stats("c")).pruned).toBe(4);
    },
  );

  test("that were removed hide nothing", async () => {
    const { seen, backend } = tracked({ ignoreFragments: true, ignoreParams: ["session"] });
    await seen.markSurfaced(
      "c",
      ["a?session=1", "c#1"].map((path) => post(path)),
    );
    await seen.prune("c", { keep: 0 });
    expect(
      await verdicts(
        tracked({ backend }).seen,
        [0, 1, 2, 5, 6, 7].map((at) => URLS[at]),
      ),
    ).toBe("snnsnn");
  });
});

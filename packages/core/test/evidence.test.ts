import { describe, expect, test } from "vitest";
import { memory, SeenError } from "../src/index.ts";
import { intercepted, poll, post, tracked, verdicts } from "./tracker-rig.ts";

const [MONDAY, TUESDAY] = ["2026-01-05T08:00:00Z", "2026-01-06T08:00:00Z"];
const UUID = "0b6f1c52-8d1e-4c57-a3f0-52f6d0e1a9c4";
const audio = (path) => ({ enclosure: { url: `https://cdn.example/${path}` } });
const entry = (fields) => post("page", { source_id: "site", title: "Lock gates closed", published: MONDAY, ...fields });

/** Each is a stored item, an incoming one, and the verdict. */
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
  "a global id under another title": [entry({ id: UUID }), entry({ id: UUID, ...post("new"), title: "Other" }), "n"],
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
};

describe.each(["kept", "pruned"])("with the record %s", (state) => {
  const tidy = (seen) => seen.prune("c", { keep: state === "kept" ? 100 : 0 });

  test.each(Object.entries(PAIRS))("%s", async (_, [stored, incoming, wanted]) => {
    const { seen } = tracked();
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

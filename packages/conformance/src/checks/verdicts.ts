import assert from "node:assert/strict";
import type { Item } from "@seen/core";
import { doc, page, pages, SITE } from "../items.ts";
import type { Check, Checks } from "../rig.ts";

interface Case {
  /** Records as another program wrote them. */
  readonly imported?: readonly object[];
  /** One at a time; a list among them is one poll. */
  readonly marked?: readonly (Item | readonly Item[])[];
  readonly batch: readonly Item[];
  /** A letter for each item of the batch: n(ew), u(pdated) or s(een). */
  readonly gives: string;
}

const entry = (path: string, id?: number, title?: string, source_id?: string): Item =>
  page(path, { id, title, source_id });

const [MON, TUE] = ["2025-06-02T08:00:00Z", "2025-06-03T08:00:00Z"];
/** An entry of the source "x". */
const post = (
  path: string | undefined,
  id?: string | number,
  title?: string,
  published?: string,
  more?: object,
): Item => ({ url: path && SITE + path, id, title, published, source_id: "x", ...more });
const audio = (path: string): object => ({ enclosure: { url: `https://media.example/${path}` } });
const three = (ids: string, date: string): Item[] => [...ids].map((id, at) => post(`p${at}`, id, `Post ${at}`, date));

// biome-ignore format: a table
const CASES: Readonly<Record<string, Case>> = {
  "a marked item is known and another is new": { marked: pages("a"), batch: pages("b", "a"), gives: "ns" },
  "a string is a URL or a key": { marked: [`${SITE}a`, " job-1 "], batch: [page("a"), { key: "job-1" }, "job-2"], gives: "ssn" },
  "URLs match in canonical form": { marked: pages("a?x=1&y=2"), batch: ["http://www.SITE.example:80/a/?y=2&utm_medium=rss&x=1"], gives: "s" },
  "path case, unknown parameters and fragments tell URLs apart": { marked: pages("a"), batch: pages("A", "a?page=2", "a#v2"), gives: "nnn" },
  "a given key is the whole identity": {
    marked: [page("a", { key: "k", id: 1, source_id: "x" })],
    batch: [page("b", { key: "k", id: 2, source_id: "y" }), page("a", { key: "other", id: 1, source_id: "x" }), page("a")],
    gives: "snn",
  },
  "a title is only a label": { marked: [entry("a", 1, "Draft")], batch: [entry("a", 1, "Final")], gives: "s" },
  "one URL is one item when an id is absent": { marked: [entry("a", 1), entry("b")], batch: [entry("a"), entry("b", 2)], gives: "ss" },
  "one URL is one item across sources": { marked: [entry("a", 1, "One", "x")], batch: [entry("a", 2, "Two", "y")], gives: "s" },
  "a source's new id for a URL is the same item only if title and date are equal and the media do not differ": {
    marked: [..."abcde"].map((path) => post(path, path, "Outage", MON, audio("1.mp3"))).concat(post("f", "f", "Kept")),
    batch: [
      post("a", 1, " OUTAGE ", "Mon, 02 Jun 2025 10:00:00 +0200"), post("b", 2, "Outage", TUE), post("c", 3, "Outage"),
      post("d", 4, "Repairs", MON), post("e", 5, "Outage", MON, audio("2.mp3")), post("f", "f", "Kept"),
    ],
    gives: "snnnns",
  },
  "without titles the content must agree, and absent text never does": {
    marked: [post("a", 1, undefined, MON, { body: "Same" }), post("b", 2, undefined, MON)],
    batch: [post("a", 3, undefined, MON, { body: "same" }), post("b", 4, undefined, MON)],
    gives: "sn",
  },
  "without an id, other media and another date or title make another episode": {
    marked: [..."abcd"].map((path) => post(path, undefined, "The show", MON, audio("1.mp3?token=1"))),
    batch: [
      post("a", undefined, "The show", TUE, audio("2.mp3")), post("b", undefined, "The show again", MON, audio("2.mp3")),
      post("c", undefined, "The show", MON, audio("2.mp3")), post("d", undefined, "The show", TUE, audio("1.mp3?token=2")),
    ],
    gives: "nnss",
  },
  "an id at another URL or source needs its title, and to be global or as dated": {
    marked: [post("a", "urn:x:1", "T", MON), post("b", 2, "T", MON), post("c", 3, "T", MON), post("d", "urn:x:4", "T", MON)],
    batch: [
      post("a2", "urn:x:1", "T", TUE, { source_id: "y" }), post("b2", 2, "T", MON, { source_id: "y" }),
      post("c2", 3, "T", TUE), post("d2", "urn:x:4", "Other", TUE),
    ],
    gives: "ssnn",
  },
  "one id at one moment is one item at any URL, and another headline is an update": {
    marked: [post("a", 1, "Man held", MON), post("b", 2, "Man held", MON), post("c", 3, "Man held", "2025-06-02")],
    batch: [post("a2", 1, "Man is held", MON), post("b2", 2, "Ferry fares rise", MON), post("c2", 3, "Man is held", "2025-06-02")],
    gives: "sun",
  },
  "an id that was listed at several URLs stays shared": {
    marked: [[post("a", 1, "Shirt", MON), post("b", 1, "Shirt", MON)]], batch: [post("c", 1, "Shirt", MON)], gives: "n",
  },
  "a guid that repeats a shared link is no id": {
    marked: [["Nurse", "Driver"].map((title) => post("jobs", `${SITE}jobs`, title))],
    batch: ["Cook", "Nurse"].map((title) => post("jobs", `${SITE}jobs`, title)),
    gives: "ns",
  },
  "items with one text differ by their other fields": {
    marked: [{ title: "Paid", code: "A1" }, { body: "Paid", code: "A1" }],
    batch: [{ title: "Paid", code: "B2" }, { code: "A1", title: "PAID" }, { body: "Paid", code: "B2" }, { body: "Paid", code: "A1" }],
    gives: "nsns",
  },
  "an id without a URL is another item if the date differs": {
    marked: [1, 2, 3].map((id) => post(undefined, id, "First", MON)),
    batch: [post(undefined, 1, "Second", TUE), post(undefined, 2, "Second", MON), post(undefined, 3, "First", TUE)],
    gives: "nsn",
  },
  "a URL stays shared in later polls": {
    marked: [[post("status", undefined, "Mail is down", MON), post("status", undefined, "Chat is down", MON)]],
    batch: [post("status", undefined, "Mail is down", TUE)],
    gives: "n",
  },
  "a whole poll that recurs under other ids and dates is new": { marked: [three("abc", MON)], batch: three("def", TUE), gives: "nnn" },
  "another headline is an update if the date differs too": {
    marked: [..."abcd"].map((path) => post(path, path, "Storm closes 2 ports", MON)),
    batch: [
      post("a", "a", "Storm closes 3 ports", TUE), post("b", "b", "Mayor visits the coast", TUE),
      post("c", "c", "Storm shuts 2 ports", TUE), post("d", "d", "Mayor visits the coast", MON),
    ],
    gives: "uuss",
  },
  "another headline is an update of an item with nothing but its URL, unless it had that title before": {
    marked: [post("a", undefined, "Version 1"), post("b", undefined, "Version 1"), post("b", undefined, "Version 2")],
    batch: [post("a", undefined, "Version 2"), post("b", undefined, "Version 1")],
    gives: "us",
  },
  "two sources' texts compare when the ids are equal": {
    marked: [post("a", 1, "T", MON, { body: "A" })], batch: [post("a", 1, "T", MON, { body: "B", source_id: "y" })], gives: "u",
  },
  "without a source, another id is another item": { marked: [entry("a", 1, "Hello")], batch: [entry("a", 2, "Hello")], gives: "n" },
  "an id at another URL is the same item only if the text agrees": {
    marked: [entry("a", 1, "Kept", "x"), entry("b", 2, "Old", "x"), entry("c", 3, "Kept", "x")],
    batch: [entry("a2", 1, "Kept", "x"), entry("b2", 2, "Reused", "x"), entry("c2", 3, "Kept", "y")],
    gives: "snn",
  },
  "an id alone counts only in its source": {
    marked: [{ id: 0, source_id: "x" }, { guid: "5" }],
    batch: [{ id: "0", source_id: "x" }, { id: 0, source_id: "y" }, { id: 0 }, { id: 5 }],
    gives: "snns",
  },
  "ids that are URLs match in canonical form": { marked: [{ id: `${SITE}a` }], batch: [{ id: "http://site.example/a/" }], gives: "s" },
  "a relative link counts only in its source": {
    marked: [{ url: "/1", source_id: "x" }], batch: [{ url: "/1", source_id: "x" }, { url: "/1", source_id: "y" }], gives: "sn",
  },
  "items of a shared URL match only by id": {
    marked: [entry("show"), entry("cast", 1, "News", "x")],
    batch: [entry("show", 7), entry("show", 8), entry("cast", 1, "News", "x"), entry("cast", 2, "News", "x")],
    gives: "nnsn",
  },
  "items of a shared URL without ids match only by title": {
    marked: [page("show", { title: "One" })], batch: [page("show", { title: "Two" }), page("show", { title: "One" })], gives: "ns",
  },
  "content, and failing that the title, is the key of last resort": {
    marked: [{ body: "Some text", title: "A" }, { title: "Only a title" }],
    batch: [{ body: "some  text" }, { body: "Other text", title: "A" }, { title: "only a TITLE" }, { title: "Another" }],
    gives: "snsn",
  },
  "other content is an update": { marked: [doc("up 3 percent")], batch: [doc("up 5 percent")], gives: "u" },
  "any earlier version is known": { marked: [doc("A"), doc("B")], batch: [doc("A"), doc("B"), page("doc")], gives: "sss" },
  "markup, case and counters are no update": {
    marked: [doc("<p>Fish &amp; chips</p><p>Comments: 3</p>")], batch: [doc("FISH & chips\nComments: 41")], gives: "s",
  },
  "given hashes compare with each other": {
    marked: [doc("A", { content_hash: "h1" })], batch: [doc("B", { content_hash: "h1" }), doc("A", { content_hash: "h2" })], gives: "su",
  },
  "a given hash does not compare with a computed one": { marked: [doc("A", { content_hash: "h1" })], batch: [doc("B")], gives: "s" },
  "hashes of another hash_version do not compare": {
    imported: [{ key: `${SITE}doc`, content_hash: "00", hash_version: 40 }], batch: [doc("B")], gives: "s",
  },
  "two named sources' texts do not compare": {
    marked: [doc("A", { source_id: "x" })], batch: [doc("B", { source_id: "y" }), doc("C", { source_id: "x" })], gives: "su",
  },
  "marking adopts a hash, so that later edits show": { marked: [page("doc"), doc("A")], batch: [doc("B")], gives: "u" },
  "a batch is judged as if one at a time": { batch: [doc("A"), doc("B"), doc("A"), page("b"), page("b/")], gives: "nusns" },
  "a record with only a key matches a URL, a key, or an id in any source": {
    imported: [{ key: `${SITE}a?utm_source=rss` }, { key: "41" }, { key: "42" }],
    batch: [doc("A", page("a")), { key: "41" }, entry("b", 42, "Any", "x"), entry("c", 43)],
    gives: "sssn",
  },
};

function checkOf({ imported = [], marked = [], batch, gives }: Case): Check {
  return async (rig) => {
    const job = await rig.job();
    await job.tracker.import(job.name, [{ lines: imported.map((record) => JSON.stringify(record)) }]);
    for (const item of marked) await job.mark(...[item].flat());
    await job.expect(batch, gives);
    if (batch.length === 1) assert.equal(await job.tracker.isNew(job.name, batch[0] as Item), gives !== "s");
    await job.prune(0);
    assert.deepEqual(await job.keys(), []);
    await (await rig.job()).expect(batch, gives);
    await job.mark(...batch);
    await job.expectAll(batch, "s");
  };
}

/** Each case holds for live records and for pruned ones, and marking its batch makes all of it known. */
export const verdictChecks: Checks = Object.fromEntries(
  Object.entries(CASES).map(([name, one]) => [name, checkOf(one)]),
);

import assert from "node:assert/strict";
import type { Item } from "@seen/core";
import { doc, page, pages, SITE } from "../items.ts";
import type { Check, Checks } from "../rig.ts";

interface Case {
  /** Records as another program wrote them. */
  readonly imported?: readonly object[];
  readonly marked?: readonly Item[];
  readonly batch: readonly Item[];
  /** A letter for each item of the batch: n(ew), u(pdated) or s(een). */
  readonly gives: string;
}

const entry = (path: string, id?: number, title?: string, source_id?: string): Item =>
  page(path, { id, title, source_id });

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
  "a source's new id for a URL is the same item only if the titles agree": {
    marked: [entry("a", 1, "Same", "x"), entry("b", 2, "Pilot", "x")],
    batch: [entry("a", 3, " SAME ", "x"), entry("b", 4, "Finale", "x")],
    gives: "sn",
  },
  "without titles the content must agree, and absent text never does": {
    marked: [page("a", { id: 1, body: "Same", source_id: "x" }), entry("b", 2, undefined, "x")],
    batch: [page("a", { id: 3, body: "same", source_id: "x" }), entry("b", 4, undefined, "x")],
    gives: "sn",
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
    for (const item of marked) await job.mark(item);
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

import { expect, it } from "vitest";
import { inspectInput } from "../src/index.ts";
import { chunks, records } from "./read.ts";

const csv = { name: "tenders.csv" };
const table = (ids) => `_id,Doc\n${ids.map((id, n) => `${id},D-${n}\n`).join("")}`;
const objects = [1, 2, 3].map((_id) => ({ _id, Doc: `D-${_id}` }));
const HINT =
  '_id counts the rows, so a new row could take the number of an old one and be hidden. Name what is unique here: `fields.key: "Doc"`.';

it.each([
  ["from 1", table([1, 2, 3]), csv],
  ["on a later page", table([101, 102, 103]), csv],
  ["in another order", table([3, 1, 2]), csv],
  ["in one row", table([1]), csv],
  ["above a label", table([1, 2, "Total"]), csv],
  ["in an API reply", JSON.stringify({ result: { records: objects } }), {}],
  ["in JSON Lines", objects.map((row) => `${JSON.stringify(row)}\n`).join(""), {}],
])("an _id that counts rows %s is refused, as items and as state", async (_, text, options) => {
  await expect(chunks(text, options)).rejects.toThrow(HINT);
  await expect(records(text, options)).rejects.toThrow(HINT);
});

it.each([
  ["it is named", table([1, 2, 3]), { id: "_id" }],
  ["it holds other numbers", table([4417, 12, 980]), undefined],
  ["it holds text", table(["a1", "a2"]), undefined],
])("_id is the id where %s", async (_, text, fields) => {
  expect(await chunks(text, { ...csv, fields })).toMatchObject([{ fields: { id: "_id" } }]);
  expect(await records(text, { ...csv, fields })).toHaveLength(text.split("\n").length - 2);
});

it.each([
  ["_id,URL\n1,https://a.example/a\n2,https://a.example/b\n", undefined, { url: "URL" }],
  ["_id,ID\n1,a\n2,b\n", undefined, { id: "ID" }],
  [table([1, 2]), { key: "Doc" }, { key: "Doc" }],
])("beside another identity, a row number has no role: %j", async (text, fields, mapping) => {
  expect((await chunks(text, { ...csv, fields }))[0]?.fields).toEqual(mapping);
  expect(await records(text, { ...csv, fields })).toHaveLength(2);
});

it("a link that all rows share is no other identity", async () => {
  const text = "_id,url,Doc\n1,https://a.example/,A-1\n2,https://a.example/,B-2\n";
  await expect(chunks(text, csv)).rejects.toThrow(/_id counts the rows.*"Doc"/);
});

it("inspect reads such a table, and suggests what the hint does", async () => {
  const bytes = [Buffer.from(table([1, 2, 3]))];
  expect(await inspectInput(bytes, bytes, csv)).toMatchObject({
    roles: { id: { paths: [] } },
    suggestions: [{ role: "key", paths: ["Doc"] }],
  });
  const named = { ...csv, source: "city" };
  expect((await inspectInput(bytes, undefined, named)).suggestions).toMatchObject([{ role: "id", paths: ["Doc"] }]);
  await expect(chunks(bytes, named)).rejects.toThrow('`fields.id: "Doc"`');
});

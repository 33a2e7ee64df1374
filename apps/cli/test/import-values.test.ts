import { describe, expect, it } from "vitest";
import { BACKENDS, parsed, project, said, toJsonl, useRedis } from "./support.ts";

const redis = useRedis();
const PRICE = ["--content", "price"];
const cars = (price) =>
  toJsonl([
    { id: "4417", price },
    { id: "4418", price: 900 },
  ]);
const changes = (box, input, flags = PRICE) =>
  parsed(box.ok(["filter", "c", "--mark", ...flags], input)).map(({ _seen }) => [_seen.status, _seen.previous]);

describe("an imported value is the first one", () => {
  const MAP = '{"4417":{"price":28000},"4418":{"price":900.0}}';

  it.each([
    ["a map to objects", "cars.json", MAP, 28000],
    ["a map to values", "cars.json", { 4417: 28000, 4418: 900 }, 28000],
    ["lines with a key", "cars.jsonl", cars(28000).replaceAll('"id"', '"key"'), 28000],
    ["a log", "cars.jsonl", cars(26000) + cars(28000), 28000],
    ["a table", "cars.csv", "ID,Price\n4417,28000\n4418,900\n", "28000"],
    ["a table with an empty cell", "cars.csv", "id,price\n4417,\n4418,900\n", ""],
  ])("in %s", (_, name, content, price) => {
    const box = project();
    box.ok(["import", "c", box.write(name, content), ...PRICE]);
    expect(changes(box, cars(26000))).toEqual([["updated", { price }]]);
  });

  it.each(BACKENDS)("on %s, after a prune, and not again after a second import", (backend) => {
    const box = project({ SEEN_BACKEND: redis.specOf(backend) });
    const flags = [...PRICE, "--updates", "latest"];
    box.ok(["import", "c", box.write("cars.json", MAP), ...PRICE]);
    box.ok(["prune", "c", "--keep", "0"]);
    expect(changes(box, cars(26000), flags)).toEqual([["updated", { price: 28000 }]]);
    box.ok(["import", "c", "cars.json", ...PRICE]);
    expect(changes(box, cars(26000), flags)).toEqual([]);
    expect(changes(box, cars(28000), flags)).toEqual([["updated", { price: 26000 }]]);
  });

  it("where the config names the field", () => {
    const box = project();
    box.write("seen.config.json", { consumers: { c: { fields: { content: "price" } } } });
    box.ok(["import", "c", box.write("cars.csv", "ID,Price\n4417,28000\n4418,900\n")]);
    expect(changes(box, cars(26000), [])).toEqual([["updated", { price: "28000" }]]);
  });

  it("and --verify counts an item that has changed as recognised", () => {
    const box = project();
    const files = [box.write("cars.json", MAP), "--verify", box.write("now.jsonl", cars(26000))];
    expect(box.seen(["import", "c", ...files, ...PRICE])).toMatchObject({
      stdout: said("2 of 2 items"),
      stderr: said("1 item would be updated"),
    });
  });

  it.each([
    ["only some of the fields", MAP, ["--content", "price,stock"], ["--content", "price,stock"]],
    ["other fields than the poll names", MAP, PRICE, ["--content", "id"]],
    ["times", { 4417: 1_780_000_000, 4418: "2026-01-01" }, PRICE, PRICE],
    ["another tool's hashes", { 4417: "9a0364b9e99bb480", 4418: "dd25e1f0284c8555" }, PRICE, PRICE],
  ])("but nothing is updated by %s", (_, content, importFlags, flags) => {
    const box = project();
    box.ok(["import", "c", box.write("cars.json", content), ...importFlags]);
    expect(changes(box, cars(26000), flags)).toEqual([]);
  });
});

import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { FEED, lines, parsed, project, said, TWO_OUTLETS, toJsonl } from "./support.ts";

const pipe = (box, args) => box.sh(`seen filter c ${args} | tee out | seen mark c; cat out`).stdout;

describe("mark follows the flags that filter was given", () => {
  it("records each flip under --updates latest", () => {
    const box = project();
    const printed = ["up", "down", "up", "down", "down"].map((content) => {
      box.write("in.jsonl", toJsonl([{ key: "site", content }]));
      return lines(pipe(box, "in.jsonl --updates latest")).length;
    });
    expect(printed).toEqual([1, 1, 1, 1, 0]);
  });

  it("records URLs that only --keep-params tells apart", () => {
    const box = project();
    box.write("in.jsonl", toJsonl(["a", "b"].map((id) => ({ url: `https://a.example/?utm_id=${id}` }))));
    const count = () => lines(pipe(box, "in.jsonl --keep-params utm_id")).length;
    expect([count(), count()]).toEqual([2, 0]);
  });

  it("takes no retention setting from its input", () => {
    const box = project();
    const items = toJsonl(["a", "b", "c", "d"].map((key) => ({ key })));
    const stamped = parsed(box.ok(["filter", "c", "--updates", "latest"], items));
    for (const { _seen } of stamped) _seen.settings.keep = 1;
    box.ok(["mark", "c"], toJsonl(stamped));
    expect(box.json(["stats", "c"])).toMatchObject({ records: 4, pruned: 0 });
  });
});

describe("the same story", () => {
  function outlets() {
    const box = project();
    const [one, two] = lines(readFileSync(TWO_OUTLETS, "utf8"));
    box.write("one.jsonl", `${one}\n`);
    box.write("two.jsonl", `${two}\n`);
    box.write("other.jsonl", toJsonl([{ url: "https://three.example/c", title: "A recipe for lentil soup" }]));
    return box;
  }
  const told = [{ first: { key: "https://one.example/a" }, others: [{ key: "https://two.example/b" }] }];

  it("is found across files, and recorded with its first item", () => {
    const box = outlets();
    const printed = parsed(pipe(box, "one.jsonl two.jsonl --same-story"));
    expect(printed).toMatchObject([{ _seen: { same_story: [{ url: "https://two.example/b" }] } }]);
    expect(box.json(["stories", "c"])).toMatchObject(told);
    expect(box.seen(["filter", "c", "two.jsonl", "--same-story"])).toMatchObject({ stdout: "", stderr: "" });
  });

  it("is recorded with any item once an earlier run has told it", () => {
    const box = outlets();
    pipe(box, "one.jsonl --same-story");
    expect(lines(pipe(box, "two.jsonl other.jsonl --same-story"))).toHaveLength(1);
    expect(box.json(["stories", "c"])).toMatchObject(told);
  });

  it.each([
    ["dropped by the job", '| grep -v \'^{"url":"https://one\''],
    ["deferred", "--limit 1"],
  ])("stays new if its first item is %s", (_, how) => {
    const box = outlets();
    pipe(box, `other.jsonl one.jsonl two.jsonl --same-story ${how}`);
    expect(box.json(["list", "c"])).toMatchObject([{ key: "https://three.example/c" }]);
  });
});

it.each([`keys ${FEED}`, `${FEED} keys`, `<(cat keys) <(cat ${FEED})`])(
  "lines beside a feed go as JSON: %#",
  (files) => {
    const box = project();
    box.write("keys", "https://a.example/1\norder-7\n");
    expect(parsed(pipe(box, files))).toHaveLength(5);
    expect(pipe(box, files)).toBe("");
    expect(box.ok(["filter", "c", "keys"])).toBe("");
  },
);

it("several files of lines stay lines", () => {
  const box = project();
  expect(box.ok(["filter", "c", box.write("a", "1\n"), box.write("empty", ""), box.write("b", "2\n")])).toBe("1\n2\n");
});

it("--source {file} keeps apart two files that both count from 1, and matches their import", () => {
  const box = project();
  for (const name of ["shop", "forum"]) box.write(`in/${name}.jsonl`, toJsonl([{ id: 1, title: name }]));
  const printed = parsed(pipe(box, "in/*.jsonl --source {file}"));
  expect(printed.map(({ _seen }) => _seen.source_id)).toEqual(["forum", "shop"]);
  box.ok(["mark", "c", "--source", "{file}"], box.read("out"));
  box.ok(["import", "d", box.write("blog.txt", "7\n"), "--source", "{file}"]);
  expect(box.json(["list", "d"])).toMatchObject([{ source_id: "blog" }]);
  expect(box.seen(["filter", "c", "--source", "{file}"], "a\n").status).toBe(2);
});

it("an item is one line to any reader, Python's splitlines included", () => {
  const title = "a\u2028b\u0085c";
  const output = project().ok(["filter", "c"], toJsonl([{ key: "k", title }]));
  expect(output).toMatch(/^[ -~]+\n$/);
  expect(parsed(output)).toMatchObject([{ title }]);
});

it("refuses a file in the consumer's place, unless it is read as well", () => {
  const box = project();
  const files = ["a.txt", "b.txt"].map((name) => box.write(name, `${name}\n`));
  expect(box.seen(["filter", ...files])).toMatchObject({ status: 2, stdout: "", stderr: said("a.txt is a file") });
  expect(box.ok(["filter", "a.txt", "a.txt"])).toBe("a.txt\n");
});

it("gives one reason once, with every item that it concerns", () => {
  const result = project().seen(["filter", "c"], toJsonl([{ n: 1 }, { key: "a", n: 2 }, { n: 3 }, { n: 4 }]));
  expect(lines(result.stderr).filter((line) => line.includes("skipped"))).toEqual([said("lines 1, 3-4: ")]);
});

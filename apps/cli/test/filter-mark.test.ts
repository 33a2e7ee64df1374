import { existsSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { startRedis } from "../../../test/support/redis-server.ts";
import { BACKENDS, FEED, idsOf, lines, numbered, parsed, project, toJsonl, useRedis } from "./support.ts";

const redis = useRedis();

describe.each(BACKENDS)("on %s", (backend) => {
  it("filter | mark surfaces each item once, and an edit once more", () => {
    const box = project({ SEEN_BACKEND: redis.specOf(backend) });
    const first = box.sh(`seen filter news '${FEED}' | tee out | seen mark news`);
    expect(first).toMatchObject({ status: 0, stdout: "", stderr: expect.stringContaining("state_initialized") });
    expect(idsOf(box.read("out"))).toEqual(["103", "102", "101"]);
    expect(box.seen(["filter", "news", FEED])).toMatchObject({ status: 0, stdout: "", stderr: "" });
    expect(box.json(["stats", "news"]).backend).toContain(backend);

    const edited = readFileSync(FEED, "utf8").replace("Why this", "How this");
    expect(parsed(box.ok(["filter", "news", "--mark"], edited))).toMatchObject([{ _seen: { status: "updated" } }]);
    expect(box.ok(["filter", "news"], edited)).toBe("");
    expect(lines(box.ok(["filter", "other", FEED]))).toHaveLength(3);
  });
});

describe("output", () => {
  it("records nothing without --mark", () => {
    const box = project();
    expect(box.ok(["filter", "c", FEED])).toBe(box.ok(["filter", "c", FEED]));
    expect(existsSync(box.path(".state/c"))).toBe(false);
  });

  it("prints lines as lines, and a repeat within the batch once", () => {
    const input = "https://a.example/1?utm_source=x\nplain\nhttp://www.a.example/1\n";
    expect(project().ok(["filter", "c"], input)).toBe("https://a.example/1?utm_source=x\nplain\n");
  });

  it("keeps 64-bit ids and unknown fields intact", () => {
    const box = project();
    const input = '[{"id":9007199254740993,"x":{"y":1.5}},{"id":9007199254740992}]';
    const out = box.ok(["filter", "c", "--limit", "1"], input);
    expect(out).toContain('{"id":9007199254740993,"x":{"y":1.5},"_seen":');
    box.ok(["mark", "c"], out);
    expect(lines(box.ok(["filter", "c"], input))).toEqual([expect.stringContaining('"id":9007199254740992')]);
  });

  it("gives every bucket with --json, which mark takes as it stands", () => {
    const box = project();
    const items = (text) =>
      toJsonl([
        { id: 1, content: "same" },
        { id: 2, content: text },
      ]);
    box.ok(["mark", "c"], items("old"));
    const buckets = box.json(["filter", "c"], `${items("edited")}{"id":3}\n`);
    expect(buckets).toMatchObject({ new: [{ id: 3 }], updated: [{ id: 2 }], already_seen: [{ id: 1 }] });
    expect(box.json(["mark", "c"], JSON.stringify(buckets))).toMatchObject({ new: 1, updated: 1 });
    expect(box.json(["filter", "c"], "")).toEqual({ new: [], updated: [], already_seen: [] });
  });

  it("takes --limit of the fresh items, says how many wait, and leaves those new", () => {
    const box = project();
    box.ok(["mark", "c"], "a\n");
    const limited = box.seen(["filter", "c", "--limit", "1", "--mark"], "a\nb\nc\nd\n");
    expect(limited).toMatchObject({ status: 0, stdout: "b\n", stderr: expect.stringContaining("2 items deferred") });
    const buckets = box.json(["filter", "c", "--limit", "1"], "a\nb\nc\nd\n");
    expect(buckets).toMatchObject({ new: ["c"], deferred: ["d"] });
    box.ok(["mark", "c"], JSON.stringify(buckets));
    expect(box.ok(["filter", "c"], "a\nb\nc\nd\n")).toBe("d\n");
  });

  it("orders by date with --oldest-first, and without dates from the end", () => {
    const box = project();
    const dated = toJsonl(["02", "03", "01"].map((id) => ({ id, date: `2026-${id}-01` })));
    expect(idsOf(box.ok(["filter", "c", "--oldest-first"], dated))).toEqual(["01", "02", "03"]);
    expect(box.ok(["filter", "c", "--oldest-first"], "c\nb\na\n")).toBe("a\nb\nc\n");
  });

  it("ends quietly when the reader has gone, and records nothing that it could not print", () => {
    const box = project();
    box.ok(["mark", "c"], "first\n");
    box.write("many.txt", numbered(40_000));
    expect(box.sh("seen filter c many.txt --mark | head -n 1")).toMatchObject({
      status: 0,
      stdout: "key-0\n",
      stderr: "",
    });
    expect(box.seen(["is-new", "c", "key-39999"]).status).toBe(0);
  });
});

describe("mark trusts _seen", () => {
  it("when the work in between rewrote the item", () => {
    const box = project();
    const rewritten = parsed(box.ok(["filter", "c", FEED])).map(({ _seen }) => ({ url: "https://x.example/", _seen }));
    box.ok(["mark", "c"], toJsonl(rewritten));
    expect(box.ok(["filter", "c", FEED])).toBe("");
    expect(box.seen(["is-new", "c", "https://x.example/"]).status).toBe(0);
  });

  it("over --items, --key, --format and --source", () => {
    const box = project();
    const reply = box.write("reply.json", { data: { rows: [{ code: "A", n: 1 }] }, other: [{ code: "Z" }] });
    const filter = ["filter", "c", reply, "--items", "data.rows", "--key", "code"];
    box.ok(["mark", "c", "--items", "data.rows", "--key", "n", "--format", "csv", "--source", "s"], box.ok(filter));
    expect(box.ok(filter)).toBe("");
    expect(box.json(["list", "c"])).toEqual([
      { key: "A", key_kind: "key", seen_format: 2, seen_at: expect.any(String) },
    ]);
  });
});

describe("input", () => {
  it("reads several files, tables by extension, and a named encoding", () => {
    const box = project();
    box.write("rows.csv", "URL;Title\nhttps://a.example/1;One\n");
    expect(parsed(box.ok(["filter", "c", "rows.csv", FEED]))).toHaveLength(4);
    expect(box.ok(["filter", "c", "--encoding", "windows-1252"], Buffer.from([0x80, 0x35, 0x0a]))).toBe("€5\n");
    expect(box.ok(["filter", "c", "--format", "lines"], "[a]\n")).toBe("[a]\n");
  });

  it("maps each role by its flag", () => {
    const flags = ["--url", "a.u", "--id", "n", "--title", "t", "--content", "p,q", "--source", "shop"];
    const box = project();
    const item = (q) => toJsonl([{ a: { u: "https://a.example/1" }, n: 0, t: "T", p: 1, q }]);
    const [{ _seen }] = parsed(box.ok(["filter", "c", "--mark", ...flags], item(true)));
    expect(_seen).toMatchObject({ key: "https://a.example/1", item_id: "0", title: "T", source_id: "shop" });
    expect(parsed(box.ok(["filter", "c", ...flags], item(false)))[0]._seen.status).toBe("updated");
  });

  it("names invalid items, handles the others and exits with 3", () => {
    const box = project();
    const input = '{"id":1}\n{"colour":"red"}\nnot json\n{"id":2}\n';
    const { status, stdout, stderr } = box.seen(["filter", "c"], input);
    expect([status, idsOf(stdout)]).toEqual([3, [1, 2]]);
    expect(stderr).toMatch(/line 2: .*no key.*\n.*line 3/);
    expect(box.seen(["mark", "c"], input).status).toBe(3);
    expect(box.json(["stats", "c"]).records).toBe(2);
  });

  it.each([
    ["no valid item", [], '[{"cveID":"a"},{"cveID":"b"}]', "--key cveID"],
    ["cut-off JSON", [], '[{"id":1},{"id', "invalid_input"],
    ["a cut-off feed", [], readFileSync(FEED, "utf8").slice(0, 700), "invalid_input"],
    ["an HTML page", [], "<!doctype html><html><body>502</body></html>", "HTML"],
    ["two lists to choose from", [], '{"open":[{"id":1}],"closed":[{"id":2}]}', "--items"],
    ["a key that is not there", ["--key", "nope"], '[{"id":1,"name":"a"}]', "--key id"],
    ["a field that is not there", ["--title", "nope"], '[{"id":1,"name":"a"}]', "Fields found: id, name"],
    ["a missing file", ["absent.xml"], "", "absent.xml"],
    ["a URL for a file", ["https://blog.example/feed"], "", "curl"],
    ["an oversized key", [], "k".repeat(20_000), "16 KiB"],
  ])("exits with 2 and prints nothing for %s", (_, args, input, said) => {
    const result = project().seen(["filter", "c", ...args], input);
    expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(said) });
  });

  it("warns of empty input to filter and run, but not to mark", () => {
    const box = project();
    box.ok(["mark", "c"], "a\n");
    const warned = { status: 0, stdout: "", stderr: expect.stringContaining("empty_input") };
    expect(box.seen(["filter", "c"])).toMatchObject(warned);
    expect(box.seen(["run", "c", "--", "false"])).toMatchObject(warned);
    expect(box.seen(["mark", "c"])).toMatchObject({ status: 0, stderr: "" });
  });
});

describe("a batch that streams in several parts", () => {
  const many = numbered(25_000);

  it.each([[[]], [["--mark"]]])("surfaces a repeat in a later part once, with %j", (flags) => {
    expect(project().ok(["filter", "c", ...flags], `${many}key-0\n`) === many).toBe(true);
  });

  it("counts --limit across the parts", () => {
    const { stdout, stderr } = project().seen(["filter", "c", "--limit", "15000"], many);
    expect([lines(stdout).length, stderr]).toEqual([15_000, expect.stringContaining("10000 items deferred")]);
  });

  it("prints and records nothing when only a later part passes --max-new", () => {
    const box = project();
    const refused = box.seen(["filter", "c", "--max-new", "24999", "--mark"], many);
    expect(refused).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("too_many_new") });
    expect(lines(box.ok(["filter", "c", "--max-new", "25000"], many))).toHaveLength(25_000);
  });

  it("counts only an item's last occurrence under --updates latest", () => {
    const filler = Array.from({ length: 12_000 }, (_, id) => ({ id }));
    const input = toJsonl([{ key: "k", content: "down" }, ...filler, { key: "k", content: "up" }]);
    const out = parsed(project().ok(["filter", "c", "--updates", "latest"], input));
    expect(out.filter(({ key }) => key)).toMatchObject([{ content: "up" }]);
  });
});

it("takes a store that is down for an error, even with no items", async () => {
  const stopped = await startRedis();
  await stopped.stop();
  const box = project({ SEEN_BACKEND: stopped.url });
  const runs = [["filter", "c"], ["mark", "c"], ["is-new", "c", "a"], ["run", "c", "--", "true"], ["stats"]];
  expect(await Promise.all(runs.map((args) => box.background(args).ended))).toEqual(runs.map(() => 2));
});

it.each([
  ["jsonl", []],
  [
    "sqlite",
    process.getBuiltinModule("node:sqlite")?.StatementSync.prototype.setReturnArrays ? [] : ["better-sqlite3"],
  ],
  ["redis", ["ioredis"]],
])("on %s loads only the drivers %j", (backend, drivers) => {
  const box = project({ SEEN_BACKEND: redis.specOf(backend) });
  box.write("spy.cjs", 'process.on("exit", () => console.error(Object.keys(require.cache).join()));');
  const { status, stderr } = box.sh(`NODE_OPTIONS='-r ./spy.cjs' seen filter c '${FEED}' --mark`);
  expect([status, ["better-sqlite3", "ioredis"].filter((name) => stderr.includes(name))]).toEqual([0, drivers]);
});

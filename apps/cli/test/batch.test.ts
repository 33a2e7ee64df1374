import { once } from "node:events";
import { truncateSync } from "node:fs";
import { describe, expect, it, onTestFinished } from "vitest";
import { lines, parsed, project, said, toJsonl, until } from "./support.ts";

const PAGE = "https://status.example/now";
const outage = (title) => ({ url: PAGE, title });
const titlesOf = (text) => parsed(text).map(({ title }) => title);

describe("one batch", () => {
  it.each([
    ["filter", "seen filter c one two"],
    ["filter --mark", "seen filter c one two --mark"],
    ["run", "seen run c one two -- cat"],
    ["run --dry-run", "seen run c one two --dry-run"],
    ["enqueue", "seen enqueue c one two; seen run c --pending -- cat"],
  ])("shows %s that two files share a link", (_, script) => {
    const box = project();
    box.write("one", [outage("Database outage")]);
    box.write("two", [outage("Database maintenance")]);
    box.ok(["mark", "c", "one"]);
    expect(titlesOf(box.sh(script).stdout)).toEqual(["Database maintenance"]);
  });

  it("shows that the two ends of a long stream share a link", () => {
    const between = Array.from({ length: 21_000 }, (_, id) => ({ id }));
    const input = toJsonl([outage("Database outage"), ...between, outage("Database maintenance")]);
    expect(project().json(["mark", "c"], input).new).toBe(21_002);
  });

  it("counts only the last of several files under --updates latest", () => {
    const box = project();
    const files = ["down", "up"].map((content) => box.write(content, [{ key: "site", content }]));
    const poll = () => parsed(box.ok(["filter", "c", ...files, "--updates", "latest", "--mark"]));
    expect([poll(), poll()]).toMatchObject([[{ content: "up" }], []]);
  });

  it("needs a mapped field in only one of its files", () => {
    const box = project();
    const files = [box.write("one", [{ id: 1 }]), box.write("two", [{ id: 2, name: "B" }])];
    expect(lines(box.ok(["filter", "c", ...files, "--title", "name"]))).toHaveLength(2);
  });

  it("refuses two files that --source {file} would give one name", () => {
    const box = project();
    const files = ["eu/list.json", "us/list.json"].map((name) => box.write(name, [{ id: 1 }]));
    const result = box.seen(["filter", "c", ...files, "--source", "{file}"]);
    expect(result).toMatchObject({ status: 2, stdout: "", stderr: said("--source '{file}' would give eu/list.json") });
  });

  it("warns of items that count as one, and suggests a key that tells them apart", () => {
    const box = project();
    const input = toJsonl(["ops", "dev"].map((channel) => ({ url: PAGE, channel })));
    const { stdout, stderr } = box.seen(["filter", "c"], input);
    expect([lines(stdout).length, stderr]).toEqual([1, expect.stringMatching(/key_collision.*--key channel,url/)]);
    expect(lines(box.ok(["filter", "c", "--key", "channel,url"], input))).toHaveLength(2);
  });

  it.each(["jsonl", "csv"])("names --no-id and --no-date for a renamed poll in %s, and takes them", (format) => {
    const box = project();
    const poll = (run, ...flags) => {
      const rows = [1, 2, 3].map((n) => ({ URL: PAGE + n, Id: run + n, Title: "Down", Date: `2026-01-${run}` }));
      const csv = [Object.keys(rows[0]), ...rows.map(Object.values)].join("\n");
      return box.seen(["filter", "c", "--mark", "--format", format, ...flags], format === "csv" ? csv : toJsonl(rows));
    };
    poll(10);
    const { stdout, stderr } = poll(20);
    expect([lines(stdout).length, stderr]).toEqual([3, expect.stringMatching(/poll_renamed.*--no-id and --no-date/)]);
    expect(poll(30, "--no-id", "--no-date")).toMatchObject({ status: 0, stdout: "" });
  });
});

describe("mark reads what filter printed", () => {
  it.each(['"No deal," says mayor', '"Quoted"', "[Live] Count begins", "{draft} Budget", "<b>old</b> news", "null"])(
    "when that is the lone line %s",
    (line) => {
      const box = project();
      box.write("in", `${line}\n`);
      const poll = () => box.sh("seen filter c in --format lines | tee out | seen mark c; cat out").stdout;
      expect([poll(), poll()]).toEqual([`${line}\n`, ""]);
    },
  );

  it("when an item is at the size limit", () => {
    const box = project();
    const frame = toJsonl([{ key: "big", extra: "" }]).length;
    box.write("in.jsonl", toJsonl([{ key: "big", extra: "x".repeat(16 * 2 ** 20 - frame) }, { key: "small" }]));
    const poll = () => JSON.parse(box.sh("seen filter c in.jsonl | seen mark c --json").stdout).new;
    expect([poll(), poll()]).toEqual([2, 0]);
  });

  it.each([
    ["Python", `python3 -c 'import json, sys; [print(json.dumps(json.loads(l), sort_keys=True)) for l in sys.stdin]'`],
    [
      "a tool that rounds and indents",
      `node -p 'JSON.stringify({ _seen: JSON.parse(fs.readFileSync(0))._seen }, null, 1)'`,
    ],
  ])("after %s has rewritten it", (_, tool) => {
    const box = project();
    box.write("in.json", '[{"id":12345678901234567891,"title":"Café 😀","price":1.10,"date":1767225600}]');
    const filter = "seen filter c in.json --content price --updates latest --ignore-params b,a";
    const { stdout } = box.sh(`${filter} | ${tool} | seen mark c --json; ${filter}`);
    expect(parsed(stdout)).toEqual([{ new: 1, updated: 0, already_seen: 0 }]);
  });
});

describe("a _seen field is the item's data", () => {
  const [own, victim] = ["https://a.example/own", "https://a.example/victim"];
  const stampOf = (box, consumer, url) => parsed(box.ok(["filter", consumer], toJsonl([{ url }])))[0]._seen;

  it.each([
    ["made up", () => ({ key: victim, key_kind: "url", settings: { ignoreParams: ["*"] } })],
    ["made for another consumer", (box) => stampOf(box, "other", victim)],
    ["altered", (box) => ({ ...stampOf(box, "c", own), key: victim })],
  ])("if it was %s", (_, stamp) => {
    const box = project();
    box.ok(["mark", "c"], toJsonl([{ url: own, _seen: stamp(box) }]));
    expect(box.ok(["filter", "c"], `${own}\n${own}?p=2\n${victim}\n`)).toBe(`${own}?p=2\n${victim}\n`);
  });

  it("under --format lines", () => {
    const box = project();
    box.ok(["mark", "c", "--format", "lines"], box.ok(["filter", "c"], toJsonl([{ url: own }])));
    expect(box.seen(["is-new", "c", own]).status).toBe(0);
  });
});

describe("evidence", () => {
  it("an import shows each later edit to filter | mark, though why and --dry-run learn nothing", () => {
    const box = project();
    box.ok(["import", "c", "-"], `${PAGE}\n`);
    const before = box.stateFiles();
    box.write("in.json", [{ url: PAGE, content: "draft" }]);
    box.sh(`seen why c ${PAGE}; seen run c in.json --dry-run`);
    expect(box.stateFiles()).toEqual(before);
    const updates = ["first", "first", "second", "third"].map((content) => {
      box.write("in.json", [{ url: PAGE, content }]);
      return JSON.parse(box.sh("seen filter c in.json | seen mark c --json").stdout).updated;
    });
    expect(updates).toEqual([0, 0, 1, 1]);
  });

  it("--date and --media tell apart the episodes under one link", () => {
    const box = project();
    const poll = (day) => {
      const input = toJsonl([{ url: PAGE, title: "Bulletin", aired: `2026-03-0${day}`, file: `${PAGE}/${day}.mp3` }]);
      return lines(box.ok(["filter", "c", "--mark", "--date", "aired", "--media", "file"], input)).length;
    };
    expect([1, 2, 2].map(poll)).toEqual([1, 1, 0]);
  });

  it.each([
    [["--keep-params", "utm_id"], "?utm_id=1", "?utm_id=2", true],
    [["--ignore-params", " tab , x"], "?tab=1", "?tab=2", false],
    [["--ignore-fragments"], "#one", "#two", false],
  ])("pruning without %j changes no verdict", (flags, first, second, isNew) => {
    const box = project();
    box.ok(["mark", "c", ...flags], `${PAGE}${first}\n`);
    box.ok(["prune", "c", "--keep", "0"]);
    const fresh = box.ok(["filter", "c", ...flags], `${PAGE}${first}\n${PAGE}${second}\n`);
    expect(fresh).toBe(isNew ? `${PAGE}${second}\n` : "");
  });

  it("a URL flag that is dropped hides nothing, pruned or not", () => {
    const box = project();
    box.ok(["mark", "c", "--ignore-params", "page", "--keep", "0"], `${PAGE}?page=1\n`);
    expect(box.ok(["filter", "c"], `${PAGE}?page=1\n${PAGE}?page=2\n`)).toBe(`${PAGE}?page=2\n`);
  });
});

describe("a live pipe", () => {
  function follow(box, flags) {
    const child = box.start(["filter", "c", "--mark", ...flags], { stdio: ["pipe", "pipe", "ignore"] });
    onTestFinished(() => void child.kill());
    const live = { child, printed: "" };
    child.stdout.on("data", (text) => {
      live.printed += text;
    });
    return live;
  }

  it("is answered and recorded as its lines come, and half a line waits for its end", async () => {
    const box = project();
    const live = follow(box, []);
    live.child.stdin.write("a\nb\nha");
    await until(() => box.seen(["is-new", "c", "b"]).status === 1);
    live.child.stdin.write("lf\na\n");
    await until(() => live.printed === "a\nb\nhalf\n");
    live.child.stdin.end("c\n");
    expect([await once(live.child, "close"), live.printed]).toEqual([[0, null], "a\nb\nhalf\nc\n"]);
  });

  it("needs no second line once --format is given, nor a mapped field in every line", async () => {
    const live = follow(project(), ["--format", "jsonl", "--title", "name"]);
    live.child.stdin.write('{"id":1,"name":"A"}\n');
    await until(() => live.printed !== "");
    live.child.stdin.end('{"id":2}\n');
    expect(await once(live.child, "close")).toEqual([0, null]);
    expect(parsed(live.printed)).toMatchObject([{ id: 1 }, { id: 2 }]);
  });
});

it.each([
  ["big.json", '[{"id":1},\n{"id":2},'],
  ["big.xml", '<rss version="2.0">\n<channel>'],
  ["big.csv", "url,title\nhttps://a.example/,A"],
])("%s over the size limit is refused under a 256 MB heap", (name, start) => {
  const box = project({ NODE_OPTIONS: "--max-old-space-size=256" });
  truncateSync(box.path(box.write(name, `${start}${"\n ".repeat(2000)}`)), 257 * 2 ** 20);
  expect(box.seen(["filter", "c", name])).toMatchObject({ status: 2, stderr: said("larger than 256 MiB") });
});

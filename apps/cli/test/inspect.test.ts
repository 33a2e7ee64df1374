import { describe, expect, it } from "vitest";
import { FEED, lines, numbered, project, said, TWO_OUTLETS, toJsonl, useRedis } from "./support.ts";

const redis = useRedis(["maxmemory-policy allkeys-lru"]);
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

function withHistory() {
  const box = project();
  const records = [
    { key: "https://a.example/old", seen_at: daysAgo(100), source_id: "quiet", title: "Postgres tips" },
    { key: "https://b.example/mid", seen_at: daysAgo(10), source_id: "busy", title: "日本語の記事" },
    { key: "https://b.example/new", seen_at: daysAgo(1), source_id: "busy", title: "Latest" },
  ];
  box.write(".state/c/seen.jsonl", toJsonl(records));
  return box;
}

it("is-new exits with 0 or 1 for a key, a URL or an id, and prints nothing", () => {
  const box = project();
  box.ok(["mark", "c", FEED]);
  const keys = ["http://www.blog.example/hello/", "102", "104", "-5"];
  const answers = keys.map((key) => box.seen(["is-new", "c", "--", key]));
  expect(answers.map(({ status, stdout }) => status + stdout)).toEqual(["1", "1", "0", "0"]);
});

it("key prints canonical keys from arguments or input, under a consumer's settings", () => {
  const box = project();
  box.write("seen.config.json", { consumers: { c: { ignoreParams: ["sid"] } } });
  expect(box.ok(["key", "http://www.a.example/p/?utm_source=x", " plain "])).toBe("https://a.example/p\nplain\n");
  expect(box.ok(["key", "--consumer", "c"], "https://a.example/p?sid=1\n")).toBe("https://a.example/p\n");
  expect(box.ok(["key", "--explain", "https://a.example/p?utm_source=x", "k"])).toBe(
    "https://a.example/p\tutm\nk\tunchanged\n",
  );
});

it("why says what matched, when and from where, for pruned and forgotten items too", () => {
  const box = project();
  box.ok(["mark", "c", FEED]);
  expect(box.ok(["why", "c", "101"])).toMatch(/already seen\n.*\n\d{4}-.* id +https:\/\/blog.example\/ .*Hello, world/);
  box.sh("seen prune c --keep 0; seen forget c 102");
  expect(box.json(["why", "c", "101"]).matches).toMatchObject([{ pruned: true, source_id: "https://blog.example/" }]);
  expect(box.ok(["why", "c", "102"])).toContain("forgotten at");
  expect(box.ok(["why", "c", "999"])).toContain("is new");
});

it("list prints a table, and narrows by time, source, text and number", () => {
  const box = withHistory();
  const names = (...flags) => box.json(["list", "c", ...flags]).map(({ key }) => key.slice(-3));
  expect(lines(box.ok(["list", "c"]))).toEqual([said("SOURCE"), said("Postgres"), said("日本語"), said("Latest")]);
  expect(names("--since", "7d")).toEqual(["new"]);
  expect(names("--since", daysAgo(20).slice(0, 10))).toEqual(["mid", "new"]);
  expect(names("--source", "quiet")).toEqual(["old"]);
  expect(names("--search", "POSTGRES")).toEqual(["old"]);
  expect(names("--limit", "1")).toEqual(["new"]);
});

describe("stats", () => {
  it("shows each consumer whatever its backend, and a source that has gone quiet", () => {
    const box = withHistory();
    box.write("seen.config.json", { consumers: { d: { backend: "sqlite" } } });
    box.ok(["mark", "d"], "a\n");
    const table = box.ok(["stats"]);
    expect(table).toMatch(/^c +jsonl .*\nd +sqlite /m);
    expect(table).toMatch(/^quiet .* ·{30}$/m);
    expect(box.json(["stats"]).map(({ consumer, records }) => [consumer, records])).toEqual([
      ["c", 3],
      ["d", 1],
    ]);
  });

  it("names a consumer that cannot be read, shows the rest and exits with 3", () => {
    const box = withHistory();
    box.write("seen.config.json", { consumers: { far: { backend: `\${NOT_SET_ANYWHERE}` } } });
    expect(box.seen(["stats"])).toMatchObject({ status: 3, stdout: said("jsonl"), stderr: said("NOT_SET_ANYWHERE") });
  });
});

describe("prune and forget", () => {
  const isNew = (box) => box.seen(["is-new", "c", "https://a.example/old"]).status === 0;

  it("prune shrinks by number or age and changes no verdict, unless told to forget", () => {
    const box = withHistory();
    expect(box.json(["prune", "c", "--keep", "1", "--dry-run"])).toEqual({ kept: 1, dropped: 2 });
    expect(box.json(["prune", "c", "--max-age", "30d"])).toEqual({ kept: 2, dropped: 1 });
    expect(box.json(["stats", "c"])).toMatchObject({ records: 2, pruned: 1 });
    expect(isNew(box)).toBe(false);
    box.ok(["prune", "c", "--max-age", "30d", "--forget"]);
    expect(isNew(box)).toBe(true);
  });

  it("forget makes an item new again, and names a key that it does not know", () => {
    const box = withHistory();
    const forget = ["forget", "c", "https://a.example/old", "unknown"];
    expect(box.json([...forget, "--dry-run"])).toEqual({ forgotten: ["https://a.example/old"], unknown: ["unknown"] });
    expect(isNew(box)).toBe(false);
    expect(box.seen(forget)).toMatchObject({ status: 0, stderr: said("nothing stored matches unknown") });
    expect(isNew(box)).toBe(true);
  });
});

it("same-story detection sets another outlet's report aside, and stories and why show it", () => {
  const box = project();
  const filtered = box.seen([
    "filter",
    "c",
    TWO_OUTLETS,
    "--same-story-threshold",
    "0.9",
    "--same-story-within",
    "1d",
    "--mark",
  ]);
  expect([lines(filtered.stdout).length, filtered.stderr]).toEqual([1, said("same story: https://two.example/b")]);
  expect(box.ok(["stories", "c"])).toMatch(/Story: Magnitude 7[\s\S]*two\.example/);
  expect(box.json(["stories", "c"])).toMatchObject([{ first: { key: "https://one.example/a" } }]);
  expect(box.ok(["why", "c", "https://two.example/b"])).toContain("Story:");
});

it("why and stories say where to look when they have nothing to show", () => {
  const box = withHistory();
  expect(box.seen(["why", "c", "Postgres tips"]).stderr).toContain("seen list c --search");
  expect(box.seen(["why", "c", "https://two.example/b", "--same-story"]).stderr).toContain("same story");
  expect(box.seen(["stories", "c"])).toMatchObject({ status: 0, stdout: "", stderr: said("--same-story") });
});

describe("doctor", () => {
  const findings = (box, ...args) => JSON.parse(box.seen(["doctor", "--json", ...args]).stdout);

  it("exits with 0 for a sound set-up", () => {
    expect(withHistory().seen(["doctor"])).toMatchObject({ status: 0, stdout: said("No problems") });
  });

  it("finds a malformed line and a store that has outgrown JSONL, each with its fix", () => {
    const box = project();
    box.write(".state/torn/seen.jsonl", '{"key":"a"}\n{oops\n');
    box.write(".state/big/seen.jsonl", toJsonl(lines(numbered(100_000)).map((key) => ({ key }))));
    expect(box.seen(["doctor"])).toMatchObject({
      status: 1,
      stdout: said("Fix: Run `seen migrate big --to sqlite` (in a program"),
    });
    expect(findings(box, "torn")).toMatchObject([
      { consumer: "torn", code: "malformed_line", message: said("line 2") },
    ]);
  });

  it("finds Redis settings that would lose history, once for all consumers", () => {
    const box = project({ SEEN_BACKEND: redis.url });
    box.sh("echo 1 | seen mark a; echo 1 | seen mark b");
    expect(findings(box).map(({ code }) => code)).toEqual(["redis_persistence", "redis_eviction"]);
  });
});

describe("on a terminal", () => {
  const ESCAPE = "\u001b";

  it("headings are bold unless NO_COLOR is set, and never in a pipe", () => {
    const box = withHistory();
    expect(box.terminal("seen stats")).toContain(`${ESCAPE}[1mCONSUMER`);
    expect(box.terminal("NO_COLOR=1 seen stats")).toMatch(/^CONSUMER/);
    expect(box.ok(["stats"])).not.toContain(ESCAPE);
  });

  it("item text cannot inject escapes through any command", () => {
    const box = project({ NO_COLOR: "1" });
    const hostile = `evil${ESCAPE}]0;x\u0007\u009b2J\u202e`;
    box.write(
      "items.jsonl",
      toJsonl([{ url: `https://a.example/${hostile}`, id: "i", title: hostile, source_id: hostile }]),
    );
    box.write("keys.txt", `a${hostile}\n`);
    const commands = ["filter c keys.txt", "run c items.jsonl -- false", "filter c items.jsonl --mark", "list c"];
    for (const command of [...commands, "list c --json", "why c i", "stats", "export c", "key < keys.txt"]) {
      const shown = box.terminal(`seen ${command}`);
      expect(shown, command).toContain("evil");
      expect(
        [ESCAPE, "\u0007", "\u009b", "\u202e"].filter((char) => shown.includes(char)),
        command,
      ).toEqual([]);
    }
  });

  it("key --explain keeps its tab, migrate shows progress, and filter does not wait for typing", () => {
    const box = withHistory();
    expect(box.terminal("seen key --explain k")).toContain("k\tunchanged");
    expect(box.terminal("seen migrate c --to sqlite")).toMatch(/verifying █+ 3\/3/);
    expect(box.terminal("seen filter c")).toContain("There is no input");
  });
});

import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { FEED, keyed, lines, parsed, project, said, sh, toJsonl } from "./support.ts";

/** Each way to deliver and record a poll, as a script that prints what was delivered. */
const FLOWS = [
  ["filter | mark", (flags) => `seen filter c in.json ${flags} | tee out | seen mark c; cat out`],
  ["filter --mark", (flags) => `seen filter c in.json ${flags} --mark`],
  ["run", (flags) => `seen run c in.json ${flags} -- cat`],
];
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
const news = ({ items }) => items.map(({ key, _seen }) => `${key} ${_seen.status}`).join();

describe.each(FLOWS)("through %s", (_, script) => {
  /** Prunes after every poll, which must change nothing. */
  function job(flags) {
    const box = project();
    const poll = (list, more = "") => {
      box.write("in.json", list);
      const { status, stdout, stderr } = box.sh(`${script(`${flags} ${more}`)}; seen prune c --keep 0`);
      return { status, stderr, items: parsed(stdout) };
    };
    return { box, poll };
  }

  it("--first-poll takes the newest of each source that is met, and only then", () => {
    const { box, poll } = job("--first-poll 1");
    const from = (source_id, ...ages) => ages.map((age) => ({ key: source_id + age, source_id, date: daysAgo(age) }));
    const first = poll(from("a", 5, 3, 4));
    expect([news(first), first.stderr]).toEqual([
      "a3 new",
      said("Skipped 2 from a source's first poll (--first-poll)"),
    ]);
    expect(news(poll([...from("a", 1, 2, 4), ...from("b", 7, 8)]))).toBe("a1 new,a2 new,b7 new");
    expect(box.ok(["why", "c", "b8"])).toContain("skipped in its source's first poll");
  });

  it("--published-within skips what is old, and lets the undated through", () => {
    const { box, poll } = job("--published-within 7d --date at");
    const list = [{ key: "old", at: daysAgo(8) }, { key: "recent", at: daysAgo(6) }, { key: "undated" }];
    const first = poll(list);
    expect([news(first), first.stderr]).toEqual(["recent new,undated new", said("Skipped 1 dated before")]);
    expect(poll(list)).toMatchObject({ items: [], stderr: "" });
    expect(box.ok(["why", "c", "old"])).toContain("skipped as too old");
  });

  it("--ignore-text repeats, keeps its commas, and floods nothing when it is first set", () => {
    const { poll } = job("");
    const flags = "--ignore-text '\\d{1,2} days ago' --ignore-text 'Sponsor: \\w+'";
    const page = (text, days, sponsor) => [
      { key: "a", content: `${text} <b>${days} days</b> ago. Sponsor: ${sponsor}` },
    ];
    poll(page("Notes.", 1, "Acme"));
    const later = [page("Notes.", 2, "Acme"), page("Notes.", 12, "Zenith"), page("Corrected.", 13, "Zenith")];
    expect(later.map((list) => news(poll(list, flags)))).toEqual(["", "", "a updated"]);
  });

  it("an update has the last values of the content fields, and naming others floods nothing", () => {
    const { poll } = job("");
    const offer = (price) => [{ key: "a", price, stock: { count: 0 }, note: "" }];
    const polls = [100, 90, 80].map((price) => poll(offer(price), "--content price,stock.count"));
    expect(polls.map(({ items }) => items[0]._seen.previous)).toEqual([
      undefined,
      { price: 100, "stock.count": 0 },
      { price: 90, "stock.count": 0 },
    ]);
    expect(poll(offer(80), "--content price,note").items).toEqual([]);
  });

  it("--snapshot makes an item that returns new, and --gone delivers its leaving once", () => {
    const polls = [keyed("a", "b"), keyed("a"), keyed("a"), keyed("a", "b"), "[]"];
    const [quiet, told] = ["--snapshot", "--snapshot --gone"].map((flags) => job(flags).poll);
    expect(polls.map((list) => news(quiet(list)))).toEqual(["a new,b new", "", "", "b new", ""]);
    expect(polls.map((list) => news(told(list)))).toEqual(["a new,b new", "b gone", "", "b new", "a gone,b gone"]);
  });

  it("input that failed is no snapshot", () => {
    const { poll } = job("--snapshot --gone");
    const failures = ["", '[{"key":"a"},{"k', '{"data":[],"meta":{"status":503}}', '[{"key":"a"},null]'];
    poll(keyed("a", "b"));
    expect(failures.map((text) => poll(text))).toMatchObject([0, 2, 2, 3].map((status) => ({ status, items: [] })));
    expect(poll(keyed("a", "b")).items).toEqual([]);
  });
});

it("a leaving that filter printed comes again until it is marked", () => {
  const box = project();
  box.ok(["filter", "c", "--gone", "--mark"], keyed("a", "b"));
  const poll = () => box.json(["filter", "c", "--gone"], keyed("a"));
  expect(poll().gone).toMatchObject([{ key: "b" }]);
  expect(box.json(["mark", "c"], JSON.stringify(poll())).updated).toBe(1);
  expect(poll().gone).toEqual([]);
  expect(box.ok(["why", "c", "b"])).toContain("it left its source's list");
});

it("a pattern that is slow on one item's text is named, and the run ends", () => {
  const input = toJsonl([{ key: "k", content: `${"a".repeat(200)}!` }]);
  const { status, stdout, stderr } = project().seen(["filter", "c", "--ignore-text", "(a+)+$"], input);
  expect([status, lines(stdout).length, stderr]).toEqual([0, 1, said('--ignore-text pattern "(a+)+$" is too slow')]);
});

describe("of several files", () => {
  const BAD = { "page.xml": "<!doctype html><html>503</html>", "cut.json": '[{"id":1},{"i', "proxy.xml": "error 522" };
  function files() {
    const box = project();
    return { box, bad: [...Object.entries(BAD).map(([name, text]) => box.write(name, text)), "absent.xml"] };
  }

  it.each([["filter", "--mark"], ["mark"], ["enqueue"], ["run", "--", "true"]])(
    "%s names each that cannot be read, and goes on with the others",
    (command, ...rest) => {
      const { box, bad } = files();
      const { status, stderr } = box.seen([command, "c", ...bad.toSpliced(2, 0, FEED), ...rest]);
      expect([status, bad.filter((name) => stderr.includes(name))]).toEqual([3, bad]);
      const { records, pending } = box.json(["stats", "c"]);
      expect(records + pending).toBe(3);
      expect(box.seen([command, "c", ...bad, ...rest]).status).toBe(2);
    },
  );

  it("one that fails has lost none of its items, while another's are gone", () => {
    const box = project();
    const poll = (a, b) =>
      box.seen(["run", "c", box.write("a.json", a), box.write("b.json", b), "--gone", ...sh("echo $SEEN_KEY")]).stdout;
    poll(keyed("a1", "a2"), keyed("b1"));
    expect(poll(keyed("a1"), "[{")).toBe("a2\n");
  });
});

it("a job that has only read feeds refuses a server's complaint, but not URLs or --format lines", () => {
  const box = project();
  box.ok(["mark", "c", FEED]);
  const refused = box.seen(["run", "c", "--", "cat"], "upstream connect error\n");
  expect(refused).toMatchObject({ status: 2, stdout: "", stderr: said("--format lines") });
  expect(box.ok(["filter", "c"], "https://a.example/1\n")).toBe("https://a.example/1\n");
  expect(box.ok(["filter", "c", "--format", "lines"], "order-7\n")).toBe("order-7\n");
});

it("--source picks one source's id for is-new, why, forget and pending", () => {
  const box = project();
  const both = (id) => JSON.stringify(["shop", "forum"].map((source_id) => ({ id, source_id, title: source_id })));
  const isNew = (source) => box.seen(["is-new", "c", "1", "--source", source]).status === 0;
  box.ok(["mark", "c"], both(1));
  expect(box.json(["why", "c", "1", "--source", "shop"]).matches).toMatchObject([{ source_id: "shop" }]);
  box.ok(["forget", "c", "1", "--source", "shop"]);
  expect(["shop", "forum", "other"].map(isNew)).toEqual([true, false, true]);
  box.ok(["enqueue", "c"], both(2));
  box.ok(["pending", "c", "--skip", "2", "--source", "forum"]);
  expect(box.json(["pending", "c"])).toMatchObject([{ title: "shop" }]);
});

describe("inspect", () => {
  const alerts = (poll) => ({
    features: [1, 2, 3, 4, 5].map((n) => ({
      id: `${poll}-${n}`,
      description: "See the website",
      facts: { code: `W${n}`, level: n === 2 ? poll : "low" },
    })),
  });

  it("shows the format and each role's field, and writes nothing", () => {
    const box = project();
    const shown = box.ok(["inspect", "-"], readFileSync(FEED));
    expect(shown).toMatch(
      /^Format: feed\nSource: https:\/\/blog.example\/\nItems: 3\n[\s\S]*\ndate +published +3 of 3\n/,
    );
    expect(box.stateFiles()).toEqual({});
  });

  it("suggests flags under which only the real change surfaces", () => {
    const box = project();
    const [early, late] = ["early", "late"].map((poll) => box.write(`${poll}.json`, alerts(poll)));
    expect(box.json(["inspect", early, late])).toMatchObject({ list: "features", later: { items: 5, matched: 0 } });
    const flags = box.ok(["inspect", early, late]).match(/(?<=^Try ).*?(?=: )/gm);
    expect(flags).toEqual(["--key facts.code", "--content description,facts.level"]);
    const { stdout } = box.sh(`seen mark c ${early} ${flags.join(" ")}; seen filter c ${late} ${flags.join(" ")}`);
    expect(parsed(stdout)).toMatchObject([{ facts: { code: "W2" }, _seen: { status: "updated" } }]);
  });
});

import { describe, expect, it } from "vitest";
import { jsonl } from "../../../packages/jsonl/dist/index.js";
import { track } from "../../../test/support/trackers.ts";
import { BACKENDS, keyed, lines, parsed, project, said, sh, useRedis } from "./support.ts";

const redis = useRedis();
const NAME = sh("echo $SEEN_KEY");
const owed = (box) => box.json(["pending", "c"]).map(({ key }) => key);
const lamp = (price) => JSON.stringify([{ key: "lamp", title: "Lamp", price }]);
const PRICES = ["--content", "price", "--updates", "latest"];
const changesIn = (text) => parsed(text).map(({ price, _seen }) => [_seen.status, _seen.previous?.price, price]);

describe.each(BACKENDS)("on %s", (backend) => {
  const onBackend = () => project({ SEEN_BACKEND: redis.specOf(backend) });

  it("a run takes only its own sources' pending items, and --pending takes all", () => {
    const box = onBackend();
    for (const source of ["public", "private"])
      box.seen(["run", "c", "--source", source, "--", "false"], keyed(`${source}-1`, `${source}-2`));
    box.seen(["run", "c", "--", "false"], keyed("none-1", "none-2"));
    expect(box.ok(["run", "c", "--source", "public", ...NAME], "public-3\n")).toBe("public-3\npublic-1\npublic-2\n");
    expect(box.ok(["run", "c", ...NAME], "[]")).toBe("none-1\nnone-2\n");
    expect(box.json(["pending", "c"])).toMatchObject([{ source_id: "private" }, { source_id: "private" }]);
    expect(box.ok(["run", "c", "--pending", ...NAME], "unread\n")).toBe("private-1\nprivate-2\n");
  });

  it("polls during an outage are delivered as they would have been without it", () => {
    const box = onBackend();
    for (const price of [100, 90, 90, 100]) box.seen(["run", "c", ...PRICES, "--", "false"], lamp(price));
    const delivered = box.ok(["run", "c", "--pending", "--backoff", "0s", ...PRICES, "--", "cat"]);
    expect(changesIn(delivered)).toEqual([
      ["new", undefined, 100],
      ["updated", 100, 90],
      ["updated", 90, 100],
    ]);
    expect(new Set(parsed(delivered).map(({ _seen }) => _seen.idempotency_key)).size).toBe(3);
  });
});

it("an empty poll takes what was enqueued, unless it names another source", () => {
  const box = project();
  box.ok(["enqueue", "c", "--source", "shop"], keyed("a", "b"));
  expect(box.ok(["run", "c", "--source", "blog", ...NAME], "[]")).toBe("");
  expect(box.ok(["run", "c", ...NAME], "[]")).toBe("a\nb\n");
});

it("one bad item does not stop a --batch for ever", () => {
  const box = project();
  const digest = sh(`cat > batch; ! grep -q bad batch && cat batch`);
  const polls = [keyed("a", "b", "bad", "c", "d"), keyed("e", "f")];
  const runs = polls.map((input) => box.seen(["run", "c", "--batch", ...digest], input));
  expect(runs.map(({ status }) => status)).toEqual([3, 3]);
  const delivered = runs.map(({ stdout }) => parsed(stdout).map(({ key }) => key));
  expect(delivered.map((keys) => keys.sort())).toEqual([[], [..."abcdef"]]);
  expect(owed(box)).toEqual(["bad"]);
});

describe("an item that was edited twice while pending", () => {
  const EVERY_VERSION = [
    ["updated", 100, 90],
    ["updated", 90, 80],
  ];
  function edited() {
    const box = project();
    box.ok(["mark", "c", ...PRICES], lamp(100));
    for (const price of [90, 80]) box.ok(["enqueue", "c", ...PRICES], lamp(price));
    return box;
  }

  it.each([
    ["once in a digest, from the first value to the last", ["--batch"], [["updated", 100, 80]]],
    ["in every version to a command for each item", [], EVERY_VERSION],
  ])("goes %s, as --dry-run says", (_, flags, changes) => {
    const box = edited();
    const run = ["run", "c", "--pending", ...PRICES, ...flags];
    const before = box.stateFiles();
    const dry = box.ok([...run, "--dry-run"]);
    expect([changesIn(dry), box.stateFiles()]).toEqual([changes, before]);
    expect([box.ok([...run, "--", "cat"]), owed(box)]).toEqual([dry, []]);
  });

  it("is printed in every version by filter --mark", () => {
    const box = edited();
    const filter = () => changesIn(box.ok(["filter", "c", "--mark", ...PRICES], lamp(70)));
    expect([filter(), filter(), owed(box)]).toEqual([[...EVERY_VERSION, ["updated", 80, 70]], [], []]);
  });
});

describe("the versions of two items", () => {
  const versions = ["a1", "b1", "a2", "a3"].map((content) => ({ key: content[0], content }));
  const contentsOf = (text) => parsed(text).map(({ content }) => content);
  const COMMANDS = ["run c --dry-run", "run c -- cat", "filter c --mark"];

  it.each(COMMANDS)("keep the order in which they were shown, in `%s` under a limit", (command) => {
    const box = project();
    for (const version of versions) box.ok(["enqueue", "c"], JSON.stringify([version]));
    const [name, consumer, ...rest] = command.split(" ");
    expect(contentsOf(box.ok([name, consumer, "--limit", "3", ...rest], "[]"))).toEqual(["a1", "b1", "a2"]);
  });

  it.each(COMMANDS)("wait behind one that another run holds, in `%s`", async (command) => {
    const box = project();
    const other = track(jsonl({ dir: box.path(".state") }));
    await other.claim("c", versions.slice(0, 1), { lease: "1h" });
    await other.enqueue("c", versions.slice(1));
    expect(contentsOf(box.ok(command.split(" "), "[]"))).toEqual(["b1"]);
  });
});

it.each([
  ["another source", "--source blog", "or poll their source."],
  ["one item", "", "or set --queue."],
])("a run of %s warns, in flags and commands, of items that it has left for a day", (_, flags, cure) => {
  const box = project();
  box.seen(["run", "c", "--", "false"], keyed("a", "b"));
  const warningAfter = (hours) => box.shifted(hours, `echo x | seen run c ${flags} -- true`).stderr;
  expect(warningAfter(23)).toBe("");
  const warning = warningAfter(25);
  expect(lines(warning)).toHaveLength(1);
  for (const part of ["(items_waiting)", "2 pending items", "`seen pending c`", "`seen run c --pending`", cure])
    expect(warning).toContain(part);
});

it.each(["jsonl", "sqlite"])("a run that tries nothing changes no committed file on %s", (backend) => {
  const box = project({ SEEN_BACKEND: backend });
  const committed = () => Object.entries(box.stateFiles()).filter(([path]) => !/\.local|-wal$/.test(path));
  const poll = keyed("a", "b", "hopeless");
  box.seen(["run", "c", "--source", "other", "--", "false"], keyed("x", "y"));
  box.seen(["run", "c", "--max-attempts", "1", ...sh("[ $SEEN_KEY != hopeless ]")], poll);
  const before = committed();
  box.write("poll.json", poll);
  const idle = [
    "run c poll.json -- false",
    "run c poll.json --batch -- false",
    "filter c poll.json --mark",
    "enqueue c poll.json",
  ];
  for (const command of idle) {
    expect(box.shifted(2, `seen ${command}`)).toMatchObject({ status: 0, stdout: "" });
    expect(committed(), command).toEqual(before);
  }
});

describe("an entry over 16 MiB", () => {
  const input = JSON.stringify([{ key: "a" }, { key: "huge", body: "é".repeat(8_400_000) }, { key: "b" }]);

  it.each([
    [["run", "c", "--", "true"], { records: 2, pending: 0 }],
    [["enqueue", "c"], { records: 0, pending: 2 }],
    [["filter", "c", "--mark"], { records: 2, pending: 0 }],
  ])("is named as invalid by %j, and the others go on", ([command, consumer, ...rest], counts) => {
    const box = project();
    const { status, stderr } = box.seen([command, consumer, box.write("in.json", input), ...rest]);
    expect([status, stderr]).toEqual([3, said("skipped item 2: it cannot be kept: it is over 16 MiB")]);
    expect(box.json(["stats", "c"])).toMatchObject(counts);
  });

  it("is delivered under --no-queue", () => {
    const box = project();
    expect(box.ok(["run", "c", box.write("in.json", input), "--no-queue", ...NAME])).toBe("a\nhuge\nb\n");
  });
});

it("an item that the library queued with values beyond JSON is printed whole", async () => {
  const box = project();
  const loop = { name: "loop" };
  Object.assign(loop, { self: loop });
  const item = {
    key: "a",
    at: new Date(0),
    link: new URL("https://a.example/"),
    tags: new Set(["x", new Date(0)]),
    sizes: new Map([["small", new Set([1n])]]),
    byNumber: new Map([[1, "one"]]),
    files: [Buffer.from("hi"), new Uint8Array([0, 104, 105]).subarray(1), new Uint8Array([104, 105]).buffer],
    weights: new Float32Array([0.5]),
    pattern: /a+/i,
    loop,
  };
  await track(jsonl({ dir: box.path(".state") })).enqueue("c", [item]);
  const printed = {
    key: "a",
    at: "1970-01-01T00:00:00.000Z",
    link: "https://a.example/",
    tags: ["x", "1970-01-01T00:00:00.000Z"],
    sizes: { small: [1] },
    byNumber: [[1, "one"]],
    files: ["aGk=", "aGk=", "aGk="],
    weights: [0.5],
    pattern: "/a+/i",
    loop: { name: "loop", self: "[circular]" },
  };
  expect(box.json(["pending", "c"])[0].item).toEqual(printed);
  const { _seen, ...delivered } = JSON.parse(box.ok(["run", "c", "--pending", "--", "cat"]));
  expect(delivered).toEqual(printed);
});

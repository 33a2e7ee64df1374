import { existsSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { BACKENDS, FEED, lines, numbered, project, said, until, useRedis } from "./support.ts";

const PASSWORD = "s3cret-word";
const VARIABLE = `\${REDIS_URL}`;
const redis = useRedis();
const guarded = useRedis([`requirepass ${PASSWORD}`], ["--no-auth-warning", "-a", PASSWORD]);
const configOf = (box) => JSON.parse(box.read("seen.config.json"));

describe.each(BACKENDS.flatMap((from) => BACKENDS.filter((to) => to !== from).map((to) => [from, to])))(
  "from %s to %s",
  (from, to) => {
    it("carries records and fingerprints over, switches the config, and retires the old store", () => {
      const box = project();
      const [old, next] = [from, to].map(redis.specOf);
      box.write("seen.config.json", { backend: old, consumers: { c: { keep: 2 } } });
      box.ok(["mark", "c", FEED]);
      box.ok(["import", "c", "-"], '{"key":"own","seen_at":"2099-01-01T00:00:00Z","unknown":[1]}\n');
      const before = lines(box.ok(["export", "c"]));

      expect(box.seen(["migrate", "c", "--to", next])).toMatchObject({
        status: 0,
        stderr: said("2 records and 2 fingerprints"),
      });
      expect(configOf(box)).toEqual({ backend: old, consumers: { c: { keep: 2, backend: next } } });
      expect(lines(box.ok(["export", "c"])).sort()).toEqual(before.sort());
      expect(box.ok(["filter", "c", FEED])).toBe("");
      expect(box.seen(["filter", "c", FEED, "--backend", old])).toMatchObject({
        status: 2,
        stderr: said("store_moved"),
      });
      expect(box.ok(["export", "c", "--backend", old, "--backup"])).toContain('"unknown":[1]');
    });
  },
);

it("goes back with what was recorded in between", () => {
  const box = project();
  box.sh("echo a | seen mark c; seen migrate c --to sqlite; echo b | seen mark c; seen migrate c --to jsonl");
  expect(box.ok(["filter", "c", "--backend", "jsonl"], "a\nb\nc\n")).toBe("c\n");
});

it("changes nothing with --dry-run, or when the consumer is there already", () => {
  const box = project();
  box.ok(["mark", "c", FEED]);
  expect(box.seen(["migrate", "c", "--to", "sqlite", "--dry-run"]).stderr).toContain("would move 3 records");
  expect(box.seen(["migrate", "c", "--to", "jsonl"])).toMatchObject({ status: 0, stderr: said("there already") });
  expect(["seen.config.json", ".state/seen.db"].filter((name) => existsSync(box.path(name)))).toEqual([]);
});

it("moves every consumer with --all, naming one that cannot move and going on", () => {
  const box = project();
  box.sh(
    "for c in a b c; do echo 1 | seen mark $c --state-dir other; done; echo 2 | seen mark b --backend sqlite; mv other/* .state",
  );
  box.write("seen.config.json", { consumers: { idle: {} } });
  expect(box.seen(["migrate", "--all", "--to", "sqlite"])).toMatchObject({ status: 3, stderr: said("failed: b:") });
  expect(configOf(box).consumers).toEqual({ idle: {}, a: { backend: "sqlite" }, c: { backend: "sqlite" } });
});

it("refuses an empty backend beside a history, with a command that works", () => {
  const box = project({ REDIS_URL: guarded.url.replace("//", `//:${PASSWORD}@`) });
  box.ok(["mark", "c", FEED]);
  box.write("seen.config.json", { backend: VARIABLE });
  const { status, stdout, stderr } = box.seen(["filter", "c", FEED]);
  expect([status, stdout]).toEqual([2, ""]);
  expect(box.sh(/`(seen migrate .*?)`/.exec(stderr)[1]).status).toBe(0);
  expect(box.ok(["filter", "c", FEED])).toBe("");
});

it("finishes when run again after a kill during the copy", async () => {
  const box = project();
  const keys = numbered(30_000);
  box.ok(["mark", "c"], keys);
  const run = box.background(["migrate", "c", "--to", redis.url]);
  await until(() => box.read(".state/c/seen.header.jsonl").includes('"move"'));
  run.child.kill("SIGKILL");
  await run.ended;
  expect(box.seen(["is-new", "c", "key-0"]).status).not.toBe(0);
  box.ok(["migrate", "c", "--to", redis.url]);
  expect(box.json(["stats", "c"])).toMatchObject({ records: 30_000, backend: said("redis") });
  expect(box.ok(["filter", "c"], keys)).toBe("");
});

it("finishes when run again after the data moved but the config did not", () => {
  const box = project();
  box.sh("echo a | seen mark c; seen migrate c --to sqlite; rm seen.config.json");
  expect(box.seen(["is-new", "c", "a"])).toMatchObject({ status: 2, stderr: said("store_moved") });
  box.ok(["migrate", "c", "--to", "sqlite"]);
  expect(box.seen(["is-new", "c", "a"]).status).toBe(1);
});

describe("a password", () => {
  const withPassword = (password) => guarded.url.replace("//", `//:${password}@`);

  it("goes into the config as the variable that holds it, and into no output or state", () => {
    const box = project({ REDIS_URL: withPassword(PASSWORD) });
    box.ok(["mark", "c", FEED]);
    const { status, stdout, stderr } = box.sh(`
      seen migrate c --to "$REDIS_URL"; seen stats; seen stats c --json; seen export c
      seen doctor || true; seen is-new c 101 --backend jsonl || true; cat seen.config.json .state/c/*`);
    expect([status, configOf(box).consumers.c.backend]).toEqual([0, VARIABLE]);
    expect(stdout + stderr).not.toContain(PASSWORD);
  });

  it("that no variable holds is refused before anything moves", () => {
    const box = project();
    box.ok(["mark", "c", FEED]);
    const { status, stderr } = box.seen(["migrate", "c", "--to", withPassword(PASSWORD)]);
    expect([status, stderr.includes(PASSWORD), stderr]).toEqual([2, false, said(VARIABLE)]);
    expect(box.ok(["filter", "c", FEED])).toBe("");
  });

  it.each([
    ["stats", "c"],
    ["doctor"],
    ["doctor", "--json"],
    ["filter", "c", FEED],
    ["migrate", "--all", "--to", "sqlite"],
  ])("that stands where the user's name would is not repeated by %s", (...args) => {
    const { status, stdout, stderr } = project({ SEEN_BACKEND: guarded.url.replace("//", "//t0ken@") }).seen(args);
    expect([status > 0, stdout + stderr]).toEqual([true, expect.not.stringContaining("t0ken")]);
  });

  it.each([
    ["is wrong", (url) => ["stats", "c", "--backend", url]],
    ["is in a malformed URL", (url) => ["stats", "c", "--backend", `${url}/x/y`]],
    ["is given in the consumer's place", (url) => ["migrate", url, "--to", "sqlite"]],
  ])("that %s is not repeated in the error", (_, argsFor) => {
    const { status, stderr } = project().seen(argsFor(withPassword("wrong/word")));
    expect([status, stderr]).toEqual([2, expect.not.stringContaining("wrong/word")]);
  });
});

import { existsSync, mkdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { FEED, project, said, toJsonl } from "./support.ts";

it("prints its version, and help with examples", () => {
  const box = project();
  expect(box.ok(["--version"])).toBe(`${manifest.version}\n`);
  expect(box.ok(["--help"])).toContain("Examples:");
  expect(box.ok(["help", "run"])).toBe(box.ok(["run", "-h"]));
});

it("has every command and setting of the help under a task, and run first", () => {
  const box = project();
  const help = box.ok(["--help"]);
  expect(help).toMatch(/^COMMANDS.*\n\nAct on what is new:\n {2}run /m);
  expect(help).not.toContain("Others:");
  expect(box.ok(["run", "--help"])).toMatch(/When a delivery fails:\n.*--max-attempts.*\n.*--backoff/);
});

it.each([
  [["flter"], "must be a command"],
  [["filter"], "Usage: seen filter"],
  [["is-new", "c"], "Usage: seen is-new"],
  [["is-new", "c", ""], "empty"],
  [["why", "c", "a", "b"], "Usage: seen why"],
  [["filter", "c", "--nope"], "--nope"],
  [["filter", "c", "--limit", "ten"], "whole number"],
  [["filter", "c", "--format", "yaml"], "--format"],
  [["filter", "c", "--updates", "some"], '"latest"'],
  [["filter", "c", "--backend", "postgres"], "jsonl, sqlite"],
  [["filter", "c", "--same-story-threshold", "2"], "--same-story-threshold must be at most 1"],
  [["mark", "../escape"], "invalid_consumer"],
  [["stats", ""], "invalid_consumer"],
  [["prune", "c", "--max-age", "30"], "unit"],
  [["run", "c", "true"], "after --"],
  [["run", "c", "--timeout", "5", "--", "true"], "unit"],
  [["run", "c", "--batch", "--concurrency", "2", "--", "true"], "--concurrency"],
  [["filter", "c", "--same-story-threshold", "high"], "--same-story-threshold takes a number"],
  [["filter", "c", "--ignore-text", "ok", "--ignore-text", "(a"], '--ignore-text "(a" is no regular expression'],
  [["filter", "c", "--published-within", "7"], "--published-within must be a duration"],
  [["filter", "c", "--key", "a,"], "--key must not be empty"],
  [["filter", "c", "--require-state"], "`seen mark c` with --no-require-state"],
  [["mark", "c", "https://a.example/?a&b"], "echo 'https://a.example/?a&b' | seen mark c"],
  [["run", "c", "--max-attempts", "0", "--", "true"], "--max-attempts must be 1 or more"],
  [["run", "c", "--batch-size", "0", "--", "true"], "--batch-size"],
  [["run", "c", "feed.xml", "--pending", "--", "true"], "takes no file"],
  [["run", "c", "--pending", "--no-queue", "--", "true"], "Nothing is pending under --no-queue"],
  [["enqueue", "c", "--no-queue"], "under --no-queue"],
  [["pending", "c", "--skip"], "needs the keys"],
  [["pending", "c", "k"], "--retry or --skip"],
  [["pending", "c", "--retry", "--limit", "1"], "--limit"],
  [["pending", "c", "--retry", "--source", "s"], "--source"],
  [["once", "c", "k"], "after --"],
  [["migrate", "c"], "--to"],
  [["migrate", "c", "--all", "--to", "sqlite"], "CONSUMER|--all"],
  [["migrate", "typo", "--to", "sqlite"], "state_missing"],
  [["import", "c", "-", "--archive"], "in a file"],
])("refuses %j with status 2", (args, reason) => {
  const result = project().seen(args);
  expect(result).toMatchObject({ status: 2, stdout: "", stderr: said(reason) });
  expect(result.stderr.replace(/\S*\/\S*/g, "")).not.toMatch(/\b[a-z]+[A-Z]|`[\w.]+[`:]/);
});

it("keeps state at the nearest project folder, unless the variable or, over it, the flag names another", () => {
  const box = project();
  mkdirSync(box.path("deep/er"), { recursive: true });
  box.sh(
    `cd deep/er; echo k | seen mark a; export SEEN_STATE_DIR=env; echo k | seen mark b; echo k | seen mark c --state-dir flag`,
  );
  const stores = [".state/a", "deep/er/env/b", "deep/er/flag/c"];
  expect(stores.filter((store) => existsSync(box.path(store, "seen.jsonl")))).toEqual(stores);
});

it("a consumer named seen.db breaks no other", () => {
  const box = project();
  box.sh("echo a | seen mark seen.db; echo b | seen mark c --backend sqlite");
  expect(box.ok(["filter", "seen.db"], "a\nb\n") + box.ok(["filter", "c", "--backend", "sqlite"], "a\nb\n")).toBe(
    "b\na\n",
  );
});

describe("a setting's flag", () => {
  it("wins over the config, and --no- turns a switch off", () => {
    const box = project();
    box.write("seen.config.json", { requireState: true, consumers: { c: { maxNew: 1 } } });
    expect(box.seen(["filter", "c", FEED])).toMatchObject({ status: 2, stderr: said("state_missing") });
    box.ok(["mark", "c", "--no-require-state"], "a\n");
    expect(box.seen(["filter", "c", FEED])).toMatchObject({ status: 2, stderr: said("too_many_new") });
    expect(box.seen(["filter", "c", FEED, "--max-new", "3"]).status).toBe(0);
  });

  it.each([
    [["--ignore-params", "a,b", "--ignore-params", "c"], "?a=1&b=2&c=3", ""],
    [["--keep-params", "utm_source"], "?utm_source=x", "?utm_source=x"],
    [["--ignore-fragments"], "#v2", ""],
  ])("%j changes how URLs compare", (flags, given, kept) => {
    expect(project().ok(["key", ...flags, `https://a.example/p${given}`])).toBe(`https://a.example/p${kept}\n`);
  });

  it("--resurface-after brings an old item back", () => {
    const box = project();
    box.write(".state/c/seen.jsonl", toJsonl([{ key: "a", seen_at: "2020-01-01T00:00:00Z" }]));
    expect([[], ["--resurface-after", "7d"]].map((flags) => box.ok(["filter", "c", ...flags], "a\n"))).toEqual([
      "",
      "a\n",
    ]);
  });

  it("--keep prunes after a write, and --remember caps the fingerprints with a warning", () => {
    const box = project();
    const { stderr } = box.seen(["mark", "c", "--keep", "1", "--remember", "1"], "a\nb\nc\nd\ne\n");
    expect(stderr).toContain("fingerprints_dropped");
    expect(box.json(["stats", "c"])).toMatchObject({ records: 1, pruned: 1 });
  });
});

describe("init", () => {
  it("writes a config that works and its schema, and run again keeps what is there", () => {
    const box = project();
    box.write(".state/.gitignore", "mine");
    box.ok(["init"]);
    const config = JSON.parse(box.read("seen.config.json"));
    expect([config.keep, JSON.parse(box.read(config.$schema)).title]).toEqual([1000, "seen.config.json"]);
    box.write("seen.config.json", { ...config, keep: 5 });
    box.ok(["init"]);
    expect(JSON.parse(box.read("seen.config.json")).keep).toBe(5);
    expect(box.read(".state/.gitignore")).toBe("mine\nseen.db-*\n");
  });

  it("writes its flags into the config, and refuses them if there is one", () => {
    const box = project();
    box.ok(["init", "--backend", "sqlite", "--keep", "5", "--key", "cveID"]);
    const written = { backend: "sqlite", keep: 5, fields: { key: "cveID" } };
    expect(JSON.parse(box.read("seen.config.json"))).toMatchObject(written);
    expect(box.seen(["init", "--backend", "jsonl"]).status).toBe(2);
  });

  it.each([
    "postgres",
    ...[":secret", "secret", "secret:", `secret:\${WORD}`].map((user) => `redis://${user}@127.0.0.1:1`),
  ])("writes nothing for the backend %s", (backend) => {
    const box = project();
    expect(box.seen(["init", "--backend", backend])).toMatchObject({
      status: 2,
      stderr: expect.not.stringContaining("secret"),
    });
    expect(() => box.read("seen.config.json")).toThrow();
  });

  it("lets two branches' state merge, and a run with nothing new change no file", () => {
    const result = project({ GIT_CONFIG_GLOBAL: "/dev/null" }).sh(`
      git init -qb main; git config user.name t; git config user.email t@example.com
      job() { echo $1 | seen run c -- true; git add -A; git commit -qm $1; }
      seen init; job a; git branch other; job b; git checkout -q other; job c
      git merge -q --no-edit main > /dev/null
      printf 'a\\nb\\nc\\n' | seen run c -- cat; git status --porcelain`);
    expect(result).toMatchObject({ status: 0, stdout: "" });
  });
});

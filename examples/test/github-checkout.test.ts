// What the Action makes of the checkout before the job.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI, scratch } from "../../test/support/sandbox.ts";
import { git, job, mark, startGitHub } from "./github-runner.ts";

const markIn = (cwd, key) =>
  execFileSync(process.execPath, [CLI, "mark", "c", "--state-dir", ".state"], {
    cwd,
    input: `${key}\n`,
    stdio: "pipe",
  });

/** The environment of a job whose git runs `script` first. */
function withGit(script) {
  const [folder, real] = [scratch(), execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim()];
  writeFileSync(join(folder, "git"), `#!/bin/sh\n${script}\nexec ${real} "$@"\n`, { mode: 0o755 });
  return { PATH: folder + delimiter + process.env.PATH };
}

const withVersion = (version) => withGit(`case "$*" in *version) echo "git version ${version}"; exit; esac`);

test("a run that waited for another gets that one's state", async () => {
  const hub = await startGitHub();
  const afterCheckout = () => hub.pushFromElsewhere((clone) => markIn(clone, "a"));
  expect((await hub.runJob(job("seen is-new c a"), { afterCheckout })).statuses).toEqual([0, 1, 0]);
});

describe("the job is stopped before anything is posted", () => {
  const REFUSED = [1, 0];
  const submodule = (cwd) => {
    git(cwd, "update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},data`);
    git(cwd, "commit", "-m", "Add a submodule");
  };

  test.each([
    ["ignored state", /gitignore/, (cwd) => writeFileSync(join(cwd, ".gitignore"), ".state/\n")],
    ["no branch", /checked-out branch/, (cwd) => git(cwd, "switch", "--detach")],
    ["no right to push", /contents: write/, (cwd) => git(cwd, "config", "remote.origin.receivepack", "false")],
    ["files without a repository", /no git repository/, (cwd) => rmSync(join(cwd, ".git"), { recursive: true })],
    ["a link out of the checkout", /outside the checkout/, (cwd) => symlinkSync(scratch(), join(cwd, ".state"))],
    ["a link to nothing", /leads nowhere/, (cwd) => symlinkSync("missing", join(cwd, ".state"))],
    ["state that is a repository", /repository of its own/, (cwd) => git(cwd, "init", ".state")],
  ])("by %s, unless there is nothing to commit", async (_name, advice, afterCheckout) => {
    const hub = await startGitHub();
    const { statuses, log } = await hub.runJob(job("echo posted"), { afterCheckout });
    expect([statuses, log]).toEqual([REFUSED, expect.stringMatching(advice)]);
    expect((await hub.runJob(job("true", { paths: "" }), { afterCheckout })).statuses).toEqual([0, 0, 0]);
  });

  test.each([
    [{ paths: "../state" }, /outside the checkout/],
    [{ paths: ".state/*" }, /is a pattern/],
    [{ paths: "data/.state" }, /data is a repository of its own/],
    [{ "working-directory": "missing" }, /working-directory .*missing is not there/],
  ])("by the inputs %j", async (inputs, advice) => {
    const { statuses, log } = await (await startGitHub()).runJob(job("true", inputs), { afterCheckout: submodule });
    expect([statuses, log]).toEqual([REFUSED, expect.stringMatching(advice)]);
  });

  test.each([
    ["is too old", () => withVersion("2.37.7"), /needs git 2\.38.*2\.37\.7/],
    ["is missing", () => ({ PATH: scratch() }), /needs git 2\.38.*ENOENT/],
    ["cannot merge", () => withGit('case "$*" in *merge-tree*) exit 129; esac'), /not be committed.*merge-tree/],
  ])("if git %s", async (_name, env, advice) => {
    const { statuses, log } = await (await startGitHub()).runJob(job("true"), { env: env() });
    expect([statuses, log]).toEqual([REFUSED, expect.stringMatching(advice)]);
  });
});

test.each(["2.38.0", "2.39.5 (Apple Git-154)", "3.0.0"])("git %s will do", async (version) => {
  const hub = await startGitHub();
  expect((await hub.runJob(job("true"), { env: withVersion(version) })).statuses).toEqual([0, 0, 0]);
});

test.each([".", "bot"])("a checkout that another user owns, as in a container, is saved from %s", async (folder) => {
  const hub = await startGitHub({ "bot/post.sh": "" });
  // Git's own switch for this needs no root. It also applies to the remote, which is local here.
  const env = { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1", GIT_CONFIG_GLOBAL: join(scratch(), "config") };
  writeFileSync(env.GIT_CONFIG_GLOBAL, `[safe]\ndirectory = ${hub.remote}\n`);
  const run = `git status && exit 1; ${mark("a")} --state-dir ${folder}/.state`;
  expect((await hub.runJob(job(run, { "working-directory": folder }), { env })).statuses).toEqual([0, 0, 0]);
  expect(hub.files()).toContain(join(folder, ".state/c/seen.jsonl"));
});

test.each([
  { "sparse-checkout": "bot" },
  { "sparse-checkout": "bot\n.state/other" },
  { "sparse-checkout": "/bot/", "sparse-checkout-cone-mode": false },
  { "sparse-checkout": "/*\n!*.jsonl\n!/large/", "sparse-checkout-cone-mode": false },
])("the sparse checkout %j gets the paths, and nothing more", async (checkout) => {
  const hub = await startGitHub({ "bot/post.sh": "", "large/file": "large\n", "out/log": "start\n" });
  let cwd = "";
  for (const key of ["a", "b"]) {
    const run = `echo ${key} >> out/log; printf 'a\\n${key}\\n' | seen run c -- sh -c 'echo posted $SEEN_KEY'`;
    const afterCheckout = (folder) => {
      cwd = folder;
    };
    const { statuses, log } = await hub.runJob(job(run, { paths: ".state\nout/log" }, checkout), { afterCheckout });
    expect([statuses, log.match(/^posted .*/gm)]).toEqual([[0, 0, 0], [`posted ${key}`]]);
  }
  expect(hub.recorded("c")).toEqual(["a", "b"]);
  expect(git(hub.remote, "show", "main:out/log", "main:large/file")).toBe("start\na\nb\nlarge\n");
  const large = git(hub.remote, "rev-parse", "main:large/file");
  expect(git(cwd, "rev-list", "--objects", "--missing=print", "HEAD")).toContain(`?${large}`);
});

test.each([
  ["a link to another folder", () => ".state", (cwd) => symlinkSync("data", join(cwd, ".state"))],
  ["the whole checkout", () => ".", () => {}],
  ["an absolute path", (cwd) => join(cwd, "data"), () => {}],
])("state is saved through %s", async (_name, pathIn, arrange) => {
  const [hub, inputs] = [await startGitHub(), { paths: "" }];
  const afterCheckout = (cwd) => {
    mkdirSync(join(cwd, "data"));
    arrange(cwd);
    inputs.paths = pathIn(cwd);
  };
  const { statuses } = await hub.runJob(job(`${mark("a")} --state-dir data`, inputs), { afterCheckout });
  expect([statuses, hub.files()]).toEqual([[0, 0, 0], expect.arrayContaining(["data/c/seen.jsonl"])]);
});

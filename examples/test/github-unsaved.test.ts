// State that the Action could not push to its branch.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git, hook, job, mark, startGitHub } from "./github-runner.ts";

const protect = (hub) => hook(hub, "update", '[ "$1" != refs/heads/main ] || { echo protected branch; exit 1; }');
const unprotect = (hub) => hook(hub, "update", "true");

test("a protected branch loses no job of a matrix, and nothing more is posted until their state is saved", async () => {
  const hub = await startGitHub();
  await hub.runJob(job(mark("first")));
  protect(hub);
  for (const key of ["a", "b"]) {
    const { statuses, log } = await hub.runJob(job(mark(key)), { env: { GITHUB_RUN_ID: "77" } });
    expect(statuses).toEqual([0, 0, 1]);
    const [, branch] = /::error::The state was not saved.* (seen-unsaved\/[^,]+).*protected branch/.exec(log) ?? [];
    expect(hub.recorded("c", branch)).toEqual([key, "first"]);
  }
  expect(await hub.runJob(job("echo posted"))).toEqual({
    statuses: [1, 0],
    log: expect.stringMatching(/::error::.*still cannot be saved.*protected branch/),
  });

  unprotect(hub);
  hub.pushFromElsewhere();
  hub.pushFromElsewhere();
  const { statuses, log } = await hub.runJob(
    job("printf 'a\\nb\\nc\\n' | seen run c -- sh -c 'echo posted $SEEN_KEY'"),
  );
  expect([statuses, log.match(/^posted .*/gm)]).toEqual([[0, 0, 0], ["posted c"]]);
  expect([hub.recorded("c"), hub.unsaved()]).toEqual([["a", "b", "c", "first"], []]);
});

test("what conflicts is left with a warning, and what is for other paths or another branch is left alone", async () => {
  const hub = await startGitHub({ note: "first\n" });
  protect(hub);
  await hub.runJob(job("echo ours > note", { paths: "note" }));
  unprotect(hub);
  const [name] = hub.unsaved();
  const quiet = { statuses: [0, 0, 0], log: expect.not.stringContaining("seen-unsaved") };
  expect(await hub.runJob(job("mkdir .state"))).toEqual(quiet);
  git(hub.remote, "branch", "--move", name, name.replace("/main/", "/dev/"));
  expect(await hub.runJob(job("true", { paths: "note" }))).toEqual(quiet);
  git(hub.remote, "branch", "--move", hub.unsaved()[0], name);
  expect(hub.subjects()).toEqual(["Start"]);

  hub.pushFromElsewhere((clone) => writeFileSync(join(clone, "note"), "theirs\n"));
  const { statuses, log } = await hub.runJob(job("true", { paths: "note" }));
  expect([statuses, log]).toEqual([[0, 0, 0], expect.stringContaining(`::warning::The state on ${name} conflicts`)]);
  expect([git(hub.remote, "show", "main:note"), hub.unsaved()]).toEqual(["theirs\n", [name]]);
});

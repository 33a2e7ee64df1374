import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { lines, sandbox, scratch } from "../../test/support/sandbox.ts";
import { LAUNCHER, run } from "../../test/support/shell.ts";
import { example, feed, startSite } from "./site.ts";

const { steps } = parse(readFileSync(example("github-actions/feed-bot.yml"), "utf8")).jobs.post;
const GIT = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
    cwd,
    env: { ...process.env, ...GIT },
    encoding: "utf8",
    stdio: "pipe",
  });

/** A bare repository with these files. */
function repository(files) {
  const [work, bare] = [scratch(), scratch()];
  for (const [name, text] of Object.entries(files)) writeFileSync(join(work, name), text, { mode: 0o755 });
  git(work, "init");
  git(work, "add", ".");
  git(work, "commit", "-m", "Start");
  git(bare, "clone", "--bare", work, ".");
  return bare;
}

/** Runs the shell steps in a fresh clone as a runner would, and gives each one's status. */
async function runWorkflow(remote, variables) {
  const [cwd, temp] = [scratch(), scratch()];
  git(cwd, "clone", "--depth=1", `file://${remote}`, ".");
  const npm = { npm_config_cache: join(temp, "cache"), npm_config_update_notifier: "false" };
  const base = sandbox({
    ...GIT,
    ...npm,
    no_proxy: "127.0.0.1",
    RUNNER_TEMP: temp,
    GITHUB_PATH: join(temp, "path"),
  }).env;
  writeFileSync(base.GITHUB_PATH, "");
  const statuses = [];
  for (const step of steps.filter((one) => one.run)) {
    if (statuses.some(Boolean) && step.if !== "always()") continue;
    const own = Object.entries(step.env ?? {}).map(([name, text]) => [name, variables[text.split(/[. ]/)[2]]]);
    const PATH = [...lines(readFileSync(base.GITHUB_PATH, "utf8")), base.PATH].join(delimiter);
    const env = { ...base, ...Object.fromEntries(own), PATH };
    statuses.push((await run(["bash", "-eo", "pipefail", "-c", step.run], { cwd, env })).status);
  }
  return statuses;
}

test("the bot pushes what it posted, despite a failed post and a push meanwhile, and nothing when idle", async () => {
  // Building seen from its git URL takes minutes, so npm installs a package that starts the built command.
  const manifest = JSON.stringify({ name: "seen", version: "0.0.0", bin: { seen: "seen" } });
  const seen = repository({ "package.json": manifest, seen: LAUNCHER });
  const remote = repository({ "post-new.sh": readFileSync(example("cron/post-new.sh")) });
  const site = await startSite({ "/feed": feed("b", "a") });
  const variables = { SEEN_GIT_URL: `git+file://${seen}`, FEED_URL: site.url("/feed"), WEBHOOK_URL: site.url("/hook") };

  const other = scratch();
  git(other, "clone", remote, ".");
  git(other, "commit", "--allow-empty", "-m", "Meanwhile");
  site.statusFor = ({ title }) => {
    git(other, "push");
    return title === "b" ? 500 : 200;
  };
  expect(await runWorkflow(remote, variables)).toEqual([0, 3, 0]);
  site.statusFor = () => 200;
  expect(await runWorkflow(remote, variables)).toEqual([0, 0, 0]);
  expect(await runWorkflow(remote, variables)).toEqual([0, 0, 0]);

  expect(site.accepted().map(({ title }) => title)).toEqual(["a", "b"]);
  const recorded = "Record posted entries";
  expect(lines(git(remote, "log", "--format=%s"))).toEqual([recorded, recorded, "Meanwhile", "Start"]);
  expect(git(remote, "ls-tree", "-r", "--name-only", "HEAD")).not.toContain(".local");
});

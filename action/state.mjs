// The state's way from and to the branch. Saving uses neither the checkout's index nor its branch, so nothing else
// that the job has changed, staged or committed is pushed or gets in the way.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { warn } from "./runner.mjs";

const ATTEMPTS = 6;
const STATE_FILE = /(^|(?<!\.local)\/)(seen\.db|(seen|seen\.\w+|clusters)\.jsonl)$/;
const BOT = { name: "github-actions[bot]", email: "41898282+github-actions[bot]@users.noreply.github.com" };
const { GITHUB_RUN_ID, GITHUB_RUN_ATTEMPT, GITHUB_JOB, RUNNER_TEMP } = process.env;
const RESCUE_BRANCH = `seen-unsaved/${GITHUB_RUN_ID}-${GITHUB_RUN_ATTEMPT}-${GITHUB_JOB}`;

function gitIn(cwd, extraEnv) {
  const env = { ...process.env, GIT_TERMINAL_PROMPT: "0", ...extraEnv };
  const config = ["-c", `user.name=${BOT.name}`, "-c", `user.email=${BOT.email}`];
  return (...args) => {
    const ran = spawnSync("git", [...config, ...args], { cwd, env, encoding: "utf8", timeout: 60_000 });
    if (ran.status === 0) return ran.stdout.trim();
    throw new Error(`git ${args[0]}: ${ran.error?.message ?? (ran.stderr + ran.stdout).trim()}`);
  };
}

function orElse(action, otherwise) {
  try {
    return action();
  } catch (error) {
    return otherwise(error);
  }
}

const refuse = (advice) => (error) => {
  throw new Error(`${advice}\n${error.message}`);
};

function tipOf(git, branch) {
  git("fetch", "--quiet", "--no-tags", "origin", `+refs/heads/${branch}:refs/remotes/origin/${branch}`);
  return git("rev-parse", `refs/remotes/origin/${branch}`);
}

/** Brings the checkout up to date, and gives what `saveState` needs. */
export function prepareState(cwd, paths, message) {
  const git = gitIn(cwd);
  const branch = orElse(
    () => git("symbolic-ref", "--short", "HEAD"),
    refuse("The state needs a checked-out branch. Put actions/checkout before this step, with a branch as its ref."),
  );
  // With a slash, as a rule such as ".state/" does not match a folder that is not there yet.
  const ignored = orElse(
    () => git("check-ignore", "--", ...paths.map((path) => `${path}/`)),
    () => "",
  );
  if (ignored) throw new Error(`Git ignores ${ignored}, so the state would not be saved. Take it out of .gitignore.`);
  // A run that waited for another is given the commit from before that one's state.
  orElse(
    () => git("merge", "--quiet", "--ff-only", tipOf(git, branch)),
    refuse(`Cannot get the newest state of ${branch}.`),
  );
  orElse(
    () => git("push", "--dry-run", "origin", `HEAD:refs/heads/${RESCUE_BRANCH}`),
    refuse("The state could not be pushed. Give the job `permissions: contents: write`."),
  );
  return { cwd, paths, message, branch };
}

function add(git, path) {
  git("add", "--all", "--", path);
  // A rule such as "*.jsonl" or "*.db" is not meant for the state, and would lose it without a word.
  const ignored = git("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", path).split("\0");
  for (const file of ignored) if (STATE_FILE.test(file)) git("add", "--force", "--", file);
}

/** A commit of the paths as they are now, on top of the last pushed commit that the job had. Undefined if idle. */
function snapshot({ cwd, paths, message, branch }) {
  const git = gitIn(cwd, { GIT_INDEX_FILE: join(RUNNER_TEMP, `seen-index-${process.pid}`) });
  // Not where the job started, as it may have pulled or pushed by itself. A fetch or a push moves origin's ref.
  const base = git("merge-base", "HEAD", `refs/remotes/origin/${branch}`);
  git("read-tree", base);
  for (const path of paths) {
    if (existsSync(join(cwd, path))) add(git, path);
    else if (git("ls-files", "--", path)) throw new Error(`${path} is gone. Did the job clean, or switch branches?`);
  }
  const tree = git("write-tree");
  return tree === git("rev-parse", `${base}^{tree}`) ? undefined : git("commit-tree", "-p", base, "-m", message, tree);
}

function pushOnTip(git, commit, { branch, message }) {
  const tip = tipOf(git, branch);
  // JSONL state asks for a union merge, so two runs that raced keep the records of both.
  const tree = git("merge-tree", "--write-tree", tip, commit);
  if (tree === git("rev-parse", `${tip}^{tree}`)) return;
  git("push", "--quiet", "origin", `${git("commit-tree", "-p", tip, "-m", message, tree)}:refs/heads/${branch}`);
}

/** Keeps state that the branch will not take, and says where. */
function rescue(git, commit) {
  try {
    git("push", "--quiet", "origin", `${commit}:refs/heads/${RESCUE_BRANCH}`);
    return `It is on the branch ${RESCUE_BRANCH}: merge that with git before the next run.`;
  } catch {
    return "It could not be pushed to another branch either.";
  }
}

async function push(commit, state) {
  const git = gitIn(state.cwd);
  for (let attempt = 1; ; attempt++) {
    try {
      return pushOnTip(git, commit, state);
    } catch (error) {
      if (attempt === ATTEMPTS) throw new Error(`${rescue(git, commit)}\n${error.message}`);
      await sleep(attempt * 500 * Math.random());
    }
  }
}

export async function saveState(state) {
  if (!state.paths.some((path) => existsSync(join(state.cwd, path)))) {
    warn(`There is no ${state.paths.join(" or ")} in ${state.cwd}. If the state is elsewhere, name it in \`paths\`.`);
  }
  try {
    const commit = snapshot(state);
    if (commit) await push(commit, state);
    console.log(commit ? `The state is pushed to ${state.branch}.` : "The state has not changed.");
  } catch (error) {
    throw new Error(`The state was not saved, so what this run handled will be handled again. ${error.message}`);
  }
}

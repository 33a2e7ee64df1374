// The state's way to the branch. It uses neither the checkout's index nor its branch, so nothing else that the job has
// changed, staged or committed is pushed or gets in the way.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gitIn, namesIn, tipOf } from "./git.mjs";
import { isLiveLog } from "./sqlite-logs.mjs";

const ATTEMPTS = 6;
const STATE_FILE = /(^|(?<!\.local)\/)(seen\.db|(seen|seen\.\w+|clusters)\.jsonl)$/;
const SQLITE_SCRATCH = /(^|\/)seen\.db-[^/]+$/;

function add(git, root, path) {
  const list = (...flags) => namesIn(git("ls-files", "-z", ...flags, "--", path));
  git("add", "--all", "--sparse", "--", path);
  for (const file of list()) if (SQLITE_SCRATCH.test(file)) git("update-index", "--force-remove", "--", file);
  // A rule such as "*.jsonl" or "*.db" is not meant for the state, and would lose it without a word.
  for (const file of list("--others")) if (STATE_FILE.test(file)) git("update-index", "--add", "--", file);
  // A database is whole only together with a log that could not be applied.
  const logs = list().flatMap((file) => [`${file}-journal`, `${file}-wal`]);
  for (const log of logs) if (isLiveLog(join(root, log))) git("update-index", "--add", "--", log);
}

/** A commit of the paths as they are now, on top of the last pushed commit that the job had. */
export function snapshot({ root, paths, message, branch }) {
  const index = join(process.env.RUNNER_TEMP, `seen-index-${crypto.randomUUID()}`);
  const git = gitIn(root, { GIT_INDEX_FILE: index, GIT_LITERAL_PATHSPECS: "1" });
  // Not where the job started, as it may have pulled or pushed by itself. A fetch or a push moves origin's ref.
  const base = git("merge-base", "HEAD", `refs/remotes/origin/${branch}`);
  git("read-tree", base);
  for (const path of paths) {
    if (existsSync(join(root, path))) add(git, root, path);
    else if (git("ls-files", "--", path)) throw new Error(`${path} is gone. Did the job clean, or switch branches?`);
  }
  // Without the flag, a partial clone downloads every file that it has left out.
  return git("commit-tree", "-p", base, "-m", message, git("write-tree", "--missing-ok"));
}

export const changedBy = (git, commit) => namesIn(git("diff-tree", "-z", "-r", "--name-only", `${commit}^`, commit));

/** The change that `commit` makes, as a commit on `tip`. */
export function replay(git, commit, tip, message) {
  // Gives the two a common parent, which a shallow clone may not know of.
  const theirs = git("commit-tree", "-p", `${commit}^`, "-m", message, `${tip}^{tree}`);
  // JSONL state asks for a union merge, so two runs that raced keep the records of both.
  return git("commit-tree", "-p", tip, "-m", message, git("merge-tree", "--write-tree", theirs, commit));
}

export async function pushOnTip(commit, { root, branch, message }) {
  const git = gitIn(root);
  for (let attempt = 1; ; attempt++) {
    try {
      const merged = replay(git, commit, tipOf(git, branch), message);
      if (changedBy(git, merged).length > 0) git("push", "--quiet", "origin", `${merged}:refs/heads/${branch}`);
      return;
    } catch (error) {
      if (attempt === ATTEMPTS) throw error;
      await sleep(attempt * 500 * Math.random());
    }
  }
}

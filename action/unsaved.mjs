// State that the branch would not take waits on a branch of its own, for a later run to save.
import { changedBy, pushOnTip } from "./commits.mjs";
import { gitIn, isWithin, orElse } from "./git.mjs";
import { warn } from "./runner.mjs";

const { GITHUB_RUN_ID, GITHUB_RUN_ATTEMPT, GITHUB_JOB } = process.env;
const THIS_RUN = `${GITHUB_RUN_ID}-${GITHUB_RUN_ATTEMPT}-`;

const folderFor = (branch) => `seen-unsaved/${branch}/`;

/** With the commit, since the jobs of a matrix share all the rest. */
export const unsavedBranch = (branch, commit) => `${folderFor(branch)}${THIS_RUN}${GITHUB_JOB}-${commit.slice(0, 12)}`;

/** Says where the state is now. */
export function keepUnsaved(commit, { root, branch }) {
  const name = unsavedBranch(branch, commit);
  try {
    gitIn(root)("push", "--quiet", "origin", `${commit}:refs/heads/${name}`);
    return `It is on the branch ${name}, which the next run tries to merge.`;
  } catch {
    return "It could not be pushed to another branch either, so what this run handled will be handled again.";
  }
}

function leftByEarlierRuns(git, branch) {
  const folder = `refs/heads/${folderFor(branch)}`;
  const refs = git("ls-remote", "origin", `${folder}*`).match(/(?<=\t).+/g) ?? [];
  const names = refs.filter((ref) => ref.startsWith(folder)).map((ref) => ref.slice(folder.length));
  return names
    .filter((name) => !name.includes("/") && !name.startsWith(THIS_RUN))
    .map((name) => folderFor(branch) + name);
}

/** Undefined if another job has merged and deleted it since it was listed. */
function fetchCommit(git, name, branch) {
  const depth = git("rev-parse", "--is-shallow-repository") === "true" ? ["--depth=2"] : [];
  try {
    git("fetch", "--quiet", "--no-tags", ...depth, "origin", `refs/heads/${name}`);
    return git("rev-parse", "FETCH_HEAD");
  } catch (error) {
    if (leftByEarlierRuns(git, branch).includes(name)) throw error;
    return undefined;
  }
}

/** Throws if the branch still refuses, which only a real push can show. Gives whether there was any to save. */
export async function saveUnsaved(state) {
  const { root, paths, branch } = state;
  const git = gitIn(root);
  const isOurs = (file) => paths.some((path) => path === "." || isWithin(path, file));
  const names = leftByEarlierRuns(git, branch);
  for (const name of names) {
    const commit = fetchCommit(git, name, branch);
    if (!commit || !changedBy(git, commit).every(isOurs)) continue;
    try {
      await pushOnTip(commit, state);
    } catch (error) {
      if (error.command !== "merge-tree") {
        const advice = `Let the job push to ${branch}, or check out a branch that is not protected.`;
        throw new Error(`The state on ${name} still cannot be saved. ${advice}\n${error.message}`);
      }
      warn(`The state on ${name} conflicts with ${branch}, so its items count as new. Merge it, and delete it.`);
      continue;
    }
    console.log(`The state on ${name} is merged into ${branch}.`);
    orElse(
      () => git("push", "--quiet", "origin", `:refs/heads/${name}`),
      () => warn(`The branch ${name} is merged, but could not be deleted.`),
    );
  }
  return names.length > 0;
}

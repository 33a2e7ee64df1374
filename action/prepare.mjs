// Before the job: gets the newest state, and fails if this run's could not be saved.
import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { replay, snapshot } from "./commits.mjs";
import { gitIn, orElse, tipOf } from "./git.mjs";
import { checkCommittable, fromRoot, stateFolderOf, widenSparseCheckout } from "./paths.mjs";
import { saveUnsaved, unsavedBranch } from "./unsaved.mjs";

/** `merge-tree --write-tree`, and `safe.directory` as an option, came with 2.38. */
const NEEDS_GIT = "This action needs git 2.38 or later. In a container, install it before actions/checkout.";

const refuse = (advice) => (error) => {
  throw new Error(`${advice}\n${error.message}`);
};

function checkGit() {
  const version = orElse(() => gitIn(process.cwd())("version"), refuse(NEEDS_GIT));
  const [major, minor] = version.match(/\d+/g).map(Number);
  if (major < 2 || (major === 2 && minor < 38)) throw new Error(`${NEEDS_GIT}\nThis is ${version}.`);
}

/** Not by asking git, which first wants to be told to trust that very folder. */
function rootOf(cwd) {
  if (!existsSync(cwd)) throw new Error(`The working-directory ${cwd} is not there. Is it checked out?`);
  for (let folder = realpathSync(cwd); folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
  }
  throw new Error(`${cwd} is in no git repository. Put actions/checkout before this step, and git before that.`);
}

function branchOf(git) {
  const ref = git("rev-parse", "--symbolic-full-name", "HEAD");
  if (ref.startsWith("refs/heads/")) return ref.slice("refs/heads/".length);
  throw new Error("The state needs a checked-out branch. Give actions/checkout a branch as its ref.");
}

function catchUp(git, branch) {
  orElse(
    () => git("merge", "--quiet", "--ff-only", tipOf(git, branch)),
    refuse(`Cannot get the newest state of ${branch}.`),
  );
}

/** Every step of saving, but for the push's effect. */
function rehearse(git, state) {
  const commit = orElse(
    () => replay(git, snapshot(state), "HEAD", state.message),
    refuse("The state could not be committed."),
  );
  orElse(
    () => git("push", "--dry-run", "origin", `${commit}:refs/heads/${unsavedBranch(state.branch, commit)}`),
    refuse("The state could not be pushed. Give the job `permissions: contents: write`."),
  );
}

/** Gives what `saveState` needs. */
export async function prepareState(cwd, given, message) {
  checkGit();
  const root = rootOf(cwd);
  const git = gitIn(root);
  const branch = branchOf(git);
  // A run that waited for another is given the commit from before that one's state.
  catchUp(git, branch);
  const named = given.map((path) => resolve(cwd, path));
  if (named.includes(join(cwd, ".state"))) named.push(stateFolderOf(realpathSync(cwd)));
  const locate = () => [...new Set(named.map((path) => fromRoot(root, path)))];
  widenSparseCheckout(root, locate());
  // Again, as that may have brought in a link.
  const state = { root, paths: locate(), message, branch };
  for (const path of state.paths) checkCommittable(root, path);
  rehearse(git, state);
  if (await saveUnsaved(state)) catchUp(git, branch);
  return state;
}

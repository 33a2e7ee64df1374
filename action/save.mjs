import { existsSync } from "node:fs";
import { join } from "node:path";
import { changedBy, pushOnTip, snapshot } from "./commits.mjs";
import { gitIn } from "./git.mjs";
import { warn } from "./runner.mjs";
import { applyLogs } from "./sqlite-logs.mjs";
import { keepUnsaved } from "./unsaved.mjs";

/** `command` is the path of `seen`. */
export async function saveState(state, command) {
  const { root, paths, branch } = state;
  if (!paths.some((path) => existsSync(join(root, path)))) {
    warn(`There is no ${paths.join(" or ")} in ${root}. If the state is elsewhere, name it in \`paths\`.`);
  }
  let commit;
  try {
    applyLogs(state, command);
    commit = snapshot(state);
    const hasChanged = changedBy(gitIn(root), commit).length > 0;
    if (hasChanged) await pushOnTip(commit, state);
    console.log(hasChanged ? `The state is pushed to ${branch}.` : "The state has not changed.");
  } catch (error) {
    const outcome = commit ? keepUnsaved(commit, state) : "What this run handled will be handled again.";
    throw new Error(`The state was not saved. ${outcome}\n${error.message}`);
  }
}

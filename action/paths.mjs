// The paths to commit. From `fromRoot` on they are relative to the checkout's top folder.
import { existsSync, lstatSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { gitIn, isWithin, orElse } from "./git.mjs";

/** Git would commit a link to a folder, and nothing that is written through it. */
function behindLinks(path) {
  const target = statSync(path, { throwIfNoEntry: false });
  if (target?.isDirectory()) return realpathSync(path);
  if (!target && lstatSync(path, { throwIfNoEntry: false })) throw new Error(`${path} is a link that leads nowhere.`);
  return join(behindLinks(dirname(path)), basename(path));
}

export function fromRoot(root, path) {
  const real = behindLinks(path);
  if (!isWithin(root, real)) throw new Error(`${real} is outside the checkout ${root}, so it cannot be committed.`);
  return relative(root, real) || ".";
}

/** A job in a folder without a config or state of its own keeps its state where seen finds one, further up. */
export function stateFolderOf(folder) {
  const isProject = ["seen.config.json", ".state", ".git"].some((name) => existsSync(join(folder, name)));
  return isProject ? join(folder, ".state") : stateFolderOf(dirname(folder));
}

const withParents = (path) => (path === "." ? [] : [path, ...withParents(dirname(path))]);

/** State that a sparse checkout has left out would look like no state. */
export function widenSparseCheckout(root, paths) {
  const git = gitIn(root);
  const isOn = (name) => git("config", "--type=bool", "--default=false", name) === "true";
  if (!isOn("core.sparseCheckout")) return;
  if (paths.includes(".")) git("sparse-checkout", "disable");
  else if (isOn("core.sparseCheckoutCone")) git("sparse-checkout", "add", "--skip-checks", "--", ...paths);
  else {
    const patterns = paths.map((path) => `/${path.replace(/[\\*?[ ]/g, "\\$&")}`);
    // A pattern for files, such as "!*.jsonl", outranks one for their folder.
    git("sparse-checkout", "add", "--", ...patterns.flatMap((pattern) => [pattern, `${pattern}/**`]));
  }
}

/** Throws if git would pass over what the job writes there. */
export function checkCommittable(root, path) {
  const git = gitIn(root);
  if (/[*?]/.test(path) && !existsSync(join(root, path))) {
    throw new Error(`${path} is a pattern. \`paths\` takes the names of files and folders.`);
  }
  const isSubmodule = (folder) => git("ls-tree", "--format=%(objecttype)", "HEAD", "--", folder) === "commit";
  const isRepository = (folder) => existsSync(join(root, folder, ".git")) || isSubmodule(folder);
  const inner = withParents(path).find(isRepository);
  if (inner) throw new Error(`${inner} is a repository of its own. Check it out, and make it the working-directory.`);
  // With a slash, as a rule such as ".state/" does not match a folder that is not there yet.
  const ignored = orElse(
    () => git("check-ignore", "--", `${path}/`),
    () => "",
  );
  if (ignored) throw new Error(`Git ignores ${ignored}, so the state would not be saved. Take it out of .gitignore.`);
}

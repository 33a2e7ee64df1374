import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { buildCli } from "../scripts/build-cli.mjs";
import { restore, save } from "./cache.mjs";
import { addPath, exportVariable } from "./runner.mjs";

const ROOT = join(import.meta.dirname, "..");
const NOT_SOURCE = /^(\.|node_modules$|dist$)/;

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** Of the source itself, since a ref such as `main` moves. */
function hashSource(hash, path = ".") {
  for (const entry of readdirSync(join(ROOT, path), { withFileTypes: true })) {
    const child = join(path, entry.name);
    if (NOT_SOURCE.test(entry.name)) continue;
    if (entry.isDirectory()) hashSource(hash, child);
    else if (entry.isFile()) hash.update(`${child}\0`).update(readFileSync(join(ROOT, child)));
  }
  return hash;
}

/** Puts `seen` on the PATH, to run on the runner's own Node. Gives its path, and what `cacheAddOns` needs. */
export async function installCommand() {
  const source = hashSource(createHash("sha256")).digest("hex");
  const key = `seen-${process.platform}-${process.arch}-${process.version}-${source}`;
  const home = mkdtempSync(join(process.env.RUNNER_TEMP, "seen-"));
  const [dist, bin, folder] = ["dist", "bin", "add-ons"].map((name) => join(home, name));

  if (await restore(`${key}-command`, dist)) console.log("seen is restored from the cache.");
  else {
    console.log("Building seen.");
    buildCli();
    cpSync(join(ROOT, "apps/cli/dist"), dist, { recursive: true });
    await save(`${key}-command`, dist);
  }
  mkdirSync(bin);
  const launcher = `#!/bin/sh\nexec ${quoted(process.execPath)} ${quoted(join(dist, "seen.cjs"))} "$@"\n`;
  const command = join(bin, "seen");
  writeFileSync(command, launcher, { mode: 0o755 });
  addPath(bin);

  // An entry cannot be changed, so each job has its own for the add-ons that it uses.
  const job = createHash("sha256").update(`${process.env.GITHUB_WORKFLOW}/${process.env.GITHUB_JOB}`).digest("hex");
  const addOns = { key: `${key}-${job}`, folder };
  exportVariable("SEEN_CACHE_DIR", folder);
  return { command, addOns: { ...addOns, wasCached: await restore(addOns.key, folder) } };
}

/** Keeps the SQLite driver or the same-story model, if the job has set one up. */
export async function cacheAddOns({ key, folder, wasCached }) {
  const isWhole = (name) => !/\.(lock|partial-\w+)$/.test(name);
  if (!wasCached && existsSync(folder) && readdirSync(folder).some(isWhole)) await save(key, folder);
}

/** The package is pure Python and starts the `seen` on the PATH, so this serves any interpreter or environment. */
export function offerPython() {
  const folders = [join(ROOT, "packages/python/src"), process.env.PYTHONPATH];
  exportVariable("PYTHONPATH", folders.filter(Boolean).join(delimiter));
}

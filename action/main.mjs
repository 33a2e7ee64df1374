import { resolve } from "node:path";
import { installCommand, offerPython } from "./install.mjs";
import { prepareState } from "./prepare.mjs";
import { exportVariable, fail, input, leaveForPost } from "./runner.mjs";
import { JOB_VARIABLE } from "./stop-jobs.mjs";

async function main() {
  if (process.platform === "win32") throw new Error("This action needs a Linux or macOS runner.");
  const python = input("python").toLowerCase();
  if (python !== "true" && python !== "false") throw new Error(`python must be true or false; got "${python}".`);
  const paths = input("paths")
    .split(/\s*\n\s*/)
    .filter(Boolean);

  // Whatever would keep the state from being saved should fail now, before anything is posted.
  const state = paths.length > 0 && (await prepareState(resolve(input("working-directory")), paths, input("message")));
  const { command, addOns } = await installCommand();
  if (python === "true") offerPython();
  const id = crypto.randomUUID();
  exportVariable(JOB_VARIABLE, id);
  leaveForPost({ id, state, command, addOns });
}

await main().catch(fail);

import { cacheAddOns } from "./install.mjs";
import { fail, leftByMain } from "./runner.mjs";
import { saveState } from "./save.mjs";
import { stopJobs } from "./stop-jobs.mjs";

const job = leftByMain();
if (job) {
  await stopJobs(job.id).catch(fail);
  if (job.state) await saveState(job.state, job.command).catch(fail);
  await cacheAddOns(job.addOns);
}

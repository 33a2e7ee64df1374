import { claimChecks } from "./checks/claims.ts";
import { inspectionChecks } from "./checks/inspection.ts";
import { learningChecks } from "./checks/learning.ts";
import { pendingRowChecks } from "./checks/pending-rows.ts";
import { processChecks } from "./checks/processes.ts";
import { queueChecks } from "./checks/queue.ts";
import { retentionChecks } from "./checks/retention.ts";
import { settingChecks } from "./checks/settings.ts";
import { shortcutChecks } from "./checks/shortcuts.ts";
import { sourceChecks } from "./checks/sources.ts";
import { stateChecks } from "./checks/state.ts";
import { stepChecks } from "./checks/steps.ts";
import { storeChecks } from "./checks/store.ts";
import { tableChecks } from "./checks/tables.ts";
import { transferChecks } from "./checks/transfer.ts";
import { verdictChecks } from "./checks/verdicts.ts";
import { modelChecks } from "./model/compare.ts";
import { outageChecks } from "./outages/compare.ts";
import { type Checks, Rig, type Subject } from "./rig.ts";

export type { BackendFactory, Place } from "./factory.ts";

export interface ConformanceOptions extends Subject {
  /** From node:test, vitest or any runner that awaits a test. */
  readonly describe: (name: string, body: () => void) => unknown;
  readonly it: (name: string, test: () => Promise<void>) => unknown;
  /** False leaves out the checks that start processes, for state that lives in one. */
  readonly processes?: boolean | undefined;
}

/** Registers every check that a backend must pass. */
export function conformance({ describe, it, processes = true, ...subject }: ConformanceOptions): void {
  const groups: Record<string, Checks> = {
    store: storeChecks,
    tables: tableChecks,
    "pending rows": pendingRowChecks,
    shortcuts: shortcutChecks,
    state: stateChecks,
    verdicts: verdictChecks,
    learning: learningChecks,
    settings: settingChecks,
    sources: sourceChecks,
    retention: retentionChecks,
    claims: claimChecks,
    queue: queueChecks,
    steps: stepChecks,
    inspection: inspectionChecks,
    transfer: transferChecks,
    model: modelChecks,
    outages: outageChecks,
    ...(processes ? { processes: processChecks } : {}),
  };
  for (const [group, checks] of Object.entries(groups)) {
    describe(group, () => {
      for (const [name, check] of Object.entries(checks)) it(name, () => Rig.run(subject, check));
    });
  }
}

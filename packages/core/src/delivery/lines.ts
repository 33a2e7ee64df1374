import type { Version } from "../identity/fingerprint.ts";
import type { Owed } from "../outbox/queue.ts";
import { predecessorsIn } from "../verdicts/owed.ts";

/** Which of a run's versions come before and after which. Most items have only one, and are not in here. */
export class Lines {
  readonly earlier = new WeakMap<Owed, Owed>();
  readonly later = new WeakMap<Owed, Owed>();

  /** `passed` lie in the same lines and are not this run's to deliver, such as those that were given up. */
  link(owed: readonly Owed[], passed: readonly Version[]): void {
    if (!owed.some(({ version }) => version.follows)) return;
    const byVersion = new Map(owed.map((one) => [one.version, one]));
    const predecessors = predecessorsIn([...byVersion.keys(), ...passed], (version) => version);
    for (const one of owed) {
      let before = predecessors.get(one.version);
      while (before && !byVersion.has(before)) before = predecessors.get(before);
      const earlier = before && byVersion.get(before);
      if (!earlier) continue;
      this.earlier.set(one, earlier);
      this.later.set(earlier, one);
    }
  }
}

/** Whether a digest shows the later version in place of the earlier. */
export const isEdit = ({ version: earlier }: Owed, { version: later }: Owed): boolean =>
  !earlier.forgotten && !later.forgotten && earlier.title === later.title && earlier.date === later.date;

import type { Version } from "../identity/fingerprint.ts";
import type { Owed } from "../outbox/queue.ts";
import { predecessorsIn } from "../verdicts/owed.ts";

/** Which of a run's versions come before and after which. Most items have only one, and are not in here. */
export class Lines {
  readonly earlier = new WeakMap<Owed, Owed>();
  /** Usually one. Two items can both follow a version that could have been of either. */
  readonly later = new WeakMap<Owed, Owed[]>();

  /** `others` may lie between them and are not this run's to deliver, such as those that were given up. */
  link(owed: readonly Owed[], others: () => readonly Version[]): void {
    if (!owed.some(({ version }) => version.follows)) return;
    const byVersion = new Map(owed.map((one) => [one.version, one]));
    for (const [version, before] of predecessorsIn([...byVersion.keys()], others)) {
      const [one, earlier] = [byVersion.get(version) as Owed, byVersion.get(before) as Owed];
      if (this.earlier.get(one) === earlier) continue;
      this.earlier.set(one, earlier);
      this.later.set(earlier, [...(this.later.get(earlier) ?? []), one]);
    }
  }
}

/** Whether a digest shows the later version in place of the earlier. */
export const isEdit = ({ version: earlier }: Owed, { version: later }: Owed): boolean =>
  !earlier.forgotten && !later.forgotten && earlier.title === later.title && earlier.date === later.date;

import { figure, type Table } from "./report.ts";

export interface Result {
  readonly work: string;
  readonly against: string;
  readonly unit: string;
  readonly ours: number;
  readonly theirs: number;
  /** At least this many times better; below 1, at most its inverse times worse. */
  readonly target?: number;
}

export function resultTable(results: readonly Result[]): Table {
  const rows = results.map(({ work, against, unit, ours, theirs, target }) => {
    const ratio = theirs / ours;
    const goal = !target
      ? ""
      : target < 1
        ? `within ${(1 / target).toFixed(1)}x`
        : target === 1
          ? "no slower"
          : `${target}x`;
    const outcome = ratio >= 1 ? `${figure(ratio)}x better` : `${(1 / ratio).toFixed(2)}x as long`;
    return [
      work,
      against,
      `${figure(ours)} ${unit}`,
      `${figure(theirs)} ${unit}`,
      outcome,
      goal,
      !target ? "" : ratio >= target ? "met" : "**missed**",
    ];
  });
  return [["Work", "Against", "seen", "Other", "Result", "Target", ""], ...rows];
}

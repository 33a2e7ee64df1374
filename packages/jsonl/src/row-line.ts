import type { Row } from "@seen/core/backend";

/**
 * A line of a table's file, but for the row's text. It names the versions that it replaces, so after a merge it
 * takes away only what its writer had seen. A line without a version only deletes.
 */
export interface RowLine {
  readonly name: string;
  readonly replaces?: readonly string[] | undefined;
  readonly version?: string;
  readonly rank?: string;
}

const TEXT = ',"row":';
const TIME_LENGTH = 9;
const WORD = /^[!-~]{0,200}$/;
const VERSION = /^[0-9a-z]{15}$/;

/** The time, raised to sort after the newest version that it replaces, and a random part. */
function versionAfter(newest = "0"): string {
  const time = Math.max(Date.now(), Number.parseInt(newest.slice(0, TIME_LENGTH), 36) + 1);
  const random = Math.floor(Math.random() * 36 ** 6);
  return time.toString(36).padStart(TIME_LENGTH, "0") + random.toString(36).padStart(6, "0");
}

/** `replaced` has the newest version first. */
export function formatRowLine(name: string, replaced: readonly string[], row?: Omit<Row, "name">): string {
  const replaces = replaced.length > 0 ? replaced : undefined;
  if (!row) return JSON.stringify({ name, replaces });
  const head: RowLine = { name, rank: row.rank, version: versionAfter(replaced[0]), replaces };
  return `${JSON.stringify(head).slice(0, -1)}${TEXT}${row.text}}`;
}

export function textOf(line: string): string {
  return line.slice(line.indexOf(TEXT) + TEXT.length, -1);
}

/** Undefined if it is malformed. */
export function parseRowLine(line: string): RowLine | undefined {
  const fits = (pattern: RegExp, value: unknown): boolean => typeof value === "string" && pattern.test(value);
  try {
    const at = line.indexOf(TEXT);
    const head: RowLine = JSON.parse(at < 0 ? line : `${line.slice(0, at)}}`);
    const { name, rank, version, replaces } = head;
    if (!fits(WORD, name) || !(replaces ?? []).every((each) => fits(VERSION, each))) return undefined;
    if (at < 0) return replaces && version === undefined ? head : undefined;
    JSON.parse(textOf(line));
    return line.endsWith("}") && fits(WORD, rank) && fits(VERSION, version) ? head : undefined;
  } catch {
    return undefined;
  }
}

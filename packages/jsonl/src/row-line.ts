import { isRowName, type RowValue, slotsOf } from "@seen/core/backend";

/**
 * How a line of a table's file starts. It names the versions that it replaces, so after a merge it takes away only
 * what its writer had seen.
 */
interface Label {
  readonly name: string;
  readonly rank?: string;
  readonly version?: string;
  readonly replaces?: readonly string[] | undefined;
}

export interface RowLine extends Label {
  /** A line without one only deletes. */
  readonly row?: { readonly rank: string; readonly text: string; readonly body: string };
  /** Only its label can be read. */
  readonly isDamaged?: boolean;
}

const TEXT = ',"row":';
const BODY = ',"body":';
/** The row, the spaces that have erased it, or the end of a line that deletes. */
const AFTER_LABEL = /,"row":| {7}|$/;
const PLAIN_NAME = /^\{"name":"([\w.-]+)"/;
const NEWLINE = 10;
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
export function formatRowLine(name: string, replaced: readonly string[], row?: RowValue): string {
  const replaces = replaced.length > 0 ? replaced : undefined;
  if (!row) return JSON.stringify({ name, replaces });
  const label: Label = { name, rank: row.rank, version: versionAfter(replaced[0]), replaces };
  return `${JSON.stringify(label).slice(0, -1)}${TEXT}${row.text}${row.body ? BODY + row.body : ""}}`;
}

/** False only if the line is plainly about a row under other slots. */
export function mayBeUnder(slots: ReadonlySet<string>, line: string): boolean {
  const name = PLAIN_NAME.exec(line)?.[1];
  return name === undefined || slotsOf(name).some((slot) => slots.has(slot));
}

/** From a line that may be cut off after the text. */
export function textOf(line: string, textLength: number): string {
  const start = line.indexOf(TEXT) + TEXT.length;
  return line.slice(start, start + textLength);
}

export function bodyOf(line: string, textLength: number): string {
  return line.slice(line.indexOf(TEXT) + TEXT.length + textLength + BODY.length, -1);
}

/** Puts spaces in place of the text and the body, if the line has this version. Gives whether it did. */
export function eraseRow(line: Buffer, version: string): boolean {
  const start = line.indexOf(TEXT);
  if (start < 0 || !line.subarray(0, start).includes(`"version":"${version}"`)) return false;
  // The last line of a file may lack its newline.
  const end = line.at(-1) === NEWLINE ? line.length - 1 : line.length;
  line.fill(" ", start, end).write("}", end - 1);
  return true;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

const fits = (pattern: RegExp, value: unknown): boolean => typeof value === "string" && pattern.test(value);

function parseLabel(json: string): Label | undefined {
  try {
    const { name, rank, version, replaces } = JSON.parse(json);
    const isSet = fits(WORD, rank) && fits(VERSION, version);
    const isDeletion = replaces && version === undefined;
    const isSound = fits(WORD, name) && (replaces ?? []).every((each: unknown) => fits(VERSION, each));
    return isSound && (isSet || isDeletion) ? { name, rank, version, replaces } : undefined;
  } catch {
    return undefined;
  }
}

/** A text may have a field named "body" too, but what comes before that one is no JSON. */
function splitRow(name: string, content: string): { text: string; body: string } | undefined {
  for (let at = isRowName(name) ? content.indexOf(BODY) : -1; at >= 0; at = content.indexOf(BODY, at + 1)) {
    const [text, body] = [content.slice(0, at), content.slice(at + BODY.length)];
    if (isJson(text)) return isJson(body) ? { text, body } : undefined;
  }
  return isJson(content) ? { text: content, body: "" } : undefined;
}

/** Undefined if not even its label can be read. */
export function parseRowLine(line: string): RowLine | undefined {
  const labelEnd = line.search(AFTER_LABEL);
  const rest = line.slice(labelEnd);
  if (rest === "") return parseLabel(line);
  const label = parseLabel(`${line.slice(0, labelEnd)}}`);
  if (label?.rank === undefined || label.version === undefined) return undefined;
  if (rest.trim() === "}") return label;
  const parts = rest.startsWith(TEXT) && rest.endsWith("}") && splitRow(label.name, rest.slice(TEXT.length, -1));
  return parts ? { ...label, row: { rank: label.rank, ...parts } } : { ...label, isDamaged: true };
}

import { messageOf } from "@seen/core/app";
import type { InvalidEntry } from "../input.ts";
import { cutOff, excerpt, invalidInput, MAX_DEPTH } from "../refusals.ts";
import type { LineBatch } from "../text/split.ts";
import { mayLoseDigits, parseExact } from "./exact.ts";
import { outline } from "./scan.ts";

export interface Parsed {
  readonly value: unknown;
  /** The value may hold exact numbers, which `JSON.stringify` cannot write. */
  readonly exact: boolean;
}

export interface ParsedLine extends Parsed {
  readonly position: number;
  readonly line: string;
}

/** A document's value, or several where they follow each other, as from `jq '.[]'` or a paginated API. */
export function parseDocuments(whole: string): Parsed[] {
  const text = whole.trim();
  const { ends, unfinished } = outline(text);
  if (unfinished && /^[[{]/.test(text)) throw cutOff("the JSON ends before its brackets or quotes are closed");
  if (ends.at(-1) !== text.length) ends.push(text.length);
  const documents: Parsed[] = [];
  for (const [index, end] of ends.entries()) {
    // Trimming also takes the byte order mark of a file that was joined on.
    const part = text.slice(ends[index - 1] ?? 0, end).trimStart();
    let value: unknown;
    try {
      value = JSON.parse(part);
    } catch (error) {
      throw invalidInput(
        `this is not valid JSON (${excerpt(messageOf(error), 120)}). Check the source, or pass \`format: "lines"\` if each line is an item.`,
        error,
      );
    }
    const exact = mayLoseDigits(part);
    documents.push({ value: exact ? parseExact(part) : value, exact });
  }
  return documents;
}

/** Bad lines go to `invalid`. A broken last line without a line break is where the input was cut. */
export function parseLines(batch: LineBatch, invalid: InvalidEntry[]): ParsedLine[] {
  const parsed: ParsedLine[] = [];
  for (let index = 0; index < batch.lines.length; index++) {
    const line = batch.lines[index] as string;
    const text = line.trim();
    if (text === "") continue;
    const position = batch.first + index;
    try {
      if (text.length > 2 * MAX_DEPTH) outline(text);
      const value: unknown = JSON.parse(text);
      const exact = mayLoseDigits(text);
      parsed.push({ value: exact ? parseExact(text) : value, exact, position, line });
    } catch (error) {
      const syntax = error instanceof SyntaxError;
      if (syntax && batch.unterminated && index === batch.lines.length - 1 && /^[[{"]/.test(text)) {
        throw cutOff(`line ${position}, the last, is not complete JSON`);
      }
      invalid.push({ position, reason: syntax ? `not valid JSON: ${excerpt(text, 40)}` : messageOf(error) });
    }
  }
  return parsed;
}

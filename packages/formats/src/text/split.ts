import {
  documentTooLarge,
  MAX_DOCUMENT_BYTES,
  MAX_LINE_BYTES,
  MAX_STAMPED_LINE_BYTES,
  overLimit,
} from "../refusals.ts";

export interface LineBatch {
  readonly lines: string[];
  /** The line number of `lines[0]`. */
  readonly first: number;
  /** The input ended in this batch's last line, without a line break. */
  readonly unterminated: boolean;
}

export const LINE_BREAK = /\r\n?|\n/;
const BATCH_LINES = 10_000;
const BATCH_CHARACTERS = 2 * 1024 * 1024;

/** The text waits as bytes, outside the heap, which may be smaller than the limit. */
export async function wholeText(pieces: AsyncIterable<string>): Promise<string> {
  const held: Buffer[] = [];
  let size = 0;
  for await (const piece of pieces) {
    const bytes = Buffer.from(piece);
    size += bytes.length;
    if (size > MAX_DOCUMENT_BYTES) throw documentTooLarge();
    held.push(bytes);
  }
  return held.map((bytes) => bytes.toString()).join("");
}

/** Lines in bounded batches, whose edges depend only on the text and its pauses. `stamped` ones may be longer. */
export async function* lineBatches(pieces: AsyncIterable<string>, stamped = false): AsyncGenerator<LineBatch> {
  const longest = stamped ? MAX_STAMPED_LINE_BYTES : MAX_LINE_BYTES;
  let lines: string[] = [];
  let first = 1;
  let characters = 0;
  let open = "";
  let afterReturn = false;
  const take = (): LineBatch => {
    const batch = { lines, first, unterminated: false };
    [lines, first, characters] = [[], first + lines.length, 0];
    return batch;
  };
  for await (const piece of pieces) {
    if (piece === "") {
      if (lines.length > 0) yield take();
      continue;
    }
    const text: string = afterReturn && piece[0] === "\n" ? piece.slice(1) : piece;
    afterReturn = text.endsWith("\r");
    const parts = text.includes("\r") ? text.split(LINE_BREAK) : text.split("\n");
    parts[0] = open + parts[0];
    open = parts.pop() ?? "";
    for (const line of parts) {
      checkLength(line, first + lines.length, longest);
      lines.push(line);
      characters += line.length;
      if (lines.length >= BATCH_LINES || characters >= BATCH_CHARACTERS) yield take();
    }
    // Counting an unfinished line's bytes after every piece would take quadratic time.
    if (open.length > longest) throw tooLong(first + lines.length);
  }
  checkLength(open, first + lines.length, longest);
  if (open !== "") lines.push(open);
  if (lines.length > 0) yield { lines, first, unterminated: open !== "" };
}

function checkLength(line: string, number: number, longest: number): void {
  if (line.length * 3 <= MAX_LINE_BYTES) return;
  const size = Buffer.byteLength(line);
  if (size > MAX_LINE_BYTES && (size > longest || !line.includes('"_seen":'))) throw tooLong(number);
}

function tooLong(number: number): Error {
  return overLimit(
    `line ${number} is longer than 16 MiB. Shorten it, or pass \`format: "json"\` if it is one document.`,
  );
}

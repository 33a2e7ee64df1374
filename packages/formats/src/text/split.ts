import { MAX_DOCUMENT_BYTES, MAX_LINE_BYTES, overLimit } from "../refusals.ts";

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

export async function wholeText(pieces: AsyncIterable<string>): Promise<string> {
  const held: string[] = [];
  let size = 0;
  for await (const piece of pieces) {
    size += Buffer.byteLength(piece);
    if (size > MAX_DOCUMENT_BYTES) {
      throw overLimit("the document is larger than 256 MiB. Split it, or convert it to JSON Lines, which streams.");
    }
    held.push(piece);
  }
  return held.join("");
}

/** Lines in bounded batches, whose edges do not depend on how the bytes arrived. */
export async function* lineBatches(pieces: AsyncIterable<string>): AsyncGenerator<LineBatch> {
  let lines: string[] = [];
  let first = 1;
  let characters = 0;
  let open = "";
  let afterReturn = false;
  for await (const piece of pieces) {
    if (piece === "") continue;
    const text: string = afterReturn && piece[0] === "\n" ? piece.slice(1) : piece;
    afterReturn = text.endsWith("\r");
    const parts = text.includes("\r") ? text.split(LINE_BREAK) : text.split("\n");
    parts[0] = open + parts[0];
    open = parts.pop() ?? "";
    for (const line of parts) {
      checkLength(line, first + lines.length);
      lines.push(line);
      characters += line.length;
      if (lines.length < BATCH_LINES && characters < BATCH_CHARACTERS) continue;
      yield { lines, first, unterminated: false };
      first += lines.length;
      lines = [];
      characters = 0;
    }
    // Counting an unfinished line's bytes after every piece would take quadratic time.
    if (open.length > MAX_LINE_BYTES) checkLength(open, first + lines.length);
  }
  checkLength(open, first + lines.length);
  if (open !== "") lines.push(open);
  if (lines.length > 0) yield { lines, first, unterminated: open !== "" };
}

function checkLength(line: string, number: number): void {
  if (line.length * 3 <= MAX_LINE_BYTES || Buffer.byteLength(line) <= MAX_LINE_BYTES) return;
  throw overLimit(`line ${number} is longer than 16 MiB. Shorten it, or pass --format json if it is one document.`);
}

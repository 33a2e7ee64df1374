import { refuseForeignFormat } from "./foreign-formats.ts";
import type { Bytes, Format, ReadOptions } from "./input.ts";
import { mayBePrintedLines } from "./printed-lines.ts";
import { documentTooLarge, htmlPage, invalidInput, MAX_DOCUMENT_BYTES, MAX_LINE_BYTES, overLimit } from "./refusals.ts";
import { isUrl } from "./roles.ts";
import { decode } from "./text/decode.ts";
import { Lookahead } from "./text/lookahead.ts";

export interface OpenInput {
  readonly format: Format;
  /** The first two lines that hold anything. */
  readonly head: string;
  readonly text: AsyncIterable<string>;
}

const EXTENSIONS = new Map<string, Format>([
  ["csv", "csv"],
  ["tsv", "tsv"],
  ["tab", "tsv"],
  ["json", "json"],
  ["jsonl", "jsonl"],
  ["ndjson", "jsonl"],
  ["xml", "feed"],
  ["rss", "feed"],
  ["atom", "feed"],
  ["rdf", "feed"],
]);

const HTML = /^<(?:!doctype\s+html|html|head|body)[\s>]/i;
// Message ids and bracketed URLs are keys, not markup.
const MARKUP = /^<(?![^\s<>]*(?:@|:\/\/)[^\s<>]*>)[!?a-z]/i;
const MARKUP_AFTER_NOISE = /<\?xml\s+version|<rss\s+(?:version|xmlns)|<!doctype\s+html|^<html[\s>]/im;
const FILTER_OUTPUT = /"_seen"\s*:|^\{\s*"(?:new|updated|already_seen|gone)"\s*:/;
const IDENTITY_HEADING = /^[\s"]*(?:key|url|link|id|guid)[\s"]*$/i;
const SNIFF_CHARACTERS = 2048;

/** Decodes the input, settles its format and gives it to `read`. Blank input is not read at all. */
export async function* withInput<T>(
  bytes: Bytes,
  options: ReadOptions,
  read: (input: OpenInput) => AsyncIterable<T>,
): AsyncGenerator<T> {
  const text = new Lookahead(decode(bytes, options));
  try {
    const start = await startOf(text, options.format === "lines" || options.format === "jsonl" ? 1 : 2);
    if (start === "") return;
    const [, first = "", second = ""] = /^([^\r\n]*)\s*([^\r\n]*)/.exec(start) ?? [];
    const format = formatOf(start.slice(0, SNIFF_CHARACTERS), first.trimEnd(), second.trimEnd(), options);
    if ((options.size ?? 0) > MAX_DOCUMENT_BYTES && format !== "lines" && format !== "jsonl") throw documentTooLarge();
    yield* read({ format, head: `${first}\n${second}`, text });
  } finally {
    await text.close();
  }
}

/** Enough text to hold two whole lines, unless they are too long to be lines. At a pause, `least` lines will do. */
async function startOf(text: Lookahead<string>, least: number): Promise<string> {
  let size = 0;
  let ended = 0;
  let inLine = false;
  await text.holdUntil((piece) => {
    if (piece === "") return ended >= least;
    size += piece.length;
    for (const [run] of piece.matchAll(/[\r\n]+|\S[^\r\n]*/g)) {
      const isBreak = run[0] === "\n" || run[0] === "\r";
      if (isBreak && inLine) ended++;
      inLine = !isBreak;
      if (ended >= 2) break;
    }
    return (ended >= 2 && size >= SNIFF_CHARACTERS) || size > MAX_LINE_BYTES;
  });
  if (size > MAX_LINE_BYTES && !inLine && ended === 0) throw overLimit("the first 16 MiB are blank. Check the source.");
  return text.held.join("").trimStart();
}

function formatOf(start: string, first: string, second: string, options: ReadOptions): Format {
  if (options.format !== "lines") refuseForeignFormat(start);
  const byName = EXTENSIONS.get(/\.(\w+)$/.exec(options.name ?? "")?.[1]?.toLowerCase() ?? "");
  const asLines = (options.format ?? byName ?? "lines") === "lines";
  const printed =
    options.trustSeen &&
    asLines &&
    !first.includes("\0") &&
    !first.includes("\u001b[") &&
    mayBePrintedLines(start, first, second);
  if (printed) return "lines";
  if (HTML.test(start)) throw htmlPage();
  if (first.includes("\0") && (second === "" || second.includes("\0"))) {
    throw invalidInput('the input holds NUL bytes. If it is UTF-16 text, pass `encoding: "utf-16le"` or utf-16be.');
  }
  if (start.startsWith("```") && options.format !== "lines") {
    throw invalidInput("the input starts with a Markdown code fence (```). Remove the fence lines.");
  }
  if (first.includes("\u001b[") && options.format !== "lines") {
    throw invalidInput("the input holds terminal colour codes. Turn colour off in the program that wrote it.");
  }
  const looksLikeJson = /^(?:\{\s*["}]|\[\s*[{\]])/.test(start);
  const ours = options.trustSeen && looksLikeJson && (FILTER_OUTPUT.test(first) || FILTER_OUTPUT.test(start));
  const given = ours && options.format !== "lines" ? undefined : options.format;
  if (given === "lines" || given === "jsonl" || given === "json") return given;
  if (given === "feed") return looksLikeJson ? "json" : "feed";

  const named = given ?? byName;
  if (MARKUP.test(start)) return "feed";
  // A download saved as a table may be the server's JSON error.
  if ((named === "csv" || named === "tsv") && !looksLikeJson) return named;
  if (isJsonLines(first, second, named)) return "jsonl";
  if (start[0] === "{" || start[0] === "[") return "json";
  if (/^HTTP\/[\d.]+ \d{3}\b/.test(start)) {
    throw invalidInput("the input starts with HTTP headers. Pass only the body: run curl without -i.");
  }
  // A comment above a document must not turn the document's lines into keys.
  if (/^(?:[[{]$|\[\s*[{"]|\{\s*")/.test(second) && !isUrl(first)) return "json";
  return named ?? (MARKUP_AFTER_NOISE.test(start) ? "feed" : "lines");
}

function isJsonLines(first: string, second: string, named: Format | undefined): boolean {
  if (first.length > MAX_LINE_BYTES) return false;
  if (first[0] === '"') return parses(first) && (second === "" || parses(second));
  if (second === "") return named === "jsonl" && first[0] === "{";
  if (first[0] === "{" && parses(first)) return true;
  // A damaged first line must not hide the format, but a document's first line may be followed by a whole object.
  return second[0] === "{" && !/^[[{].*[[,:]$|^\[$|^\[\s*[{\]]/s.test(first) && parses(second);
}

function parses(line: string): boolean {
  if (line.length > 65_536) return /^\{.*\}$/s.test(line);
  try {
    JSON.parse(line);
    return true;
  } catch {
    return false;
  }
}

/** Whether plain lines begin like a table, perhaps under a title. */
export function startsWithHeader(head: string): boolean {
  const [first = "", second = ""] = head.slice(0, 1000).split("\n");
  if (IDENTITY_HEADING.test(first) && isUrl(second.replace(/^"/, ""))) return true;
  return isHeader(first) || (isHeader(second) && !first.includes("://") && second[0] !== "#");
}

function isHeader(line: string): boolean {
  // A leading bar starts a Markdown table, whose cells hold markup.
  const cells = line.split(line[0] === "|" ? /[,;\t]/ : /[,;\t|]/);
  return cells.length > 1 && cells.some((cell) => IDENTITY_HEADING.test(cell)) && !line.includes("://");
}

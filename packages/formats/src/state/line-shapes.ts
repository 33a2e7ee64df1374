import { isUrl } from "../roles.ts";
import type { LineBatch } from "../text/split.ts";
import type { Entry } from "./state.ts";
import { timeOf, writtenTime } from "./time.ts";

/** yt-dlp archives hold `extractor id`, while a feed lists the video's address. */
const VIDEO_PAGES = new Map([
  ["youtube", "https://www.youtube.com/watch?v="],
  ["vimeo", "https://vimeo.com/"],
  ["dailymotion", "https://www.dailymotion.com/video/"],
]);
const ARCHIVE_LINE = /^([a-z][a-z\d_]*) ([\w.-]+)$/;
const MARKDOWN_LINK = /\[([^\][]*)\]\((https?:\/\/\S+)\)/;
/** An address as copied from source code or an e-mail. */
const WRAPPED_LINK = /^(?:[-*] )?["'<`](https?:\/\/\S+?)["'>`],?$/;
const TIME = String.raw`\d{4}[-/]\d\d?[-/]\d\d?(?:[T ]\d[\d:.]+(?:Z|[+-][\d:]+)?)?|\d{10}(?:\d{3}|\.\d+)?`;
const TIME_LAST = new RegExp(String.raw`^(.*?[^\s|;,])[\s|;,]+(${TIME})$`);
const TIME_FIRST = new RegExp(String.raw`^(?:[-*] )?\[?(${TIME})\]?[\s|;,]+(.+)$`);
/** Splitting takes more than linear time, and longer lines are not typed by hand. */
const MAX_SPLIT_LENGTH = 4096;

/** The entries of a text file: a key a line, perhaps with a date, a title or counters beside it. */
export function entriesOfLines({ lines, first }: LineBatch, name: string | undefined): Entry[] {
  const texts = lines.map((line) => line.trim());
  // `",".join(seen)` writes all keys on one line. Two addresses may be an item and its feed.
  const joined = first === 1 && texts.length === 1 ? (texts[0] as string).split(/[\s,;|](?=https?:\/\/)/) : [];
  if (joined.length > 2 && joined.every(isUrl)) {
    return joined.map((url) => ({ position: 1, value: url.trim().replace(/[,;|]$/, "") }));
  }
  const isArchive =
    /archive[^\\/]*$/i.test(name ?? "") || texts.some((text) => VIDEO_PAGES.has(ARCHIVE_LINE.exec(text)?.[1] ?? ""));
  return texts.flatMap((text, index): Entry[] => {
    if (text === "" || /^(?:#+(?:\s|$)|```)/.test(text)) return [];
    const position = first + index;
    const [, extractor, id] = (isArchive && ARCHIVE_LINE.exec(text)) || [];
    if (extractor === undefined) return [{ position, value: cellsOf(text) }];
    const page = VIDEO_PAGES.get(extractor);
    return [page ? { position, value: page + id } : { position, key: id, value: { extractor } }];
  });
}

function cellsOf(text: string): string | string[] {
  if (text.includes("\t")) return text.split("\t").map((cell) => cell.trim().replace(/^"(.*)"$/, "$1"));
  if (text.length > MAX_SPLIT_LENGTH) return text;
  if (/^".*"[,;]".*"$/.test(text)) return text.slice(1, -1).split(/"[,;]"/);
  const wrapped = WRAPPED_LINK.exec(text)?.[1];
  if (wrapped !== undefined) return wrapped;
  const [, head = "", tail] = TIME_LAST.exec(text) ?? [];
  // Digits after a comma may be part of an address.
  if (isUrl(head) && !/\s/.test(text) ? writtenTime(tail) : timeOf(tail)) return [...aroundLink(head), tail as string];
  const [, time, rest = ""] = TIME_FIRST.exec(text) ?? [];
  if (timeOf(time) && !timeOf(text)) return [time as string, ...aroundLink(rest)];
  const cells = aroundLink(text);
  return cells.length === 1 ? (cells[0] as string) : cells;
}

/** Splits text around its address. Without one it stays whole, since a key may hold spaces. */
function aroundLink(text: string): string[] {
  const markdown = MARKDOWN_LINK.exec(text);
  if (markdown) return [markdown[2] as string, markdown[1] as string];
  if (isUrl(text) && !/\s/.test(text)) return [text];
  const [, before = "", url, after = ""] = /^(|.*?[\s|,;])(https?:\/\/[^\s|]+)(.*)$/.exec(text) ?? [];
  if (url === undefined) return [text];
  const tidy = (part: string): string => part.trim().replace(/^[-*|,;]|[-|,;:]$/g, "");
  const leading = /\s/.test(before) ? [tidy(before)] : before.split(/[,;|]/);
  return [url.replace(/[,;]$/, ""), ...leading, tidy(after)].filter((cell) => cell.trim() !== "");
}

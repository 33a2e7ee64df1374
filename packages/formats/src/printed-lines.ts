/*
 * `seen filter` prints any of its lines, so a headline such as "[Update] Roads reopen" may come first or alone.
 * What `seen mark` is given is therefore lines, unless it is plainly something else.
 */

const JSON_OBJECT = /^[[\s]*\{\s*(?:"[^"]*"|'[^']*')\s*:/;
/** Nothing but JSON's tokens, of which the last may be cut off. */
const JSON_TOKENS =
  /^[[{](?:[\s[\]{},:\d.eE+-]|"(?:[^"\\]|\\.)*(?:"|\\?$)|true|false|null|(?<=[,:[]\s*)(?:t|tru?|f|fa|fals?|n|null?|nu)$)*$/;
const JSON_OPENING = /^(?:[[{]$|\[\s*"[^"]*"\s*[,\]]$|\[\s*"[^"]*"\s*,)/;
/** What `jq '.[].url'` or `jq '.[].id'` prints. */
const QUOTED_IDS = /^(?:"(?:https?:\/\/|[^\s"]*\d)[^\s"]*"\s*)+$/;

/** These count even after a server's warnings. */
const PROLOG =
  /<\?xml\s+version\s*=|<rss\s+(?:version|xmlns)[\w:]*=|^<(?:\?xml[\s-]|html>\s*<|!doctype\s+\w+(?:\s+(?:public|system|\[)|\s*$|\s*>\s*(?:<|$)))/im;
const ROOT =
  /^(?:<!--.*?-->\s*)?<(?:[\w.-]+:)?(?:rss|feed|rdf|entry|urlset|sitemapindex|html|head|body|center|div|meta|script|error)(?:\s+[\w:]+=|(?:\s[^>]*)?$|>\s*(?:<|$))/is;
const ERROR_HEADING = /^<(title|h1)>[^<]*<\/\1>/i;
const HTTP_HEADERS = /^HTTP\/[\d.]+ \d{3}\b.*[\r\n]+[\w-]+: /;

/** `start` is the input's beginning, and `first` and `second` are its first lines that hold anything. */
export function mayBePrintedLines(start: string, first: string, second: string): boolean {
  const opening = first.slice(0, start.length);
  const isJson =
    JSON_OBJECT.test(start) ||
    JSON_TOKENS.test(opening) ||
    (!/^https?:/.test(first) && (JSON_OBJECT.test(second.slice(0, start.length)) || JSON_OPENING.test(second))) ||
    QUOTED_IDS.test(`${opening}\n${second.slice(0, start.length)}`);
  return !isJson && ![PROLOG, ROOT, ERROR_HEADING, HTTP_HEADERS].some((pattern) => pattern.test(start));
}

/** Whether the line under a supposed header has as many cells, which two headlines rarely do. */
export function hasRowBelow(head: string): boolean {
  const [header = "", row = ""] = head.replace(/"[^"\n]*"/g, "").split("\n");
  return [",", ";", "\t", "|"].some((by) => header.includes(by) && header.split(by).length === row.split(by).length);
}

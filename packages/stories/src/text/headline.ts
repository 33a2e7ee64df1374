import { FILLERS, MAGNITUDES, MONTHS, NUMBER_WORDS, SYNONYMS, WEEKDAYS } from "./vocabulary.ts";

export interface Word {
  readonly text: string;
  /** The form in which it is compared. */
  readonly term: string;
  /** A `name` is any capitalised word, so in Title Case every word might be one. */
  readonly kind: "number" | "month" | "weekday" | "name" | "plain";
  /** The filler word just before it, if any. */
  readonly after: string | undefined;
}

export interface Headline {
  readonly lowerCase: string;
  readonly words: readonly Word[];
  readonly terms: ReadonlySet<string>;
  /** The terms before the colon of "Election: polls close". With a version in them they are the subject instead. */
  readonly topic: readonly string[];
}

/** A date, a number with any letter that is no magnitude ("4o", but not "5m"), or a word ("C++"). */
const TOKEN = /\d{4}-\d\d-\d\d|\d+(?:,\d{3})*(?:\.\d+)*(?:[ac-jln-z]\b)?|\p{L}[\p{L}\p{M}]*[+#]*/gu;
const WIRE_LABEL = /^(?:(?:UPDATE|WRAPUP) \d+ ?-|(?:breaking|exclusive|show hn) ?:) */i;
const TOPIC_LABEL = /^(?![^:]*\d\.\d)(?:[^\s:]+ ){0,3}[^\s:]+(?=: )/;
const MAX_TITLE = 400;

/** The title without a wire label or the outlet's own name at its end. `outlets` are the source id and the host. */
export function bareTitle(title: string, outlets: readonly (string | undefined)[]): string {
  const text = title.slice(0, MAX_TITLE).replace(WIRE_LABEL, "").trim();
  const [, rest = "", suffix = ""] = /^(.*) [-|–—] ([^|–—]{2,30})$/.exec(text) ?? [];
  // In a short title the site's name is the subject: "Announcing version 2 | Vite".
  if (rest.split(" ").length < 6 || /\d/.test(suffix)) return text;
  const name = squash(suffix.replace(/^the | news$/gi, ""));
  return name.length > 1 && outlets.some((outlet) => squash(outlet ?? "").includes(name)) ? rest : text;
}

export function readHeadline(title: string): Headline {
  const words = wordsOf(title);
  const lowerCase = title.toLowerCase().replaceAll("’", "'");
  const topic = wordsOf(TOPIC_LABEL.exec(title)?.[0] ?? "").map((word) => word.term);
  return { lowerCase, words, terms: new Set(words.map((word) => word.term)), topic };
}

export function wordsOf(text: string): Word[] {
  const tokens = tidy(text).match(TOKEN) ?? [];
  const words: Word[] = [];
  let after: string | undefined;
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] ?? "";
    const lower = token.toLowerCase();
    // "Plan A" and "IT outage" are not fillers.
    if (FILLERS.has(lower) && !(at > 0 && token !== "A" ? token === token.toUpperCase() : token === "IT")) {
      after = lower;
      continue;
    }
    const digits = token.charCodeAt(0) <= 57 ? token : NUMBER_WORDS.get(lower);
    if (digits === undefined) words.push(readWord(token, lower, after));
    else {
      const magnitude = MAGNITUDES.get(tokens[at + 1]?.toLowerCase() ?? "");
      if (magnitude) at++;
      words.push({ text: token, term: numberTerm(digits, magnitude), kind: "number", after });
    }
    after = undefined;
  }
  return words;
}

/** Whether the headline has this word or another form of it: "Syria", "Syrian". */
export function mentions({ terms, words }: Headline, { term, kind }: Word): boolean {
  return terms.has(term) || (kind !== "number" && words.some((other) => sameRoot(term, other.term)));
}

export function isYear({ term }: Word): boolean {
  return /^20\d\d$/.test(term);
}

function sameRoot(a: string, b: string): boolean {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  const adjective = /^(.{4,}?)(?:i?an|es|ish)$/.exec(long)?.[1];
  if (adjective && adjective === short.replace(/[aeo]$/, "")) return true;
  return (
    short.length >= 4 &&
    long.startsWith(short) &&
    /^(i|n|an|ian|es|al|er|ion|ation|ment|istan)$/.test(long.slice(short.length))
  );
}

function readWord(text: string, lower: string, after: string | undefined): Word {
  const capitalised = text !== lower;
  const month = MONTHS.get(lower);
  if (month && (capitalised || !/^(may|march)$/.test(lower))) return { text, term: month, kind: "month", after };
  if (WEEKDAYS.has(lower)) return { text, term: lower, kind: "weekday", after };
  const synonym = SYNONYMS.get(lower);
  return { text, term: stem(synonym ?? lower), kind: capitalised && !synonym ? "name" : "plain", after };
}

function stem(word: string): string {
  return word.length < 4
    ? word
    : word
        .replace(/(?<=...)(?:ies|ied|y|(?:(?<=l)l|(?<=p)p|(?<=t)t|(?<=n)n)?(?:ing|ed)|es|e|(?<!s)s)$/, "")
        .replace(/ll$/, "l");
}

/** 1.0 is 1, but 3.10 is not 3.1. */
function numberTerm(digits: string, magnitude: string | undefined): string {
  const plain = digits.replaceAll(",", "").replace(/(?:\.0)+$/, "");
  return magnitude ? String(Number(plain + magnitude) || plain + magnitude) : plain;
}

/** Drops what would split one word in two: the dots of "U.S.", possessives, ordinal endings, "v" in "v2", ".js". */
function tidy(text: string): string {
  return text.replace(
    /(?<=\b[A-Z])\.(?=[A-Z]\b)|['’]s\b|(?<=\d)(?:st|nd|rd|th)\b|\bv(?=\d)|(?<=\w)\.(?:js|io|com)\b/g,
    "",
  );
}

function squash(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\d]/gu, "");
}

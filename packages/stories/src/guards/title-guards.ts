import { type Headline, isYear, mentions, type Word } from "../text/headline.ts";
import { KINDS, SCALES, STATES } from "../text/vocabulary.ts";

/** A headline, with the words that the other one lacks. */
interface Side extends Headline {
  readonly own: readonly Word[];
}

type Guard = (a: Side, b: Side) => string | undefined;

export interface TitleComparison {
  /** Why these are two stories, whatever else the items say. */
  readonly conflict: string | undefined;
  /** A difference in wording. Outlets word one story freely, so it counts only where wording is all there is. */
  readonly doubt: string | undefined;
  /** The share of the shorter title's words that the longer has too. */
  readonly overlap: number;
  /** Each has most of the other's words, as in a series of notices, so the few that differ are the news. */
  readonly lookAlike: boolean;
  /** What both have that is unlikely by chance: a figure, a coined name ("ESXi"), a numbered product ("Go 1.24"). */
  readonly specifics: readonly string[];
}

/** `oneSubject` is set when an id shows that both are about one thing, which stray names then cannot put in doubt. */
export function compareTitles(first: Headline, second: Headline, oneSubject: boolean): TitleComparison {
  const a = sideOf(first, second);
  const b = sideOf(second, first);
  const run = (guards: readonly Guard[]): string | undefined => {
    for (const guard of guards) {
      const objection = guard(a, b) ?? guard(b, a);
      if (objection) return objection;
    }
    return undefined;
  };
  const share = (side: Side): number => shared(side) / Math.max(1, side.words.length);

  return {
    conflict: run([dates, kinds, opposites, swappedRoles, otherScript, swappedWords]),
    doubt: run([
      numbers,
      states,
      variant,
      onlyPlanned,
      oneSite,
      ...(oneSubject ? [] : [tooShort, onlyTopic, names, unsharedSubject]),
    ]),
    overlap: share(a.words.length < b.words.length ? a : b),
    lookAlike: Math.min(share(a), share(b)) >= 2 / 3,
    specifics: specifics(a, b),
  };
}

function sideOf(headline: Headline, other: Headline): Side {
  return { ...headline, own: headline.words.filter((word) => !mentions(other, word)) };
}

function specifics(a: Headline, b: Headline): string[] {
  const found = a.words.filter((word, at) => {
    if (!b.terms.has(word.term)) return false;
    if (word.kind === "number") return !isYear(word) && (word.term.length > 1 || a.words[at - 1]?.kind === "name");
    const next = a.words[at + 1];
    const numbered = word.kind === "name" && next?.kind === "number" && !next.after && b.terms.has(next.term);
    return numbered || isCoined(word);
  });
  return [...new Set(found.map((word) => word.text))];
}

const shared = (side: Side): number => side.words.length - side.own.length;
const isCoined = (word: Word): boolean => /\p{Ll}\p{Lu}|\p{Lu}{3}/u.test(word.text);
const quote = (words: readonly Word[]): string => `"${words.map((word) => word.text).join(" ")}"`;

/** Each title has a word of this kind that the other lacks. One alone is only more detail. */
function differing(kind: Word["kind"], label: string): Guard {
  return (a, b) => {
    const x = a.own.filter((word) => word.kind === kind);
    const y = b.own.filter((word) => word.kind === kind);
    return x.length > 0 && y.length > 0 ? `different ${label}: ${quote(x)} and ${quote(y)}` : undefined;
  };
}

const names = differing("name", "names");
const months = differing("month", "dates");
const weekdays = differing("weekday", "dates");
const dates: Guard = (a, b) => months(a, b) ?? weekdays(a, b);

const numbers: Guard = (a, b) => {
  const [x = [], y = []] = [a, b].map((side) => side.words.filter((word) => word.kind === "number"));
  // Counted with repeats, since "2.1 RC 1" and "2.1 RC 2" or "1-1" and "1-2" share every digit of one side.
  const surplus = (from: Word[], other: Word[]) =>
    from.some(({ term }) => from.filter((w) => w.term === term).length > other.filter((w) => w.term === term).length);
  const reordered = a.own.length + b.own.length === 0 && x.some((word, at) => word.term !== y[at]?.term);
  return (surplus(x, y) && surplus(y, x)) || reordered ? `different numbers: ${quote(x)} and ${quote(y)}` : undefined;
};

function inOneOnly(patterns: Readonly<Record<string, RegExp>>): Guard {
  return (a, b) => {
    const state = Object.entries(patterns).find(
      ([, pattern]) => pattern.test(a.lowerCase) && !pattern.test(b.lowerCase),
    );
    return state && `different stages: ${state[0]} in one title only`;
  };
}

const kinds = inOneOnly(KINDS);
const states = inOneOnly(STATES);

const opposites: Guard = (a, b) => {
  for (const scale of SCALES) {
    const step = (side: Side, other: Side) =>
      scale
        .find((pattern) => pattern.test(side.lowerCase) && !pattern.test(other.lowerCase))
        ?.exec(side.lowerCase)?.[0];
    const x = step(a, b);
    const y = x && step(b, a);
    if (y) return `different stages: "${x}" and "${y}"`;
  }
  return undefined;
};

/** Headlines put the future as "Union to strike". A title with no such mark may report how it went. */
const onlyPlanned: Guard = (a, b) => {
  const at = a.words.findIndex((word) => word.after === "to");
  const planned = a.words[at];
  const verbBefore = a.words.slice(1, at).some((word) => word.kind === "plain" && /(s|ed)$/.test(word.text));
  if (!planned || at > 3 || planned.kind === "number") return undefined;
  // After a verb, "to" is mostly a preposition. A plural looks like a verb, so the other title gets a say.
  if (verbBefore && !(planned.kind === "plain" && b.terms.has(planned.term))) return undefined;
  return /\b(to|will)\b/.test(b.lowerCase) ? undefined : `only one title looks ahead: "to ${planned.text}"`;
};

/** "Apple sues Samsung", then "Samsung sues Apple". With another preposition ("sued by") it is a rewording. */
const swappedRoles: Guard = (a, b) => {
  if (a.own.length + b.own.length > 2) return undefined;
  const place = (word: Word) => b.words.findIndex((other) => other.term === word.term);
  const [subject, ...rest] = a.words;
  const object = rest.find((word) => word.kind === "name" && place(word) === 0);
  if (subject?.kind !== "name" || !object) return undefined;
  if (object.after !== b.words[place(subject)]?.after) return undefined;
  const between = rest.slice(0, rest.indexOf(object));
  const swapped = between.some((word) => place(word) > 0 && place(word) < place(subject));
  return swapped ? `"${subject.text}" and "${object.text}" have swapped roles` : undefined;
};

/** One title is the other with a name or number added that narrows the subject: "Pixel 9" and "Pixel 9 Pro". */
const variant: Guard = (a) => {
  const at = a.words.findIndex((word) => a.own.includes(word));
  const [before, word] = [a.words[at - 1], a.words[at]];
  if (a.own.length > 1 || !before || !word || word.after) return undefined;
  return before.kind !== "plain" && word.kind !== "plain" ? `"${word.text}" is in one title only` : undefined;
};

/** Two pages of one site. Its label makes any two titles look alike, and a short title is reused: "Changelog | Acme". */
const oneSite: Guard = (a, b) => {
  const [x = [], y = []] = [a, b].map((side) => side.lowerCase.split(/ [-|·–—] /));
  if (x.length < 2 || y.length < 2 || x.at(-1) !== y.at(-1)) return undefined;
  const copied = x[0] === y[0] && (x[0]?.split(" ").length ?? 0) >= 5;
  return copied ? undefined : `both titles are pages of "${x.at(-1)}"`;
};

/** Two shared words name a topic, not an event. */
const tooShort: Guard = (a) =>
  [...a.terms].filter((term) => !a.own.some((word) => word.term === term)).length < 3
    ? "the titles share too few words to tell"
    : undefined;

/** A running topic heads hundreds of stories and makes them all look alike, so what follows it must agree too. */
const onlyTopic: Guard = (a, b) => {
  const topic = a.topic.filter((term) => b.terms.has(term));
  if (topic.length === 0) return undefined;
  const [x = [], y = []] = [a, b].map((side) => side.words.filter((word) => !topic.includes(word.term)));
  const agreeing = x.filter((word) => !a.own.includes(word)).length;
  return agreeing < 0.6 * Math.min(x.length, y.length) ? "the titles share little but their topic" : undefined;
};

/** A version or an "owner/project" is what its title is about, so the other must have it too. */
const unsharedSubject: Guard = (a) => {
  const project = /(?:^|· )[\w.-]+\/([\w.-]+)(?::|$)/.exec(a.lowerCase)?.[1];
  const subject = a.own.find(
    (word) => /\..*\./.test(word.text) || project?.split(/[.-]/).includes(word.text.toLowerCase()),
  );
  return subject && `"${subject.text}" is in one title only`;
};

/** The model reads other scripts as near-identical noise. */
const otherScript: Guard = (a) =>
  a.own.some((word) => /[^\p{Script=Latin}\p{M}\P{L}]/u.test(word.text)) ? "the titles are not in English" : undefined;

/** Two outlets rarely write the same sentence but for one phrase; a series of notices always does. */
const swappedWords: Guard = (a, b) =>
  isTemplate(a, b) ? (numbers(a, b) ?? `alike but for ${quote(a.own)} and ${quote(b.own)}`) : undefined;

/** The same words in the same order, except that one run of words is replaced by another. */
function isTemplate(a: Side, b: Side): boolean {
  const slot = (side: Side): number | undefined => {
    const start = side.words.findIndex((word) => side.own.includes(word));
    const unbroken = start >= 0 && side.own.every((word, at) => side.words[start + at] === word);
    return unbroken && side.own.length <= 2 ? start : undefined;
  };
  const start = slot(a);
  return start !== undefined && start === slot(b) && shared(a) === shared(b) && shared(a) >= 2;
}

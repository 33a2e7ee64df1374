import { type Headline, mentions, type Word } from "../text/headline.ts";
import { SCALES, STATES } from "../text/vocabulary.ts";

/** A headline, with the words that the other one lacks. */
interface Side extends Headline {
  readonly own: readonly Word[];
}

type Guard = (a: Side, b: Side) => string | undefined;

export interface TitleComparison {
  /** A fact on which the titles disagree. Nothing overrides it. */
  readonly conflict: string | undefined;
  /** Why similar wording is not enough. A copied body overrides it. */
  readonly doubt: string | undefined;
  /** The share of the shorter title's words that the longer has too. */
  readonly overlap: number;
  /** Numbers and coined names ("ESXi") in both: unlikely by chance. */
  readonly specifics: readonly string[];
}

export function compareTitles(first: Headline, second: Headline): TitleComparison {
  const a = sideOf(first, second);
  const b = sideOf(second, first);
  const run = (guards: readonly Guard[]): string | undefined => {
    for (const guard of guards) {
      const objection = guard(a, b) ?? guard(b, a);
      if (objection) return objection;
    }
    return undefined;
  };
  const shorter = a.words.length < b.words.length ? a : b;
  const specific = (word: Word) => b.terms.has(word.term) && (word.kind === "number" || isCoined(word));
  return {
    conflict: run([numbers, dates, states, opposites, announcedOrDone, swappedRoles, swappedName, variant]),
    doubt: run([tooShort, otherScript, names, swappedWords]),
    overlap: shared(shorter) / Math.max(1, shorter.words.length),
    specifics: [...new Set(a.words.filter(specific).map((word) => word.text))],
  };
}

function sideOf(headline: Headline, other: Headline): Side {
  return { ...headline, own: headline.words.filter((word) => !mentions(other, word)) };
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

const states: Guard = (a, b) => {
  const state = Object.entries(STATES).find(([, pattern]) => pattern.test(a.lowerCase) && !pattern.test(b.lowerCase));
  return state && `different stages: ${state[0]} in one title only`;
};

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

/** "Acme to release a fix", then "Acme releases a fix". */
const announcedOrDone: Guard = (a, b) => {
  const planned = a.words.slice(0, 4).find((word, at) => word.after === "to" || a.words[at - 1]?.term === "will");
  if (!planned || /(s|ed)$/i.test(planned.text)) return undefined;
  const done = b.words.find((word) => word.term === planned.term && /(s|ed)$/i.test(word.text));
  return done && `different stages: "to ${planned.text}" and "${done.text}"`;
};

/** "Apple sues Samsung", then "Samsung sues Apple". The passive, with "by", says the same thing. */
const swappedRoles: Guard = (a, b) => {
  if (a.own.length + b.own.length > 2) return undefined;
  const place = (word: Word) => b.words.findIndex((other) => other.term === word.term);
  const [subject, ...rest] = a.words;
  const object = rest.find((word) => word.kind === "name" && place(word) === 0);
  if (subject?.kind !== "name" || !object) return undefined;
  if ([object, b.words[place(subject)]].some((word) => word?.after === "by")) return undefined;
  const between = rest.slice(0, rest.indexOf(object));
  const swapped = between.some((word) => place(word) > 0 && place(word) < place(subject));
  return swapped ? `"${subject.text}" and "${object.text}" have swapped roles` : undefined;
};

/** One template with another name in it, which a shared body does not excuse: notices are written that way. */
const swappedName: Guard = (a, b) => (isTemplate(a, b) ? names(a, b) : undefined);

/** A number or name that narrows the subject: "Pixel" and "Pixel 9", "Pixel 9" and "Pixel 9 Pro". */
const variant: Guard = (a, b) => {
  const narrowing = a.words.find((word, at) => {
    const before = a.words[at - 1];
    if (!before || word.after || !a.own.includes(word)) return false;
    if (word.kind === "number") return b.own.length === 0 || (before.kind === "name" && !a.own.includes(before));
    if (a.own.includes(before) || b.own.length > 0) return false;
    return before.kind === "number" ? a.own.length <= 2 : before.kind === "name" && word.kind === "name";
  });
  return narrowing && `"${narrowing.text}" is in one title only`;
};

const tooShort: Guard = (a) => (a.words.length < 3 ? "a title is too short to tell" : undefined);

/** The model reads other scripts as near-identical noise. */
const otherScript: Guard = (a) =>
  a.own.some((word) => /[^\p{Script=Latin}\p{M}\P{L}]/u.test(word.text)) ? "the titles are not in English" : undefined;

/** Two outlets rarely write the same sentence but for one phrase; a series of notices always does. */
const swappedWords: Guard = (a, b) =>
  isTemplate(a, b) ? `alike but for ${quote(a.own)} and ${quote(b.own)}` : undefined;

/** The same words in the same order, except that one run of words is replaced by another. */
function isTemplate(a: Side, b: Side): boolean {
  const slot = (side: Side): number | undefined => {
    const start = side.words.findIndex((word) => side.own.includes(word));
    const unbroken = start >= 0 && side.own.every((word, at) => side.words[start + at] === word);
    return unbroken && side.own.length <= 3 ? start : undefined;
  };
  const start = slot(a);
  return start !== undefined && start === slot(b) && shared(a) === shared(b) && shared(a) >= 2;
}

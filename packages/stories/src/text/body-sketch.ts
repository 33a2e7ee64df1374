import { isYear, type Word } from "./headline.ts";

// A sketch is a body's opening words, each as three characters: one that gives its kind, two of hash.
// It shows where two bodies differ, and in what kind of word, without storing the text.

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const WIDTH = 3;
const MIN_WORDS = 15;
const MAX_WORDS = 160;
const ANCHOR_WORDS = 4;
const [PLAIN, NAME, FACT] = [0, 1, 2];

/** `altered` is one text with other names or figures filled in: a template, not a copy. */
export type BodyComparison =
  { readonly kind: "copy"; readonly score: number; readonly edited: boolean } | { readonly kind: "altered" | "other" };

export function sketchOf(words: readonly Word[]): string | undefined {
  return words.length < MIN_WORDS ? undefined : words.slice(0, MAX_WORDS).map(encode).join("");
}

/** Runs of words under which a stored body is filed. They are spread out, so that a new dateline spoils only one. */
export function anchorsOf(sketch: string): string[] {
  return [0, 10, 24].map((at) => runAt(sketch, at)).filter((run) => run.length === ANCHOR_WORDS * WIDTH);
}

/** Every run of words that could be another body's anchor. */
export function runsOf(sketch: string): string[] {
  return Array.from({ length: sketch.length / WIDTH - ANCHOR_WORDS + 1 }, (_, at) => runAt(sketch, at));
}

export function compareBodies(first: string | undefined, second: string | undefined): BodyComparison {
  if (!first || !second) return { kind: "other" };
  const [a, b] = [split(first), split(second)];
  const shorter = Math.min(a.length, b.length);
  const inB = new Set(b);
  if (a.filter((word) => inB.has(word)).length < shorter * 0.7) return { kind: "other" };
  const runs = commonRuns(a, b);
  const score = runs.reduce((sum, run) => sum + run.length, 0) / shorter;
  if (score < 0.7) return { kind: "other" };

  let [i, j, edited] = [0, 0, 0];
  for (const [at, run] of [...runs, { a: a.length, b: b.length, length: 0 }].entries()) {
    const [x, y] = [a.slice(i, run.a), b.slice(j, run.b)];
    const inside = at > 0 && at < runs.length;
    const [factX, factY] = [has(x, y, FACT), has(y, x, FACT)];
    // Datelines and footers bring their own names, so at the edges only competing figures count.
    if (inside ? factX || factY || (has(x, y, NAME) && has(y, x, NAME)) : factX && factY) return { kind: "altered" };
    if (inside) edited += Math.max(x.length, y.length);
    [i, j] = [run.a + run.length, run.b + run.length];
  }
  return edited <= shorter * 0.1 ? { kind: "copy", score, edited: edited > 0 } : { kind: "other" };
}

interface Run {
  readonly a: number;
  readonly b: number;
  readonly length: number;
}

/** The stretches of three or more words that both have, in order. */
function commonRuns(a: readonly string[], b: readonly string[]): Run[] {
  const runs: Run[] = [];
  for (let i = 0, from = 0; i < a.length; ) {
    let best: Run = { a: i, b: from, length: 0 };
    for (let j = from; j < b.length; j++) {
      let length = 0;
      while (i + length < a.length && a[i + length] === b[j + length]) length++;
      if (length > best.length) best = { a: i, b: j, length };
    }
    if (best.length < 3) i++;
    else {
      runs.push(best);
      [i, from] = [i + best.length, best.b + best.length];
    }
  }
  return runs;
}

function has(words: readonly string[], others: readonly string[], kind: number): boolean {
  return words.some((word) => DIGITS.indexOf(word.charAt(0)) >> 4 === kind && !others.includes(word));
}

function encode(word: Word): string {
  const { term, kind } = word;
  let hash = 0x811c9dc5;
  for (let at = 0; at < term.length; at++) hash = Math.imul(hash ^ term.charCodeAt(at), 0x01000193);
  // A year is no figure: every footer has one.
  const fact = kind === "number" ? !isYear(word) : /^(not|no|never)$/.test(term);
  const flag = fact ? FACT : kind === "plain" ? PLAIN : NAME;
  return [(flag << 4) | (hash >>> 28), (hash >>> 22) & 63, (hash >>> 16) & 63].map((at) => DIGITS[at]).join("");
}

function runAt(sketch: string, word: number): string {
  return sketch.slice(word * WIDTH, (word + ANCHOR_WORDS) * WIDTH);
}

function split(sketch: string): string[] {
  return sketch.match(/.../g) ?? [];
}

import { MAX_DEPTH, tooDeep } from "../refusals.ts";

export interface Outline {
  /** Where each top-level object or array ends. */
  readonly ends: number[];
  /** The commas directly inside those. */
  readonly commas: number[];
  /** The text ends inside a string, an object or an array. */
  readonly unfinished: boolean;
}

/** Follows brackets and strings only; whether the text is valid is for `JSON.parse` to say. */
export function outline(text: string): Outline {
  const ends: number[] = [];
  const commas: number[] = [];
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') {
      at = closingQuote(text, at);
      if (at < 0) return { ends, commas, unfinished: true };
    } else if (character === "{" || character === "[") {
      if (++depth > MAX_DEPTH) throw tooDeep();
    } else if (character === "}" || character === "]") {
      if (--depth === 0) ends.push(at + 1);
    } else if (character === "," && depth === 1) {
      commas.push(at);
    }
  }
  return { ends, commas, unfinished: depth > 0 };
}

function closingQuote(text: string, opening: number): number {
  let at = text.indexOf('"', opening + 1);
  for (; at > 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text[before] === "\\") before--;
    if ((at - before) % 2 === 1) break;
  }
  return at;
}

import { type Word, wordsOf } from "./headline.ts";

type Opening = { readonly headline: string; readonly lead: string };

/** News puts the event first, and the model's time grows with the length. */
const MAX_LEAD = 300;
const MIN_ADDED_WORDS = 4;
const COPY_SHARE = 0.7;
/** A text with a smaller share of a title's words is about something else. */
export const MIN_OVERLAP = 0.3;

/** Empty for "Comments", a bare link or the title over again. */
export function leadOf(body: string, headline: string): string {
  const lead = body.replace(/https?:\/\/\S+ ?/g, "").slice(0, MAX_LEAD);
  const inTitle = termsOf(headline);
  return [...termsOf(lead)].filter((term) => !inTitle.has(term)).length < MIN_ADDED_WORDS ? "" : lead;
}

/** The share of a title's words that a text has. A missing title asks for nothing. */
export function coverage(headline: string, text: string): number {
  const [wanted, found] = [[...termsOf(headline)], termsOf(text)];
  return wanted.length === 0 ? 1 : wanted.filter((term) => found.has(term)).length / wanted.length;
}

/** A `template` is one text with other words filled in. */
export function compareLeads(...items: [Opening, Opening]): "useless" | "copy" | "template" | "other" {
  const [first, second] = [items[0].lead, items[1].lead];
  if (!first || !second) return "useless";
  const [a, b] = [sharedSpan(first, second), sharedSpan(second, first)];
  if (Math.max(a.share, b.share) < COPY_SHARE) return "other";
  // One text under titles that it does not speak of is a paywall notice or the like.
  if (items.some(({ headline, lead }) => coverage(headline, lead) < MIN_OVERLAP)) return "useless";
  return a.edited && b.edited ? "template" : "copy";
}

function sharedSpan(lead: string, other: string): { share: number; edited: boolean } {
  const [words, terms] = [wordsOf(lead), termsOf(other)];
  const isShared = (word: Word) => terms.has(word.term);
  const prose = words.filter((word) => word.kind !== "number");
  // Datelines and footers bring their own words, so the edges do not count.
  const span = words.slice(words.findIndex(isShared), words.findLastIndex(isShared));
  return {
    share: prose.filter(isShared).length / Math.max(1, prose.length),
    edited: span.some((word) => !isShared(word)),
  };
}

function termsOf(text: string): Set<string> {
  return new Set(wordsOf(text).map((word) => word.term));
}

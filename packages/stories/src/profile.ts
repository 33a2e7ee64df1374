import type { StoryItem } from "@seen/core";
import { plainText } from "@seen/core/app";
import { type Identifiers, identifiersOf, pageIdentifier } from "./guards/identifiers.ts";
import { sketchOf } from "./text/body-sketch.ts";
import { bareTitle, wordsOf } from "./text/headline.ts";

/** All that is kept of an item in order to compare it. */
export interface Profile {
  /** The title as it is compared and embedded. Empty if there is none. */
  readonly headline: string;
  readonly host: string | undefined;
  readonly ids: Identifiers;
  readonly sketch: string | undefined;
  /** The body does not speak of what the title does, so it may be a paywall notice or other boilerplate. */
  readonly offTopic: boolean;
}

const MAX_BODY = 20_000;
const OPENING = 2_500;

export function profileOf(item: Partial<StoryItem>): Profile {
  const url = webAddress(item.url) ?? webAddress(item.key);
  const host = url?.hostname.replace(/^www\./, "");
  // In a title, "<dialog>" is the subject and not markup.
  const headline = bareTitle(readable(item.title?.replace(/[<>]/g, " ")), [item.source_id, host]);
  const body = readable(item.body);
  const { own, cited } = identifiersOf([item.key, item.id, item.url, headline], body);
  const words = wordsOf(body.slice(0, OPENING));
  const sketch = sketchOf(words);
  const inBody = new Set(words.map((word) => word.term));
  const titleWords = wordsOf(headline);
  const offTopic = !!sketch && titleWords.filter((word) => inBody.has(word.term)).length < titleWords.length / 3;
  return { headline, host, ids: { own: url ? own.concat(pageIdentifier(url)) : own, cited }, sketch, offTopic };
}

function readable(text: string | undefined): string {
  if (!text) return "";
  return plainText(text)
    .slice(0, MAX_BODY)
    .normalize("NFKC")
    .replace(/[\u2010-\u2012]/g, "-")
    .replace(/\s+/g, " ")
    .trim();
}

function webAddress(text: string | undefined): URL | undefined {
  return text && /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
}

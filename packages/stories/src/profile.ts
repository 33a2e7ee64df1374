import type { StoryItem } from "@seen/core";
import { plainText } from "@seen/core/app";
import { type Identifiers, identifiersOf, pageIdentifier } from "./guards/identifiers.ts";
import { bareTitle } from "./text/headline.ts";
import { leadOf } from "./text/lead.ts";

/** All that is kept of an item in order to compare it. */
export interface Profile {
  /** The title as it is compared and embedded. Empty if there is none. */
  readonly headline: string;
  /** How the body opens. Empty if that adds nothing to the title. */
  readonly lead: string;
  readonly host: string | undefined;
  readonly ids: Identifiers;
}

const MAX_BODY = 20_000;

export function profileOf(item: Partial<StoryItem>): Profile {
  const url = webAddress(item.url) ?? webAddress(item.key);
  const host = url?.hostname.replace(/^www\./, "");
  // In a title, "<dialog>" is the subject and not markup.
  const headline = bareTitle(readable(item.title?.replace(/[<>]/g, " ")), [item.source_id, host]);
  const body = readable(item.body);
  const { own, cited } = identifiersOf([item.key, item.id, item.url, headline], body);
  const ids = { own: url ? own.concat(pageIdentifier(url)) : own, cited };
  return { headline, lead: leadOf(body, headline), host, ids };
}

/** The title and the lead, as they are embedded together. */
export function reportOf({ headline, lead }: Profile): string {
  return headline ? `${headline}. ${lead}` : lead;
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

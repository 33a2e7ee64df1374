import { invalidInput } from "../refusals.ts";
import { isObject, type JsonObject } from "../roles.ts";
import { entryOf, type Feed, resolveLink } from "./entry.ts";

export function isJsonFeed(value: unknown): value is JsonObject {
  return isObject(value) && typeof value.version === "string" && value.version.includes("jsonfeed.org/version/");
}

/** Entries keep their own fields, and gain those that every feed's entries have. */
export function jsonFeedEntries(feed: JsonObject): Feed<unknown> {
  if (!Array.isArray(feed.items)) throw invalidInput('this JSON Feed has no "items" list. Check the source.');
  const self = textOf(feed.feed_url);
  const site = resolveLink(textOf(feed.home_page_url), self);
  const source = site ?? self ?? textOf(feed.title);
  const entries = feed.items.map((item: unknown) => {
    if (!isObject(item)) return item;
    const link = textOf(item.url) ?? (item.id === undefined ? textOf(item.external_url) : undefined);
    return entryOf({
      ...item,
      url: resolveLink(link, resolveLink(self, site) ?? site),
      content: textOf(item.content_html) ?? textOf(item.content_text) ?? textOf(item.summary) ?? item.content,
      published: item.date_published,
      source_id: source,
    });
  });
  return { entries, source };
}

function textOf(value: unknown): string | undefined {
  return (typeof value === "string" && value.trim()) || undefined;
}

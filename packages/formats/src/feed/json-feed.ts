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
  const base = resolveLink(self, site) ?? site;
  const entries = feed.items.map((item: unknown) => {
    if (!isObject(item)) return item;
    const link = textOf(item.url) ?? (item.id === undefined ? textOf(item.external_url) : undefined);
    const entry = entryOf({
      ...item,
      url: resolveLink(link, base),
      content: textOf(item.content_html) ?? textOf(item.content_text) ?? textOf(item.summary) ?? item.content,
      published: item.date_published ?? item.published,
      updated: item.date_modified ?? item.updated,
      source_id: source,
    });
    // Added last: an entry without id and URL is stored under its content, not its attachment.
    const enclosure = entry.enclosure ?? enclosureOf(item.attachments, base);
    return enclosure ? { ...entry, enclosure } : entry;
  });
  return { entries, source };
}

function enclosureOf(attachments: unknown, base: string | undefined): JsonObject | undefined {
  const first = Array.isArray(attachments) ? attachments.filter(isObject).find(({ url }) => textOf(url)) : undefined;
  return (
    first && entryOf({ url: resolveLink(textOf(first.url), base), type: first.mime_type, length: first.size_in_bytes })
  );
}

function textOf(value: unknown): string | undefined {
  return (typeof value === "string" && value.trim()) || undefined;
}

import { isPresent, type JsonObject } from "../roles.ts";

export interface Feed<Entry = JsonObject> {
  readonly entries: Entry[];
  readonly source: string | undefined;
}

/** An absolute link stays exactly as the publisher wrote it. */
export function resolveLink(link: string | undefined, base: string | undefined): string | undefined {
  if (!link || /^[a-z][a-z\d+.-]*:/i.test(link)) return link || undefined;
  return base !== undefined && URL.canParse(link, base) ? new URL(link, base).href : link;
}

/** Leaves absent fields out. An entry with no id, URL or body is stored under the hash of its title as content. */
export function entryOf(fields: JsonObject): JsonObject {
  const entry: JsonObject = {};
  for (const name in fields) {
    const value = fields[name];
    if (isPresent(value)) entry[name] = value;
  }
  if (entry.id !== undefined || entry.url !== undefined) return entry;
  // Episodes may have nothing else to tell them apart.
  const media = (entry.enclosure as { url?: string } | undefined)?.url;
  if (media) entry.id = media;
  else if (entry.content === undefined && entry.title !== undefined) entry.content = entry.title;
  return entry;
}

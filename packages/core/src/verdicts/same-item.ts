import type { Version } from "../identity/fingerprint.ts";
import type { Sighting } from "../identity/sighting.ts";

/** Equal titles or, where neither has one, equal content. Absent values never agree. */
function textAgrees(item: Sighting, stored: Version): boolean {
  if (item.title || stored.title) return item.title === stored.title;
  return stored.content !== "" && item.content === stored.content;
}

/** A link such as "/post/1" names nothing outside its source. */
export const isRelative = (url: string): boolean => !/^\s*([a-z][a-z0-9+.-]*:|\/\/|www\.)/i.test(url);

function isSameByUrl(item: Sighting, stored: Version): boolean {
  const sameSource = item.source === stored.source;
  const sameId = item.hasId(stored.id);
  if (!item.hasKey(stored.key)) return sameId && sameSource && (stored.key === "" || textAgrees(item, stored));
  if (!sameSource && stored.kind === "url" && isRelative(item.identity.key)) return false;
  if (item.shared) return item.id ? sameId : item.title === stored.title;
  if (sameId || !item.id || !stored.id || !sameSource) return true;
  return item.source !== "" && textAgrees(item, stored);
}

/** Whether a stored version is a version of this item: the table in docs/keys.md. */
export function isSameItem(item: Sighting, stored: Version): boolean {
  if (stored.kind === "bare" && (item.hasId(stored.key) || item.aliases?.digests.includes(stored.key))) return true;
  if (item.kind === "title" || stored.kind === "title") {
    if (item.kind === stored.kind) return item.id === stored.id;
    return (item.kind === "bare" || stored.kind === "bare") && item.hasKey(stored.key);
  }
  switch (item.kind) {
    case "url":
      return isSameByUrl(item, stored);
    case "id":
      return item.hasId(stored.id) && item.source === stored.source;
    case "bare":
      return item.hasKey(stored.key) || item.hasKey(stored.id);
    default:
      return item.hasKey(stored.key);
  }
}

// The rules of docs/keys.md, on plain values and with no code from core.

/** An item whose values are canonical already. */
export interface Plain {
  readonly key?: string | undefined;
  readonly url?: string | undefined;
  readonly id?: string | undefined;
  readonly source_id?: string | undefined;
  readonly title?: string | undefined;
  readonly published?: string | undefined;
  readonly media?: string | undefined;
  readonly content?: string | undefined;
}

/** What is true of an item's poll, and not of the item. */
export interface Reading {
  readonly shared: boolean;
  readonly sharedId: boolean;
}

type Field = keyof Plain;

export const equal = (a: Plain, b: Plain, field: Field): boolean => a[field] !== undefined && a[field] === b[field];
export const differ = (a: Plain, b: Plain, field: Field): boolean =>
  a[field] !== undefined && b[field] !== undefined && a[field] !== b[field];
export const shareName = (a: Plain, b: Plain): boolean => equal(a, b, "key") || equal(a, b, "url") || equal(a, b, "id");
export const textAgrees = (a: Plain, b: Plain): boolean => equal(a, b, a.title || b.title ? "title" : "content");

/** Without text or id, an item goes by what it does have. */
const isPartOf = (item: Plain, stored: Plain): boolean =>
  !item.title &&
  !item.content &&
  !item.id &&
  (!item.published || !!stored.published) &&
  (!item.media || !!stored.media);

export function isSame(item: Plain, stored: Plain, { shared, sharedId }: Reading): boolean {
  if (item.key || stored.key) return item.key === stored.key;
  const oneSource = item.source_id === stored.source_id;
  const [otherTitle, otherDate, otherMedia] = (["title", "published", "media"] as const).map((field) =>
    differ(item, stored, field),
  );
  const sameDate = equal(item, stored, "published");

  if (!equal(item, stored, "url")) {
    if (!equal(item, stored, "id")) return false;
    if (oneSource && !(item.url && stored.url)) return !otherDate;
    if (sharedId) return false;
    if (oneSource && sameDate && !item.published?.includes("T00:00:00") && !otherMedia) return true;
    return textAgrees(item, stored) && (item.id?.startsWith("urn:") || sameDate || (oneSource && !otherDate));
  }
  if (equal(item, stored, "id")) return true;
  const otherId = oneSource && differ(item, stored, "id");
  if (shared) return !otherId && (textAgrees(item, stored) || isPartOf(item, stored)) && !otherDate && !otherMedia;
  if (!oneSource) return true;
  if (otherId) return item.source_id !== undefined && textAgrees(item, stored) && sameDate && !otherMedia;
  return !(otherMedia && (otherDate || otherTitle));
}

/** Whether two entries of one poll show that their source lists one URL for several items. */
export function shareUrl(a: Plain, b: Plain): boolean {
  if (a.key || b.key || !equal(a, b, "url") || a.source_id !== b.source_id) return false;
  if (a.id && b.id) return a.id !== b.id;
  return (["title", "published", "media"] as const).some((field) => differ(a, b, field));
}

/** Whether they show that it lists one id at several URLs. */
export const shareId = (a: Plain, b: Plain): boolean =>
  !a.key && !b.key && a.source_id === b.source_id && equal(a, b, "id") && differ(a, b, "url");

/** Other figures, or under a third of the shorter one's words in common. */
export function areOtherHeadlines(a: string, b: string): boolean {
  const [ours, theirs] = [a.split(" "), b.split(" ")];
  const [figures, others] = [ours, theirs].map((words) => words.filter((word) => /\d/.test(word)).join());
  if (figures && others && figures !== others) return true;
  return 3 * ours.filter((word) => theirs.includes(word)).length < Math.min(ours.length, theirs.length);
}

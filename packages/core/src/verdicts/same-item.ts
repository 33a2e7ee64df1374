import { type Evidence, is, type Version } from "../identity/fingerprint.ts";
import type { Aliases } from "../identity/hashes.ts";
import type { Identity } from "../identity/identity.ts";
import { instantOf } from "../identity/time.ts";

/** An incoming item, with what its batch and its store add to its own evidence. */
export interface Subject {
  readonly evidence: Evidence;
  /** Where the form of a value matters, and not only its hash. */
  readonly text: Pick<Identity, "key" | "id" | "date">;
  readonly aliases: Aliases | undefined;
  readonly shared: boolean;
}

// Both need both values.
export const equal = (a: string, b: string): boolean => a !== "" && a === b;
export const differ = (a: string, b: string): boolean => a !== "" && b !== "" && a !== b;

/** Equal titles or, where neither has one, equal content. */
export function textAgrees(item: Evidence, stored: Evidence): boolean {
  return item.title || stored.title ? item.title === stored.title : equal(stored.content, item.content);
}

/** A link such as "/post/1" names nothing outside its source. */
export const isRelative = (url: string): boolean => !/^\s*([a-z][a-z0-9+.-]*:|\/\/|www\.)/i.test(url);

/** A URL, `tag:`, `urn:`, UUID or long hash: no two publishers count their way to the same one. */
const isGlobal = (id = ""): boolean =>
  /^\s*(https?:\/\/|tag:|urn:)|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|(?=\d{0,63}[a-f])[\da-f]{24}/i.test(id);

/** Under other URL settings, a slot also holds keys that ours tell apart. */
export function hasKey({ evidence, aliases }: Subject, stored: Version): boolean {
  if (equal(stored.key, evidence.key)) return true;
  const alias = aliases?.keys.find(({ slot }) => slot === stored.key);
  if (!alias) return false;
  if (stored.spelling === "" || stored.spelling === evidence.spelling) return true;
  return alias.faithful && (alias.covered || !is(stored, "trimmed"));
}

const hasId = ({ evidence, aliases }: Subject, slot: string): boolean =>
  equal(slot, evidence.id) || aliases?.ids.includes(slot) === true;

/** Format 1 kept no dates. It can have recorded an item that was published by then or, undated, has that content. */
function predatesRecord({ evidence, text }: Subject, stored: Version): boolean {
  if (stored.hashOf || stored.date) return false;
  const published = instantOf(text.date);
  return published > 0 ? published <= stored.time : equal(evidence.content, stored.content);
}

/** The table in docs/keys.md, for an item and a version that each go by URL or id. */
function isSameByEvidence(subject: Subject, stored: Version): boolean {
  const item = subject.evidence;
  const oneSource = item.source === stored.source;
  const oneId = hasId(subject, stored.id);
  const oneUrl = hasKey(subject, stored) && (oneSource || stored.kind !== "url" || !isRelative(subject.text.key));
  if (oneUrl && oneId) return true;
  if (!oneUrl && !oneId) return false;

  const idsDiffer = oneSource && differ(item.id, stored.id);
  const datesEqual = equal(stored.date, item.date);
  const datesDiffer = differ(stored.date, item.date);
  const mediaDiffer = differ(stored.media, item.media);
  const titlesDiffer = differ(stored.title, item.title);

  if (!oneUrl) {
    if (oneSource && (!item.key || !stored.key)) return !(titlesDiffer && datesDiffer);
    return textAgrees(item, stored) && (isGlobal(subject.text.id) || datesEqual || (oneSource && !datesDiffer));
  }
  if (subject.shared || is(stored, "shared")) {
    // Without text or id, an item goes by what it does have, down to nothing but its URL.
    const lacks = (part: "date" | "media"): boolean => item[part] !== "" && stored[part] === "";
    const textless = !item.title && !item.content && !item.id && !lacks("date") && !lacks("media");
    return !idsDiffer && (textless || textAgrees(item, stored)) && !datesDiffer && !mediaDiffer;
  }
  if (!oneSource) return true;
  if (!idsDiffer) return !(mediaDiffer && (datesDiffer || titlesDiffer));
  const datesAgree = datesEqual || predatesRecord(subject, stored);
  return item.source !== "" && textAgrees(item, stored) && datesAgree && !mediaDiffer;
}

export function isImportedHash({ aliases, shared }: Subject, stored: Version): boolean {
  // The hash of a link that many episodes share says nothing about one of them.
  return aliases?.digests.some(({ slot, ofUrl }) => slot === stored.key && !(ofUrl && shared)) === true;
}

/** Whether a stored version is a version of this item. */
export function isSameItem(subject: Subject, stored: Version): boolean {
  const item = subject.evidence;
  if (stored.kind === "bare" && (hasId(subject, stored.key) || isImportedHash(subject, stored))) return true;
  if (stored.kind === "key" && stored.key === subject.aliases?.formerKey && stored.hashOf === "") {
    return !differ(stored.title, item.title);
  }
  if (item.kind === "title" || stored.kind === "title") {
    if (item.kind === stored.kind) return item.id === stored.id;
    return (item.kind === "bare" || stored.kind === "bare") && hasKey(subject, stored);
  }
  if (item.kind === "url" || item.kind === "id") return isSameByEvidence(subject, stored);
  if (hasKey(subject, stored)) return true;
  // A KEY that someone typed may be an id, in any source unless they name one.
  const isId = item.kind === "bare" && hasKey(subject, { ...stored, key: stored.id, spelling: "" });
  return isId && (item.source === "" || item.source === stored.source);
}

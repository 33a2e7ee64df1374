// The verdicts, written plainly and with no code from core: a list of versions, searched from end to end.
// The rules say that a check stores "what later verdicts need", and not exactly what. So the model keeps what a store
// must know apart from what it may know, and gives every verdict that this allows: nearly always one.

import { FIELDS } from "./history.ts";
import {
  areOtherHeadlines,
  differ,
  equal,
  isSame,
  type Plain,
  type Reading,
  shareId,
  shareName,
  shareUrl,
} from "./same-item.ts";

export interface Rules {
  readonly updates: "any" | "latest" | "ignore";
  readonly cooldown: number;
}

interface Version extends Plain {
  readonly time: number;
  /** Otherwise a store may or may not have it. */
  certain: boolean;
  /** It was never surfaced. */
  learned?: boolean;
  /** `supposed`: it is earlier in the poll that is being judged. `settled`: a mark of another listing has ended it. */
  state?: "supposed" | "pending" | "recorded" | "settled";
  /** The listing that it came from. */
  readonly origin: Plain;
  /** The versions that it was or may have been a version of when it came. */
  readonly kin: readonly Plain[];
}

interface Matches {
  readonly possible: readonly Version[];
  readonly certain: readonly Version[];
}

/** An item in its poll. */
export interface Listed<Item extends Plain = Plain> {
  readonly item: Item;
  /** Its poll lists its id at another URL too. */
  readonly sharesId?: boolean;
}

const MAX_RENAMES = 3;
const valuesOf = (item: Plain): string => JSON.stringify([item.source_id, ...FIELDS.map((field) => item[field])]);
const isPending = ({ state }: Version): boolean => state === "pending";
const newest = (versions: readonly Version[]): number => Math.max(...versions.map(({ time }) => time));

export class Reference {
  now = 0;
  readonly #rules: Rules;
  #versions: Version[] = [];
  readonly #tombstones: Version[] = [];
  /** Entries that have shared their URL with another. */
  readonly #sharers: Plain[] = [];
  readonly #idSharers: Plain[] = [];

  constructor(rules: Rules) {
    this.#rules = rules;
  }

  /** Takes in what a poll shows as a whole. */
  survey<Item extends Plain>(poll: readonly Item[]): Listed<Item>[] {
    this.#sharers.push(...poll.filter((item) => poll.some((other) => shareUrl(item, other))));
    const listed = poll.map((item) => ({ item, sharesId: poll.some((other) => shareId(item, other)) }));
    this.#idSharers.push(...listed.filter(({ sharesId }) => sharesId).map(({ item }) => item));
    return listed;
  }

  /** The verdicts that the rules allow: n(ew), u(pdated) or s(een). */
  allowed(listed: Listed): string {
    const { item } = listed;
    const matches = this.#versionsOf(listed);
    const { possible, certain } = matches;
    const verdicts = certain.length === 0 ? "n" : "";
    if (possible.length === 0) return verdicts;
    if (this.#rules.updates === "ignore") return `${verdicts}s`;
    const mustUpdate = this.#isEdit(item, matches, true) || isHeadline(item, certain, possible);
    const mayUpdate = this.#isEdit(item, matches, false) || isHeadline(item, possible, certain);
    return verdicts + (mayUpdate ? "u" : "") + (mustUpdate ? "" : "s");
  }

  /** What a check may say of a known item: the version that it is counts as fresh for as long as that is pending. */
  allowedIfKnown(listed: Listed): string {
    const { possible, certain } = this.#versionsOf(listed);
    const { content, title } = listed.item;
    if (!possible.some(isPending)) return "s";
    const isAlike = (stored: Version): boolean => stored.content === content && stored.title === title;
    const last = certain.findLast(isAlike);
    const listable = last ? possible.filter((stored) => isAlike(stored) && stored.time >= last.time) : possible;
    // What was learned has the time of the version that it adds to.
    const outcomes = listable.flatMap(({ time }) => {
      const versions = possible.filter((stored) => stored.time === time && stored.state);
      return [...versions.map(isPending), ...(versions.some((one) => certain.includes(one)) ? [] : [false])];
    });
    const wasSurelyShown = certain.some(({ state }) => state === "recorded");
    const wasMaybeShown = possible.some(({ state }) => state === "recorded" || state === "settled");
    const fresh = (wasSurelyShown ? "" : "n") + (wasMaybeShown ? "u" : "");
    return (outcomes.includes(true) ? fresh : "") + (outcomes.includes(false) ? "s" : "");
  }

  /** Whether two listings may both be of one pending version. */
  sharePending(a: Listed, b: Listed): boolean {
    const { possible } = this.#versionsOf(a);
    return this.#versionsOf(b).possible.some((stored) => isPending(stored) && possible.includes(stored));
  }

  /** A pending version counts in later verdicts just as if it had been delivered. */
  record(listed: Listed, state: Version["state"], certain = true): void {
    this.#versions.push({ ...this.#versionFor(listed), time: this.now, certain, state });
  }

  /** The version of this listing is no longer pending. */
  pay(item: Plain, isUnsurfaced: boolean): void {
    for (const version of this.#versions.filter((one) => one.origin === item && isPending(one)))
      Object.assign(version, { state: isUnsurfaced ? "settled" : "recorded", learned: isUnsurfaced });
  }

  /** The version of this listing was forgotten along with another of its item. */
  remove(item: Plain): void {
    const doomed = this.#versions.filter(({ origin }) => origin === item);
    this.#bury(doomed, doomed);
  }

  /** Whether a listing may come after this one in an item's history, directly or not. */
  maybeKin(listed: Listed, earlier: Plain): boolean {
    return this.maybeSame(listed, earlier) || this.#versionFor(listed).kin.includes(earlier);
  }

  /** Of a known item, a store must keep the first text that it can compare and its first new names, and may keep the rest. */
  learn(listed: Listed, counts = true, state?: "settled"): void {
    const { item } = listed;
    const { possible, certain } = this.#versionsOf(listed);
    if (possible.length === 0) return;
    if (!state && !listed.sharesId && certain.some((stored) => valuesOf(stored) === valuesOf(item))) return;
    const isFirstText = item.content !== undefined && !possible.some((stored) => isComparable(item, stored));
    const time = newest(possible);
    const isNeeded =
      counts &&
      newest(certain) === time &&
      ((isFirstText && this.#rules.updates !== "ignore") || isNewName(item, possible));
    this.#versions.push({ ...this.#versionFor(listed), time, certain: isNeeded, learned: true, state });
  }

  /** Whatever `work` records or learns is undone afterwards. */
  supposing(work: () => void): void {
    const before = [...this.#versions];
    work();
    this.#versions = before;
  }

  forget(item: Plain): void {
    const listed = { item };
    const doomed = this.#versions.filter((stored) => this.maybeSame(listed, stored));
    this.#bury(
      doomed,
      doomed.filter((stored) => this.surelySame(listed, stored)),
    );
  }

  #bury(doomed: readonly Version[], gone: readonly Version[]): void {
    this.#tombstones.push(...doomed.map((stored) => ({ ...stored, time: this.now })));
    this.#versions = this.#versions
      .filter((stored) => !gone.includes(stored))
      .map((stored) => (doomed.includes(stored) ? { ...stored, certain: false } : stored));
  }

  maybeSame(listed: Listed, stored: Plain): boolean {
    const { item } = listed;
    if (!shareName(item, stored)) return false;
    return this.#readings(listed, stored).some((reading) => isSame(item, stored, reading));
  }

  surelySame(listed: Listed, stored: Plain): boolean {
    const { item } = listed;
    // A version that lacked a field need not stand for every value of it, once another has the field.
    const isRefined = (["id", "published", "media"] as const).some(
      (field) =>
        item[field] &&
        !stored[field] &&
        this.#versions.some((other) => completes(other, stored, field) && !this.#isAlways(listed, other)),
    );
    return !isRefined && this.#isAlways(listed, stored);
  }

  #isAlways(listed: Listed, stored: Plain): boolean {
    return this.#readings(listed, stored).every((reading) => isSame(listed.item, stored, reading));
  }

  #versionFor(listed: Listed): Plain & Pick<Version, "origin" | "kin"> {
    const matches = [...this.#versions, ...this.#tombstones].filter((stored) => this.maybeSame(listed, stored));
    const kin = [...new Set(matches.flatMap((stored) => [stored.origin, ...stored.kin]))];
    return { ...listed.item, origin: listed.item, kin };
  }

  /** A version from a source that shares its URL may be stored as shared, which then holds for every source. */
  #readings({ item, sharesId }: Listed, stored: Plain): Reading[] {
    const sharers = this.#sharers.filter((sharer) => equal(sharer, item, "url"));
    const isOwn = sharers.some(({ source_id }) => source_id === item.source_id);
    const sharing = isOwn
      ? [true]
      : sharers.some(({ source_id }) => source_id === stored.source_id)
        ? [true, false]
        : [false];
    // A shared id is remembered only with a version that has it.
    const wasIdShared = this.#idSharers.some((one) => equal(one, item, "id") && one.source_id === item.source_id);
    const idSharing = sharesId ? [true] : wasIdShared ? [true, false] : [false];
    return sharing.flatMap((shared) => idSharing.map((sharedId) => ({ shared, sharedId })));
  }

  #versionsOf(listed: Listed): Matches {
    const forgotten = newest(this.#tombstones.filter((stone) => this.maybeSame(listed, stone)));
    const possible = this.#versions.filter(
      (stored) => stored.time > this.now - this.#rules.cooldown && this.maybeSame(listed, stored),
    );
    const isCertain = (stored: Version): boolean =>
      stored.certain && stored.time > forgotten && this.surelySame(listed, stored);
    return { possible, certain: possible.filter(isCertain) };
  }

  /** Whether a version has another text, and none that still counts has this one. */
  #isEdit(item: Plain, { possible, certain }: Matches, surely: boolean): boolean {
    const [compared, excusing] = surely ? [certain, possible] : [possible, certain];
    const others = compared.filter((stored) => isComparable(item, stored) && differ(item, stored, "content"));
    const isLater = (a: Version, b: Version): boolean =>
      (a.time - b.time || this.#versions.indexOf(a) - this.#versions.indexOf(b)) > 0;
    // Under `latest`, what was learned beside the last version may or may not count as that version.
    const isLast = (stored: Version): boolean =>
      surely
        ? !others.some((other) => !other.learned && isLater(other, stored))
        : isComparable(item, stored) && !others.some((other) => other.learned || isLater(other, stored));
    const counts = (stored: Version): boolean => this.#rules.updates === "any" || isLast(stored);
    return others.length > 0 && !excusing.some((stored) => equal(item, stored, "content") && counts(stored));
  }
}

function isNewName(item: Plain, versions: readonly Version[]): boolean {
  const own = versions.filter(({ source_id }) => source_id === item.source_id);
  const isNamed = own.some((stored) => equal(item, stored, "id") && (!item.url || equal(item, stored, "url")));
  const lessons = new Set(own.filter(({ learned }) => learned).map(valuesOf));
  return !item.key && item.id !== undefined && !isNamed && lessons.size < MAX_RENAMES;
}

const completes = (fuller: Plain, vague: Plain, field: keyof Plain): boolean =>
  fuller.url === vague.url &&
  fuller[field] !== undefined &&
  !(["id", "published", "media", "source_id", "title"] as const).some((part) => differ(fuller, vague, part));

const isComparable = (item: Plain, stored: Plain): boolean =>
  stored.content !== undefined && (!differ(item, stored, "source_id") || equal(item, stored, "id"));

/** Whether it is news by its title against one of `compared`, and against all of `excusing`. */
function isHeadline(item: Plain, compared: readonly Plain[], excusing: readonly Plain[]): boolean {
  const titled = (versions: readonly Plain[]): Plain[] =>
    versions.filter(({ title, source_id }) => title && source_id === item.source_id);
  const isOther = ({ title = "" }: Plain): boolean => item.title !== undefined && areOtherHeadlines(item.title, title);
  if (excusing.some((stored) => equal(item, stored, "title"))) return false;
  if (!titled(compared).some(isOther) || !titled(excusing).every(isOther)) return false;
  if (!item.key && item.url && !item.id && !item.content) return true;
  const hasMoved = (stored: Plain): boolean => !item.key && differ(item, stored, "url");
  const moved = titled(compared).some(hasMoved);
  if (moved && (compared.length > excusing.length || titled(excusing).every(hasMoved))) return true;
  const dated = titled([...compared, ...excusing]).filter(({ published }) => published);
  const isRedated = (stored: Plain): boolean => differ(item, stored, "published");
  return titled(compared).some(isRedated) && (compared.length > excusing.length || dated.every(isRedated));
}

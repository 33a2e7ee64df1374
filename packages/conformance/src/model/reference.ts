// The verdicts, written plainly and with no code from core: a list of versions, searched from end to end.
// The rules say that a check stores "what later verdicts need", and not exactly what. So the model keeps what a store
// must know apart from what it may know, and gives every verdict that this allows: nearly always one.

import { areOtherHeadlines, differ, equal, isSame, type Plain, type Reading, shareId, shareUrl } from "./same-item.ts";

export interface Rules {
  readonly updates: "any" | "latest" | "ignore";
  readonly cooldown: number;
}

interface Version extends Plain {
  readonly time: number;
  /** Otherwise a store may or may not have it. */
  certain: boolean;
  /** It was never surfaced. */
  readonly learned?: boolean;
}

interface Matches {
  readonly possible: readonly Version[];
  readonly certain: readonly Version[];
}

/** An item in its poll. */
export interface Listed {
  readonly item: Plain;
  /** Its poll lists its id at another URL too. */
  readonly sharesId?: boolean;
}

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
  survey(poll: readonly Plain[]): Listed[] {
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

  record({ item }: Listed, certain = true): void {
    this.#versions.push({ ...item, time: this.now, certain });
  }

  /** Of a known item, a store must keep the first text that it can compare, and may keep the rest. */
  learn(listed: Listed, counts = true): void {
    const { item } = listed;
    const { possible, certain } = this.#versionsOf(listed);
    if (possible.length === 0) return;
    const isFirstText = item.content !== undefined && !possible.some((stored) => isComparable(item, stored));
    const time = newest(possible);
    const isNeeded = counts && isFirstText && this.#rules.updates !== "ignore" && newest(certain) === time;
    this.#versions.push({ ...item, time, certain: isNeeded, learned: true });
  }

  /** Whatever `work` records or learns is undone afterwards. */
  supposing(work: () => void): void {
    const before = structuredClone(this.#versions);
    work();
    this.#versions = before;
  }

  forget(item: Plain): void {
    const listed = { item };
    const doomed = this.#versions.filter((stored) => this.maybeSame(listed, stored));
    const gone = doomed.filter((stored) => this.surelySame(listed, stored));
    this.#tombstones.push(...doomed.map((stored) => ({ ...stored, time: this.now })));
    this.#versions = this.#versions
      .filter((stored) => !gone.includes(stored))
      .map((stored) => (doomed.includes(stored) ? { ...stored, certain: false } : stored));
  }

  maybeSame(listed: Listed, stored: Plain): boolean {
    return this.#readings(listed).some((reading) => isSame(listed.item, stored, reading));
  }

  surelySame(listed: Listed, stored: Plain): boolean {
    const { item } = listed;
    // A version that lacked a field need not stand for every value of it, once another has the field.
    const isRefined = (["id", "published", "media"] as const).some(
      (field) =>
        item[field] && !stored[field] && this.#versions.some((other) => other.url === stored.url && other[field]),
    );
    return !isRefined && this.#readings(listed).every((reading) => isSame(item, stored, reading));
  }

  /** A URL that one source shares may be taken as shared for the others. */
  #readings({ item, sharesId }: Listed): Reading[] {
    const sharers = this.#sharers.filter((sharer) => equal(sharer, item, "url"));
    const isOwn = sharers.some(({ source_id }) => source_id === item.source_id);
    const sharing = isOwn ? [true] : sharers.length > 0 ? [true, false] : [false];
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
    const isLater = (a: Version, b: Version): boolean => this.#versions.indexOf(a) > this.#versions.indexOf(b);
    // Under `latest`, what was learned beside the last version may or may not count as that version.
    const isLast = (stored: Version): boolean =>
      surely
        ? !others.some((other) => !other.learned && isLater(other, stored))
        : isComparable(item, stored) && !others.some((other) => other.learned || isLater(other, stored));
    const counts = (stored: Version): boolean => this.#rules.updates === "any" || isLast(stored);
    return others.length > 0 && !excusing.some((stored) => equal(item, stored, "content") && counts(stored));
  }
}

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

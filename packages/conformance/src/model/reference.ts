// The rules, written plainly and with no code from core: a list of versions, searched from end to end.

/** An item whose values are canonical already. */
export interface Plain {
  readonly key?: string | undefined;
  readonly url?: string | undefined;
  readonly id?: string | undefined;
  readonly source_id?: string | undefined;
  readonly title?: string | undefined;
  readonly content?: string | undefined;
  readonly content_hash?: string | undefined;
}

export interface Rules {
  readonly updates: "any" | "latest" | "ignore";
  readonly cooldown: number;
}

interface Version extends Plain {
  readonly time: number;
}

const hashOf = ({ content_hash, content }: Plain): string | undefined => content_hash ?? content;
const bothAnd = (a: unknown, b: unknown, relation: "equal" | "differ"): boolean =>
  a !== undefined && b !== undefined && (a === b) === (relation === "equal");

function textAgrees(a: Plain, b: Plain): boolean {
  return a.title || b.title ? a.title === b.title : bothAnd(hashOf(a), hashOf(b), "equal");
}

function isSame(item: Plain, stored: Plain, shared: boolean): boolean {
  if (item.key || stored.key) return item.key === stored.key;
  const sameId = bothAnd(item.id, stored.id, "equal");
  const sameSource = item.source_id === stored.source_id;
  if (!item.url || !stored.url) return sameId && sameSource;
  if (item.url !== stored.url) return sameId && sameSource && textAgrees(item, stored);
  if (shared && item.id) return sameId;
  if (shared && item.title) return item.title === stored.title;
  if (!bothAnd(item.id, stored.id, "differ") || !sameSource) return true;
  return item.source_id !== undefined && textAgrees(item, stored);
}

function isShared(item: Plain, batch: readonly Plain[]): boolean {
  const listed = batch.filter(({ key, url, source_id }) => !key && url === item.url && source_id === item.source_id);
  return listed.some((a) => listed.some((b) => (a.id && b.id ? a.id !== b.id : bothAnd(a.title, b.title, "differ"))));
}

function isComparable(item: Plain, stored: Plain): boolean {
  const sameKind = (item.content_hash === undefined) === (stored.content_hash === undefined);
  return hashOf(stored) !== undefined && sameKind && !bothAnd(item.source_id, stored.source_id, "differ");
}

export class Reference {
  versions: Version[] = [];
  readonly #tombstones: Version[] = [];
  readonly #rules: Rules;

  constructor(rules: Rules) {
    this.#rules = rules;
  }

  /** The batch's verdicts as letters, and the versions after marking it. Undefined where the rules allow either. */
  judge(batch: readonly Plain[], now: number): { letters: string; versions: Version[] } | undefined {
    const { updates, cooldown } = this.#rules;
    const versions = [...this.versions];
    let letters = "";
    for (const [item, counts] of this.#counting(batch)) {
      const shared = isShared(item, batch);
      const own = (all: Version[]): Version[] => all.filter((stored) => isSame(item, stored, shared));
      const newest = (all: Version[]): number => Math.max(...all.map(({ time }) => time));
      const forgotten = newest(own(this.#tombstones));
      const live = own(versions).filter(({ time }) => time > forgotten && time > now - cooldown);
      const comparable = live.filter((stored) => isComparable(item, stored));
      const last = comparable.filter(({ time }) => time === newest(comparable));
      const isKnown = (stored: Version): boolean => hashOf(stored) === hashOf(item);
      const surface = (letter: string): void => {
        letters += letter;
        versions.push({ ...item, time: Math.max(now, forgotten + 1, newest(own(versions)) + 1) });
      };

      if (!counts) letters += "s";
      else if (live.length === 0) surface("n");
      else if (updates === "ignore" || hashOf(item) === undefined) letters += "s";
      else if (comparable.length === 0) {
        letters += "s";
        versions.push({ ...item, time: newest(live) });
      } else if (updates === "latest" && last.some(isKnown) !== last.every(isKnown)) return undefined;
      else if ((updates === "latest" ? last : live).some(isKnown)) letters += "s";
      else surface("u");
    }
    return { letters, versions };
  }

  /** Under `latest`, only an item's last occurrence counts. */
  #counting(batch: readonly Plain[]): [Plain, boolean][] {
    const later: [Plain, boolean][] = [];
    for (const item of batch.toReversed()) {
      const recurs = later.some(([other, counts]) => counts && isSame(item, other, isShared(item, batch)));
      later.unshift([item, this.#rules.updates !== "latest" || !recurs]);
    }
    return later;
  }

  /** Whether anything was stored. */
  forget(item: Plain, now: number): boolean {
    const gone = this.versions.filter((stored) => isSame(item, stored, false));
    this.versions = this.versions.filter((stored) => !gone.includes(stored));
    this.#tombstones.push(...gone.map((stored) => ({ ...stored, time: Math.max(now, stored.time) })));
    return gone.length > 0;
  }
}

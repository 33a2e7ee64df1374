import { SITE } from "../items.ts";
import type { Random } from "../random.ts";
import type { Plain } from "./same-item.ts";

const OPERATIONS = [
  "check",
  "filter",
  "filter",
  "mark",
  "process",
  "process",
  "process",
  "processPending",
  "claim",
  "enqueue",
  "forget",
  "prune",
] as const;
const TITLES = [
  "storm closes the port",
  "storm closes port again",
  "storm closes 2 ports",
  "storm closes 3 ports",
  "new mayor",
];
export const FIELDS = ["url", "id", "title", "published", "media", "content"] as const;

export interface Entry extends Plain {
  /** Tells this listing from every other, and is no evidence. */
  readonly serial: number;
  /** Whether it is given in another spelling. */
  readonly disguised?: boolean | undefined;
}

export interface Step {
  readonly operation: (typeof OPERATIONS)[number];
  readonly poll: readonly Entry[];
  /** Named only by an empty poll. */
  readonly source: string | undefined;
  /** Lets a call with one item take others. */
  readonly queue: true | undefined;
  /** The turns, counted from 0, at which the receiver fails. */
  readonly failing: readonly number[];
  readonly limit: number | undefined;
}

/** Every other one has a time of day. */
const dayOf = (day: number): string => new Date(Date.UTC(2025, 0, day + 1, 8 * (day % 2))).toISOString();

/** Three sources whose lists move on and are edited, from so few values that their items keep meeting. */
export function randomHistory(random: Random, length: number): Step[] {
  const lists = new Map<string | undefined, Plain[]>();
  let serial = 0;
  return Array.from({ length }, (_, step): Step => {
    const oneIn = (count: number): boolean => random.below(count) === 0;
    const near = (): number => random.below(8) + Math.floor(step / 2);
    const values = {
      url: () => SITE + near(),
      id: () => `${oneIn(3) ? "urn:" : ""}id-${near()}`,
      title: () => random.pick(TITLES),
      published: () => dayOf(random.below(3)),
      media: () => `/${random.below(3)}.mp3`,
      content: () => random.pick(["one", "two", "three"]),
    };
    const edited = (item: Plain, field: (typeof FIELDS)[number]): Plain => {
      const next = { ...item, [field]: oneIn(field === "url" ? 8 : 3) ? undefined : values[field]() };
      return (next.url ?? next.id) ? next : item;
    };
    const created = (source_id: string | undefined): Plain =>
      FIELDS.toReversed().reduce(edited, {
        source_id,
        url: values.url(),
        key: oneIn(15) ? `key-${near()}` : undefined,
      });

    const source = random.pick([undefined, "x", "x", "x", "y"]);
    let list = lists.get(source) ?? [created(source), created(source), created(source)];
    const change = random.below(10);
    if (change === 0) list = list.map((item) => ({ ...item, id: item.id && `made-${serial++}` }));
    else if (change === 1) list = list.map((item) => ({ ...item, published: item.published && dayOf(3 + step) }));
    else if (change < 7) list = [created(source), ...list].slice(0, 5);
    if (change > 4) list = list.map((item) => (oneIn(3) ? edited(item, random.pick(FIELDS)) : item));
    lists.set(source, list);

    const shown = oneIn(4) ? [random.pick(list), ...(oneIn(2) ? [random.pick([...lists.values()].flat())] : [])] : list;
    const operation = random.pick(OPERATIONS);
    const isEmpty = operation === "processPending" || oneIn(12);
    return {
      operation,
      poll: isEmpty ? [] : shown.map((item) => ({ ...item, serial: serial++, disguised: oneIn(2) })),
      source: isEmpty ? source : undefined,
      queue: oneIn(4) || undefined,
      failing: Array.from({ length: 12 }, (_, turn) => turn).filter(() => oneIn(3)),
      limit: oneIn(4) ? random.below(3) : undefined,
    };
  });
}

/** The item as a source would give it. */
export function itemOf({ media, disguised, ...item }: Entry): object {
  const { url, title, content, published } = item;
  const spelled = disguised && {
    url: url && `${url}/?utm_source=feed`,
    title: title?.toUpperCase(),
    content: content && `<p>${content}</p>`,
    published: published && new Date(published).toUTCString(),
  };
  const enclosure = media && {
    url: disguised ? `https://cdn.example${media}?token=1` : `https://media.example${media}`,
  };
  return JSON.parse(JSON.stringify({ ...item, ...spelled, enclosure }));
}

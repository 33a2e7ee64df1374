/** Where each role is found in an item, as dotted paths. */
export interface Fields {
  /** Several paths make one key together. A function is for the library only. */
  // biome-ignore lint/suspicious/noExplicitAny: the caller knows what its items are
  readonly key?: string | readonly string[] | ((item: any) => unknown) | undefined;
  readonly url?: string | undefined;
  /** With `false`, the source's ids are left out of every comparison. */
  readonly id?: string | false | undefined;
  readonly title?: string | undefined;
  readonly content?: string | readonly string[] | undefined;
  /** With `false`, items count as undated. */
  readonly date?: string | false | undefined;
  readonly media?: string | undefined;
}

export type Role = keyof Fields;

/** The fields read for a role that `fields` does not map. The first one present wins. */
export const DEFAULT_FIELDS = {
  key: ["key"],
  url: ["html_url", "url", "link"],
  id: ["id", "guid"],
  title: ["title"],
  content: ["content", "body", "description", "summary"],
  date: ["published", "date_published", "published_at", "pubDate", "created_at", "date"],
  media: ["enclosure.url"],
} as const;

/** The paths of a mapping; none for a function, or for a role that is turned off. */
export function pathsIn(mapping: Fields[Role]): readonly string[] {
  return typeof mapping === "string" ? [mapping] : typeof mapping === "object" ? mapping : [];
}

/** Follows a dotted path. A field whose own name has dots, such as a CSV column, wins. */
export function valueAt(value: unknown, path: string): unknown {
  if (typeof value !== "object" || value === null) return undefined;
  const fields = value as Record<string, unknown>;
  if (Object.hasOwn(fields, path)) return fields[path];
  const dot = path.indexOf(".");
  return dot < 0 ? undefined : valueAt(valueAt(fields, path.slice(0, dot)), path.slice(dot + 1));
}

/** The dotted paths of an item's values, for messages that suggest a field. */
export function pathsOf(value: unknown, depth = 3): string[] {
  if (typeof value !== "object" || value === null || Array.isArray(value) || depth === 0) return [];
  return Object.entries(value).flatMap(([name, child]) => {
    const nested = pathsOf(child, depth - 1);
    return nested.length > 0 ? nested.map((path) => `${name}.${path}`) : [name];
  });
}

/** Suggests fields that tell these items apart, those named like ids if there are any. */
export function keyHint(items: readonly unknown[]): string {
  const sample = items.slice(0, 1000);
  const paths = pathsOf(sample[0]).slice(0, 200);
  const areUnique = (...chosen: string[]): boolean => {
    const rows = sample.map((item) => chosen.map((path) => valueAt(item, path)));
    const isUsable = (value: unknown): boolean => value !== "" && ["string", "number", "bigint"].includes(typeof value);
    return new Set(rows.filter((row) => row.every(isUsable)).map(String)).size === sample.length;
  };
  const isIdLike = (path: string): boolean => /(id|key|url|link|number)$/i.test(path);
  const anchor = paths.find(isIdLike);
  const choices = [
    paths.filter((path) => isIdLike(path) && areUnique(path)),
    anchor === undefined ? [] : paths.filter((path) => areUnique(path, anchor)).map((path) => [path, anchor]),
    paths.filter((path) => areUnique(path)),
  ].find((found) => found.length > 0);
  if (!choices) return "Name the field that identifies an item with `fields.key`";
  const options = choices.slice(0, 3).map((choice) => `\`fields.key: ${JSON.stringify(choice)}\``);
  return `Name what is unique here: ${options.join(" or ")}`;
}

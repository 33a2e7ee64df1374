import type { XmlElement } from "./xml-tree.ts";

/** Gives an element's name in lower case, and under the usual prefix of its namespace. */
export type Namer = (element: XmlElement) => string;

export interface Children {
  /** The first child of each name. */
  readonly named: Readonly<Record<string, XmlElement | undefined>>;
  /** Links that have an `href`, as Atom's do. */
  readonly links: XmlElement[];
  readonly categories: XmlElement[];
}

const PREFIXES: readonly (readonly [string, string])[] = [
  ["w3.org/2005/atom", "atom:"],
  ["purl.org/rss/1.0/modules/content", "content:"],
  ["purl.org/dc/elements/1.1", "dc:"],
  ["search.yahoo.com/mrss", "media:"],
  ["itunes.com/dtds/podcast-1.0.dtd", "itunes:"],
  ["purl.org/rss/1.0", ""],
];

export function namerFor(root: XmlElement): Namer {
  const prefixes = new Map<string, string>();
  for (const [name, uri] of Object.entries(root.attributes)) {
    if (!name.startsWith("xmlns:")) continue;
    const namespace = (uri ?? "").toLowerCase().replace(/\/$/, "");
    const usual = PREFIXES.find(([ending]) => namespace.endsWith(ending));
    if (usual) prefixes.set(`${name.slice(6)}:`, usual[1]);
  }
  if (/:(?:feed|entry|urlset|sitemapindex)$/.test(root.tagName)) prefixes.set(root.tagName.replace(/\w+$/, ""), "");
  const names = new Map<string, string>();
  return ({ tagName }) => {
    let name = names.get(tagName);
    if (name === undefined) {
      const prefix = tagName.slice(0, tagName.indexOf(":") + 1);
      name = ((prefixes.get(prefix) ?? prefix) + tagName.slice(prefix.length)).toLowerCase();
      names.set(tagName, name);
    }
    return name;
  };
}

/** A short run ends before this code is compiled, so it makes one pass and allocates little. */
export function childrenOf({ children }: XmlElement, nameOf: Namer): Children {
  const named: Record<string, XmlElement | undefined> = Object.create(null);
  const links: XmlElement[] = [];
  const categories: XmlElement[] = [];
  for (let index = 0; index < children.length; index++) {
    const child = children[index];
    if (typeof child !== "object") continue;
    const name = nameOf(child);
    if ((name === "link" || name === "atom:link") && child.attributes.href) links.push(child);
    else if (name === "category" || name === "dc:subject") categories.push(child);
    else if (child.children.length > 0 || name === "enclosure" || name.includes(":")) named[name] ??= child;
  }
  return { named, links, categories };
}

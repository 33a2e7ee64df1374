import { MAX_DEPTH, tooDeep } from "../refusals.ts";
import { isUrl, type JsonObject } from "../roles.ts";
import { entryOf, type Feed, resolveLink } from "./entry.ts";
import { elementsIn, textOf, type XmlElement } from "./xml-tree.ts";

/** An element's children by name: lower case, and under the usual prefix of their namespace. */
type Children = Map<string, XmlElement[]>;
type Namer = (element: XmlElement) => string;

const PREFIXES: readonly (readonly [RegExp, string])[] = [
  [/w3\.org\/2005\/atom|purl\.org\/atom\/ns/i, "atom:"],
  [/purl\.org\/rss\/1\.0\/modules\/content/i, "content:"],
  [/purl\.org\/rss\/1\.0\/?$/i, ""],
  [/purl\.org\/dc\/elements/i, "dc:"],
  [/search\.yahoo\.com\/mrss/i, "media:"],
  [/itunes\.com\/dtds/i, "itunes:"],
];

export interface XmlFeed extends Feed {
  /** Entries whose title is declared to be HTML. */
  readonly htmlTitled: JsonObject[];
}

/** RSS, RDF and Atom differ in little but names, and real feeds mix them, so one reader takes all three. */
export function xmlFeed(root: XmlElement): XmlFeed {
  const nameOf = namerFor(root);
  const channel = childrenOf(root, nameOf).get("channel")?.[0] ?? root;
  const about = childrenOf(channel, nameOf);
  const declaredBase = baseOf(channel, channel === root ? undefined : baseOf(root, undefined));
  const self = resolveLink(hrefOf(linkElement(about, "self")), declaredBase);
  const site = resolveLink(pageLink(about), declaredBase ?? self);
  const address = [resolveLink(self, site), site].find(isUrl);
  const base = resolveLink(declaredBase, address) ?? address;
  // Ids mean something only within a source, so a feed without a site link still needs a name.
  const source = site ?? self ?? first(about, "id", "title");
  const htmlTitled: JsonObject[] = [];
  const entries = entryElements(root, nameOf, 0).map((element) => {
    const children = childrenOf(element, nameOf);
    const entry = readEntry(element, children, nameOf, baseOf(element, base), source);
    if (children.get("title")?.[0]?.attributes.type?.endsWith("html") && entry.title) htmlTitled.push(entry);
    return entry;
  });
  return { entries, source, htmlTitled };
}

function namerFor(root: XmlElement): Namer {
  const prefixes = new Map<string, string>();
  for (const [name, uri] of Object.entries(root.attributes)) {
    const usual = name.startsWith("xmlns:") ? PREFIXES.find(([pattern]) => pattern.test(uri ?? "")) : undefined;
    if (usual) prefixes.set(`${name.slice(6)}:`, usual[1]);
  }
  if (root.tagName.endsWith(":feed")) prefixes.set(root.tagName.slice(0, -4), "");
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

function childrenOf(element: XmlElement | undefined, nameOf: Namer): Children {
  const children: Children = new Map();
  for (const child of element?.children ?? []) {
    if (typeof child === "string") continue;
    const name = nameOf(child);
    if (!children.get(name)?.push(child)) children.set(name, [child]);
  }
  return children;
}

/** Looks at any depth: RDF keeps entries beside the channel, and a missing end tag puts them inside each other. */
function entryElements(parent: XmlElement, nameOf: Namer, depth: number, found: XmlElement[] = []): XmlElement[] {
  if (depth > MAX_DEPTH) throw tooDeep();
  for (const child of parent.children) {
    if (typeof child === "string") continue;
    const name = nameOf(child);
    if (name === "item" || name === "entry") found.push(child);
    if (child.children.length > 1 || typeof child.children[0] === "object") {
      entryElements(child, nameOf, depth + 1, found);
    }
  }
  return found;
}

function readEntry(
  element: XmlElement,
  children: Children,
  nameOf: Namer,
  base: string | undefined,
  source: string | undefined,
): JsonObject {
  const guid = children.get("guid")?.[0];
  const id = textOf(guid) ?? first(children, "id", "atom:id") ?? element.attributes["rdf:about"]?.trim();
  const permalink = guid && guid.attributes.isPermaLink?.toLowerCase() !== "false" && isUrl(id) ? id : undefined;
  const media = children.has("media:group") ? childrenOf(children.get("media:group")?.[0], nameOf) : children;
  const body = first(children, "content:encoded", "content", "atom:content");
  const summary =
    first(children, "description", "summary", "dc:description", "itunes:summary") ?? first(media, "media:description");
  const author = children.get("author")?.[0];
  return entryOf({
    url: resolveLink(pageLink(children), baseOf(linkElement(children, "alternate"), base)) ?? permalink,
    id,
    title: first(children, "title", "dc:title", "itunes:title") ?? first(media, "media:title"),
    content: body ?? summary,
    summary: body === undefined ? undefined : summary,
    published: first(children, "pubdate", "published", "dc:date", "issued", "updated"),
    updated: first(children, "updated", "atom:updated", "modified"),
    author: author ? authorOf(author, nameOf) : first(children, "dc:creator", "itunes:author"),
    categories: categoriesOf(children),
    enclosure: enclosureOf(children, base),
    image: resolveLink(
      media.get("media:thumbnail")?.[0]?.attributes.url ?? hrefOf(children.get("itunes:image")?.[0]),
      base,
    ),
    comments: resolveLink(first(children, "comments"), base),
    source_id: source,
  });
}

function first(children: Children, ...names: string[]): string | undefined {
  for (const name of names) {
    const text = textOf(children.get(name)?.[0]);
    if (text !== undefined) return text;
  }
  return undefined;
}

function baseOf(element: XmlElement | undefined, outer: string | undefined): string | undefined {
  return resolveLink(element?.attributes["xml:base"]?.trim(), outer) ?? outer;
}

function hrefOf(link: XmlElement | undefined): string | undefined {
  return link?.attributes.href?.trim() || undefined;
}

function linkElement(children: Children, relation: string): XmlElement | undefined {
  const links = [...(children.get("link") ?? []), ...(children.get("atom:link") ?? [])].filter(
    (link) => hrefOf(link) && (link.attributes.rel || "alternate") === relation,
  );
  return links.find((link) => (link.attributes.type ?? "html").includes("html")) ?? links[0];
}

function pageLink(children: Children): string | undefined {
  return textOf(children.get("link")?.find((link) => !hrefOf(link))) ?? hrefOf(linkElement(children, "alternate"));
}

function authorOf(author: XmlElement, nameOf: Namer): string | undefined {
  return elementsIn(author.children).length > 0 ? first(childrenOf(author, nameOf), "name", "email") : textOf(author);
}

function categoriesOf(children: Children): string[] | undefined {
  const categories = (children.get("category") ?? children.get("dc:subject"))?.flatMap(
    (category) => category.attributes.term || textOf(category) || [],
  );
  return categories?.length ? categories : undefined;
}

function enclosureOf(children: Children, base: string | undefined): JsonObject | undefined {
  const element = children.get("enclosure")?.[0] ?? linkElement(children, "enclosure");
  if (!element) return undefined;
  const { url, href, type, length } = element.attributes;
  const link = resolveLink((url ?? href)?.trim(), base);
  return link
    ? entryOf({ url: link, type, length: /^\d{1,15}$/.test(length ?? "") ? Number(length) : null })
    : undefined;
}

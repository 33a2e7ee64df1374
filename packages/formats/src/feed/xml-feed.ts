import { excerpt, tooDeep } from "../refusals.ts";
import { isUrl, type JsonObject } from "../roles.ts";
import { entryOf, type Feed, resolveLink } from "./entry.ts";
import { type Children, childrenOf, type Namer, namerFor } from "./xml-children.ts";
import { elementsIn, FAULT, MAX_TREE_DEPTH, textOf, type XmlElement } from "./xml-tree.ts";

/** In an entry's place is a string if it is unreadable, saying why, and nothing if it repeats another. */
export interface XmlFeed extends Feed<JsonObject | string | undefined> {
  /** Entries whose title is declared to be HTML. */
  readonly htmlTitled: JsonObject[];
}

/** RSS, RDF and Atom differ in little but names, and real feeds mix them, so one reader takes all three. */
export function xmlFeed(root: XmlElement): XmlFeed {
  const nameOf = namerFor(root);
  const isEntry = nameOf(root) === "entry";
  // A lone entry's own link and id say nothing about its source.
  const { named } = childrenOf(root, nameOf);
  const channel = isEntry ? (named.source ?? { ...root, children: [] }) : (named.channel ?? root);
  const about = childrenOf(channel, nameOf);
  const declaredBase = baseOf(channel, channel === root ? undefined : baseOf(root, undefined));
  const self = hrefOf(linkFor(about, "self"), declaredBase);
  const site = pageLink(about, declaredBase ?? self);
  const address = [resolveLink(self, site), site].find(isUrl);
  const base = resolveLink(declaredBase, address) ?? address;
  // Ids mean something only within a source, so a feed without a site link still needs a name.
  const source = site ?? self ?? textOf(about.named.id ?? about.named.title);
  const htmlTitled: JsonObject[] = [];
  const entries = (isEntry ? [root] : entryElements(root, nameOf, 0, false, [])).map((element) => {
    const children = childrenOf(element, nameOf);
    const entry = readEntry(element, children, nameOf, baseOf(element, base), source);
    if (entry.title && children.named.title?.attributes.type?.endsWith("html")) htmlTitled.push(entry);
    return faultOf(element, entry) ?? entry;
  });
  return { entries, source, htmlTitled };
}

export function faultOf({ attributes }: XmlElement, { title, url, id }: JsonObject): string | undefined {
  const fault = attributes[FAULT];
  if (!fault) return undefined;
  const names = [title, url ?? id].flatMap((name) => (typeof name === "string" ? excerpt(name, 200) : []));
  return `the entry ${names.length > 0 ? `(${names.join(", ")}) ` : ""}${excerpt(fault)}`;
}

/** Looks at any depth: RDF keeps entries beside the channel, and a misplaced end tag puts them inside each other. */
function entryElements(
  { children }: XmlElement,
  nameOf: Namer,
  depth: number,
  inEntry: boolean,
  found: XmlElement[],
): XmlElement[] {
  if (depth > MAX_TREE_DEPTH) throw tooDeep();
  for (let index = 0; index < children.length; index++) {
    const child = children[index];
    if (typeof child !== "object") continue;
    const name = nameOf(child);
    // Without fields, it is a word in another entry's text.
    const isEntry = (name === "item" || name === "entry") && (!inEntry || elementsIn(child.children).length > 0);
    if (isEntry) found.push(child);
    if (child.children.length > 1 || typeof child.children[0] === "object") {
      entryElements(child, nameOf, depth + 1, inEntry || isEntry, found);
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
  const { named } = children;
  const id = textOf(named.guid ?? named.id ?? named["atom:id"]) ?? element.attributes["rdf:about"]?.trim();
  const isPermalink = named.guid && named.guid.attributes.isPermaLink?.toLowerCase() !== "false";
  const media = named["media:group"] ? childrenOf(named["media:group"], nameOf).named : named;
  const body = textOf(named["content:encoded"]) ?? textOf(named.content ?? named["atom:content"]);
  const summary =
    textOf(named.description ?? named.summary) ??
    textOf(named["dc:description"] ?? named["itunes:summary"] ?? media["media:description"]);
  const image = media["media:thumbnail"]?.attributes.url ?? named["itunes:image"]?.attributes.href;
  return entryOf({
    url: pageLink(children, base) ?? (isPermalink && isUrl(id) ? id : undefined),
    id,
    title: textOf(named.title ?? named["dc:title"] ?? named["itunes:title"] ?? media["media:title"]),
    content: body ?? summary,
    summary: body === undefined ? undefined : summary,
    published: textOf(
      named.pubdate ??
        named.published ??
        named["dc:date"] ??
        named.issued ??
        named.updated ??
        named["atom:published"] ??
        named["dcterms:issued"],
    ),
    updated: textOf(named.updated ?? named["atom:updated"] ?? named.modified ?? named["dcterms:modified"]),
    author: authorOf(named.author ?? named["dc:creator"] ?? named["itunes:author"], nameOf),
    categories: categoriesOf(children),
    enclosure: enclosureOf(named.enclosure ?? linkFor(children, "enclosure") ?? named["enc:enclosure"], base),
    image: image && resolveLink(image, base),
    comments: named.comments && resolveLink(textOf(named.comments), base),
    source_id: source,
  });
}

function baseOf(element: XmlElement, outer: string | undefined): string | undefined {
  const own = element.attributes["xml:base"];
  return own ? resolveLink(own.trim(), outer) : outer;
}

function hrefOf(link: XmlElement | undefined, base: string | undefined): string | undefined {
  return link && resolveLink(link.attributes.href?.trim(), baseOf(link, base));
}

/** Atom allows a registered relation to be spelled as its address. */
const RELATION_PREFIX = "http://www.iana.org/assignments/relation/";

function linkFor({ links }: Children, relation: string): XmlElement | undefined {
  if (links.length === 0) return undefined;
  const related = links.filter(
    (link) => (link.attributes.rel || "alternate").replace(RELATION_PREFIX, "") === relation,
  );
  return related.find((link) => (link.attributes.type ?? "html").includes("html")) ?? related[0];
}

function pageLink(children: Children, base: string | undefined): string | undefined {
  return resolveLink(textOf(children.named.link), base) ?? hrefOf(linkFor(children, "alternate"), base);
}

function authorOf(author: XmlElement | undefined, nameOf: Namer): string | undefined {
  if (!author) return undefined;
  const { name, email } = childrenOf(author, nameOf).named;
  return textOf(name ?? email ?? author);
}

function categoriesOf({ categories }: Children): string[] | undefined {
  if (categories.length === 0) return undefined;
  const names = categories.flatMap((category) => category.attributes.term || textOf(category) || []);
  return names.length > 0 ? names : undefined;
}

function enclosureOf(element: XmlElement | undefined, base: string | undefined): JsonObject | undefined {
  if (!element) return undefined;
  const { url, href, type, length } = element.attributes;
  const link = resolveLink((url ?? href ?? element.attributes["rdf:resource"])?.trim(), base);
  const bytes = /^\d{1,15}$/.test(length ?? "") ? Number(length) : undefined;
  return link ? entryOf({ url: link, type, length: bytes }) : undefined;
}

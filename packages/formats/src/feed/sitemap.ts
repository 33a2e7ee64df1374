import { invalidInput, listed } from "../refusals.ts";
import { isUrl, type JsonObject } from "../roles.ts";
import { entryOf } from "./entry.ts";
import { childrenOf, namerFor } from "./xml-children.ts";
import { faultOf, type XmlFeed } from "./xml-feed.ts";
import { elementsIn, textOf, type XmlElement } from "./xml-tree.ts";

/**
 * `lastmod` is a date and no content, as many sites stamp every page at each build. The source is the site, so that
 * a page keeps it when it moves to another of the site's sitemaps.
 */
export function sitemap(root: XmlElement): XmlFeed {
  const nameOf = namerFor(root);
  const listedAlready = new Set<string | undefined>();
  const entries: XmlFeed["entries"] = [];
  for (const element of elementsIn(root.children).filter((child) => nameOf(child) === "url")) {
    const { named } = childrenOf(element, nameOf);
    const news = named["news:news"] && childrenOf(named["news:news"], nameOf).named;
    const url = textOf(named.loc);
    // Listed twice with two dates, a page would pass for two items that share a link.
    const repeated = url !== undefined && listedAlready.has(url);
    listedAlready.add(url);
    const entry: JsonObject = entryOf({
      url,
      title: textOf(news?.["news:title"]),
      published: textOf(news?.["news:publication_date"]),
      updated: textOf(named.lastmod),
      source_id: isUrl(url) && URL.canParse(url) ? `sitemap:${new URL(url).host}` : undefined,
    });
    entries.push(repeated ? undefined : (faultOf(element, entry) ?? entry));
  }
  const source = entries.map((entry) => (entry as JsonObject | undefined)?.source_id).find(Boolean);
  return { entries, source: source as string | undefined, htmlTitled: [] };
}

/** Taken as items, its few entries would make every new page "nothing new". */
export function refuseSitemapIndex(root: XmlElement): never {
  const nameOf = namerFor(root);
  const addresses = elementsIn(root.children).flatMap((child) => textOf(childrenOf(child, nameOf).named.loc) ?? []);
  throw invalidInput(
    `this is a sitemap index, which lists sitemaps and no pages. Fetch those and pass them: ${listed(addresses) || "it names none"}.`,
  );
}

import { emptyChunk, type ReadChunk } from "../input.ts";
import { cutOff, excerpt, htmlPage, invalidInput } from "../refusals.ts";
import type { JsonObject } from "../roles.ts";
import { refuseSitemapIndex, sitemap } from "./sitemap.ts";
import { xmlFeed } from "./xml-feed.ts";
import { parseXml } from "./xml-parse.ts";
import { elementsIn, type XmlElement } from "./xml-tree.ts";

const FEED_ROOT = /^(?:[\w.-]+:)?(?:rss|feed|rdf|entry|urlset|sitemapindex)$/i;
const HTML_ROOT = /^(?:html|head|body|title|h1|center)$/i;

/** One chunk for each feed: `curl A B` prints two. */
export async function readFeeds(text: string): Promise<ReadChunk[]> {
  const { roots, unclosed } = await parseXml(text);
  if (roots.some((root) => HTML_ROOT.test(root.tagName))) throw htmlPage();
  const feeds = roots.filter((root) => FEED_ROOT.test(root.tagName));
  if (feeds.length === 0) {
    const found = roots[0] ? `its root element is <${excerpt(roots[0].tagName)}>` : "it has no root element";
    throw invalidInput(
      `this is not an RSS, Atom or RDF feed, or a sitemap: ${found}. Check the source, or pass \`format: "lines"\` if each line is an item.`,
    );
  }
  if (unclosed) throw cutOff(`the XML ends before </${excerpt(unclosed)}>`);
  // A script that appends to a feed may do so after its end tag.
  let last: XmlElement | undefined;
  for (const root of roots) {
    if (FEED_ROOT.test(root.tagName)) last = root;
    else if (root.tagName === "item") last?.children.push(root);
  }
  return Promise.all(feeds.map(chunkOf));
}

async function chunkOf(root: XmlElement): Promise<ReadChunk> {
  if (/sitemapindex$/i.test(root.tagName)) refuseSitemapIndex(root);
  const { entries, source, htmlTitled } = /urlset$/i.test(root.tagName) ? sitemap(root) : xmlFeed(root);
  const hasChannel = elementsIn(root.children).some((child) => /channel$/i.test(child.tagName));
  if (entries.length === 0 && !hasChannel && /(?:rss|rdf)$/i.test(root.tagName)) {
    throw invalidInput("the feed has no <channel>, so it is an error reply or no feed at all. Check the source.");
  }
  await makeTitlesPlain(htmlTitled.filter((entry) => /[<&]/.test(entry.title as string)));
  const chunk = emptyChunk("feed", "item");
  entries.forEach((value, index) => {
    if (typeof value === "string") chunk.invalid.push({ position: index + 1, reason: value });
    else if (value) chunk.items.push({ value, position: index + 1 });
  });
  return source === undefined ? chunk : { ...chunk, source };
}

async function makeTitlesPlain(entries: JsonObject[]): Promise<void> {
  if (entries.length === 0) return;
  const { decodeHTMLStrict } = await import("entities");
  for (const entry of entries) {
    const html = entry.title as string;
    entry.title = decodeHTMLStrict(html.replace(/<\/?[a-z][^<>]*>/gi, "")).trim() || html;
  }
}

import { emptyChunk, type ReadChunk } from "../input.ts";
import { cutOff, excerpt, htmlPage, invalidInput } from "../refusals.ts";
import type { JsonObject } from "../roles.ts";
import { xmlFeed } from "./xml-feed.ts";
import { parseXml } from "./xml-parse.ts";
import { elementsIn, type XmlElement } from "./xml-tree.ts";

const FEED_ROOT = /^(?:[\w.-]+:)?(?:rss|feed|rdf)$/i;
const HTML_ROOT = /^(?:html|head|body|title|h1|center)$/i;

/** One chunk for each feed: `curl A B` prints two. */
export async function readFeeds(text: string): Promise<ReadChunk[]> {
  const { roots, unclosed } = await parseXml(text);
  if (roots.some((root) => HTML_ROOT.test(root.tagName))) throw htmlPage();
  const feeds = roots.filter((root) => FEED_ROOT.test(root.tagName));
  if (feeds.length === 0) {
    const found = roots[0] ? `its root element is <${excerpt(roots[0].tagName)}>` : "it has no root element";
    throw invalidInput(
      `this is not an RSS, Atom or RDF feed: ${found}. Check the source, or pass --format lines if each line is an item.`,
    );
  }
  if (unclosed) throw cutOff(`the XML ends before </${excerpt(unclosed.tagName)}>`);
  return Promise.all(feeds.map(chunkOf));
}

async function chunkOf(root: XmlElement): Promise<ReadChunk> {
  const { entries, source, htmlTitled } = xmlFeed(root);
  const hasChannel = elementsIn(root.children).some((child) => /channel$/i.test(child.tagName));
  if (entries.length === 0 && !hasChannel && !/feed$/i.test(root.tagName)) {
    throw invalidInput("the feed has no <channel>, so it is an error reply or no feed at all. Check the source.");
  }
  await makeTitlesPlain(htmlTitled.filter((entry) => /[<&]/.test(entry.title as string)));
  const items = entries.map((value, index) => ({ value, position: index + 1 }));
  return { ...emptyChunk("feed", "item"), items, ...(source === undefined ? {} : { source }) };
}

async function makeTitlesPlain(entries: JsonObject[]): Promise<void> {
  if (entries.length === 0) return;
  const { decodeHTMLStrict } = await import("entities");
  for (const entry of entries) {
    const html = entry.title as string;
    entry.title = decodeHTMLStrict(html.replace(/<\/?[a-z][^<>]*>/gi, "")).trim() || html;
  }
}

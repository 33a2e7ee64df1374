import { parse } from "txml/txml";
import { repaired } from "./xml-repair.ts";
import { elementsIn, type XmlElement, type XmlNode } from "./xml-tree.ts";

export interface XmlDocument {
  /** More than one where feeds were concatenated, or a server added something. */
  readonly roots: XmlElement[];
  /** The root that the text ended in. */
  readonly unclosed?: XmlElement | undefined;
}

const RAW_TEXT_TAG = /<(?:script|style)[\s>/=]/;
const CDATA = /<!\[CDATA\[[\s\S]*?(?:\]\]>|$)/g;
const END = "seen-end-of-input";

/** txml is several times faster from a cold start; htmlparser2 takes whatever txml cannot finish. */
export async function parseXml(text: string): Promise<XmlDocument> {
  const xml = await repaired(text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text);
  const roots = wellFormedRoots(xml);
  return roots ? { roots } : (await import("./xml-lenient.ts")).parseLeniently(xml);
}

function wellFormedRoots(xml: string): XmlElement[] | undefined {
  // txml reads these two as HTML does, and starts over when one is not closed.
  if (RAW_TEXT_TAG.test(xml) && RAW_TEXT_TAG.test(xml.replace(CDATA, ""))) return undefined;
  try {
    // txml accepts text that stops anywhere. The marker is at the top level only if everything before it was closed.
    const nodes = parse(`${xml}<${END}/>`, { selfClosingTags: [], keepWhitespace: true, decodeEntities: true });
    const roots = elementsIn(nodes as XmlNode[]).filter((root) => root.tagName[0] !== "?");
    return roots.pop()?.tagName === END ? roots : undefined;
  } catch {
    return undefined;
  }
}

import { parse } from "txml/txml";
import { invalidInput, tooDeep } from "../refusals.ts";
import { withXmlEntities } from "./xml-entities.ts";
import { mended } from "./xml-mend.ts";
import { elementsIn, type XmlElement, type XmlNode } from "./xml-tree.ts";

export interface XmlDocument {
  /** More than one where feeds were concatenated, or a server added something. */
  readonly roots: XmlElement[];
  /** The name of the root that the text ended in. */
  readonly unclosed: string | undefined;
}

const END = "seen-end-of-input";

export async function parseXml(text: string): Promise<XmlDocument> {
  const { xml, doctypes, unclosed } = mended(text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text);
  const expanded = await withXmlEntities(xml, doctypes);
  // A declared entity may stand for markup.
  return { roots: rootsOf(doctypes.includes("<!ENTITY") ? mended(expanded).xml : expanded), unclosed };
}

function rootsOf(xml: string): XmlElement[] {
  let cause: unknown;
  try {
    // txml accepts text that stops anywhere. The marker is at the top level only if everything before it was closed.
    const nodes = parse(`${xml}<${END}/>`, { selfClosingTags: [], keepWhitespace: true, decodeEntities: true });
    const roots = elementsIn(nodes as XmlNode[]).filter((root) => root.tagName[0] !== "?");
    if (roots.pop()?.tagName === END) return roots;
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep();
    cause = error;
  }
  throw invalidInput("the XML is broken beyond repair. Check the source.", cause);
}

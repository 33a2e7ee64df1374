import { Parser } from "htmlparser2";
import { cutOff, MAX_DEPTH, tooDeep } from "../refusals.ts";
import type { XmlDocument } from "./xml-parse.ts";
import type { XmlElement } from "./xml-tree.ts";

/** Reads XML whose tags do not all match, as when a description holds raw HTML. */
export function parseLeniently(xml: string): XmlDocument {
  const roots: XmlElement[] = [];
  const open: XmlElement[] = [];
  const parser = new Parser(
    {
      onopentag(tagName, attributes) {
        const element: XmlElement = { tagName, attributes, children: [] };
        (open.at(-1)?.children ?? roots).push(element);
        if (open.push(element) > MAX_DEPTH) throw tooDeep();
      },
      ontext: (text) => open.at(-1)?.children.push(text),
      onclosetag: () => open.pop(),
    },
    { xmlMode: true },
  );
  // The parser is never ended, as that would close what the text left open.
  parser.write(xml);
  // It closes an element on reading the name of the end tag, before the ">".
  if (open.length === 0 && xml.lastIndexOf("<") > xml.lastIndexOf(">")) throw cutOff("the XML ends inside a tag");
  return { roots, unclosed: open[0] };
}

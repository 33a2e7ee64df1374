import { MAX_DEPTH, tooDeep } from "../refusals.ts";

export interface XmlElement {
  readonly tagName: string;
  readonly attributes: Readonly<Record<string, string | null>>;
  readonly children: XmlNode[];
}
export type XmlNode = XmlElement | string;

/** The attribute that says why an entry could not be mended. */
export const FAULT = "seen-fault";
/** Ends the names `script` and `style` while parsing, as txml would read those elements by HTML's rules. */
export const PLAIN_SUFFIX = "\0";

/** An entry may be as deep as the limit, and so may what holds it. */
export const MAX_TREE_DEPTH = 2 * MAX_DEPTH + 2;

const VOID_TAG = /^(?:br|hr|img|input|meta|source|wbr)$/i;

export function elementsIn(nodes: readonly XmlNode[]): XmlElement[] {
  return nodes.filter((node) => typeof node !== "string");
}

/** An element's text. Markup inside it, which feeds often leave unescaped, is kept as markup. */
export function textOf(element: XmlElement | undefined): string | undefined {
  if (element === undefined) return undefined;
  const { children } = element;
  const only = children.length === 1 ? children[0] : undefined;
  if (typeof only === "string") return only.trim() || undefined;
  const isText = children.every((node) => typeof node === "string");
  return (isText ? children.join("") : markupOf(children, 1)).trim() || undefined;
}

function markupOf(nodes: readonly XmlNode[], depth: number): string {
  if (depth > MAX_TREE_DEPTH) throw tooDeep();
  return nodes
    .map((node) => {
      if (typeof node === "string") return escaped(node);
      const attributes = Object.entries(node.attributes).map(
        ([name, value]) => ` ${name}="${escaped(value ?? "").replaceAll('"', "&quot;")}"`,
      );
      const name = node.tagName.replace(PLAIN_SUFFIX, "");
      const end = VOID_TAG.test(name) ? "" : `</${name}>`;
      return `<${name}${attributes.join("")}>${markupOf(node.children, depth + 1)}${end}`;
    })
    .join("");
}

function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

import { overLimit } from "../refusals.ts";

const MAX_EXPANSION = 1024 * 1024;
const MAX_ENTITY_DEPTH = 16;

// Sections to step over; then entities that XML does not predefine, and a "<" that starts no tag.
const FAULTS =
  /<!\[CDATA\[[\s\S]*?(?:\]\]>|$)|<!--[\s\S]*?(?:-->|$)|&(?!(?:amp|lt|gt|quot|apos);)([A-Za-z_][\w.-]{0,63});|<(?![A-Za-z_/!?\u00c0-\uffff])/g;
const DECLARATION = /<!ENTITY\s+([\w.-]+)\s+(?:"([^"]*)"|'([^']*)')/g;

/**
 * Rewrites what real feeds hold and XML parsers disagree on: HTML's entities, the document's own entities and a
 * bare "<". External entities are never fetched; they stay as written.
 */
export async function repaired(xml: string): Promise<string> {
  let faulty = false;
  for (const [match] of xml.matchAll(FAULTS)) {
    faulty = match[0] === "&" || match === "<";
    if (faulty) break;
  }
  if (!faulty) return xml;

  const { decodeHTMLStrict, escapeUTF8 } = await import("entities");
  const declared = new Map<string, string>();
  for (const [, name = "", double, single] of xml.matchAll(DECLARATION)) declared.set(name, double ?? single ?? "");
  let budget = MAX_EXPANSION;
  const repair = (text: string, depth: number): string =>
    text.replace(FAULTS, (match, name: string | undefined) => {
      if (name === undefined) return match === "<" ? "&lt;" : match;
      const value = declared.get(name);
      if (value === undefined) return escapeUTF8(decodeHTMLStrict(match));
      budget -= value.length + 1;
      if (budget < 0 || depth === MAX_ENTITY_DEPTH) {
        throw overLimit(
          "the XML's entities expand beyond 1 MiB or 16 levels, which no real feed needs. Check the source.",
        );
      }
      return repair(value, depth + 1);
    });
  return repair(xml, 0);
}

import { overLimit } from "../refusals.ts";

const MAX_EXPANSION = 1024 * 1024;
const MAX_ENTITY_DEPTH = 16;

// Sections to step over, and entities that XML does not predefine.
const FAULTS =
  /<!\[CDATA\[[\s\S]*?(?:\]\]>|$)|<!--[\s\S]*?(?:-->|$)|&(?!(?:amp|lt|gt|quot|apos);)([A-Za-z_][\w.-]{0,63});/g;
const DECLARATION = /<!ENTITY\s+([\w.-]+)\s+(?:"([^"]*)"|'([^']*)')/g;

/** Rewrites HTML's entities and those that `doctypes` declare. External ones are never fetched; they stay as written. */
export async function withXmlEntities(xml: string, doctypes: string): Promise<string> {
  let faulty = false;
  for (const [match] of xml.matchAll(FAULTS)) {
    faulty = match[0] === "&";
    if (faulty) break;
  }
  if (!faulty) return xml;

  const { decodeHTMLStrict, escapeUTF8 } = await import("entities");
  const declared = new Map<string, string>();
  for (const [, name = "", double, single] of doctypes.matchAll(DECLARATION))
    declared.set(name, double ?? single ?? "");
  let budget = MAX_EXPANSION;
  const repair = (text: string, depth: number): string =>
    text.replace(FAULTS, (match, name: string | undefined) => {
      if (name === undefined) return match;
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

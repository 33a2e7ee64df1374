/** What a "<" starts. Only what the parser is sure to end at the same place counts as markup. */
export interface Tag {
  readonly kind: "start" | "empty" | "end";
  readonly name: string;
  readonly at: number;
  readonly end: number;
  /** The tag as it must be rewritten, where its attributes are irregular. */
  readonly rewritten?: string;
}

const NAME = String.raw`[A-Za-z_\u00c0-\uffff][^\s<>/="']*`;
const REGULAR_TAG = new RegExp(
  String.raw`<(/?)(${NAME})(?:[ \t\n]+[A-Za-z][\w:.-]*=(?:"[^"<]*"|'[^'<]*')){0,200}[ \t\n]*/?>`,
  "y",
);
// A quote that was cut off runs into an end tag, which no value holds.
const QUOTED = `"[^"<]*(?:<(?!/)[^"<]*){0,50}"|'[^'<]*(?:<(?!/)[^'<]*){0,50}'`;
const IRREGULAR_TAG = new RegExp(
  String.raw`<(/?)(${NAME})(?=[ \t\n/>])[^<>=]*(?:=(?:\s*(?:${QUOTED})|(?!\s*["']))[^<>=]*){0,200}>`,
  "y",
);
const VALUE = new RegExp(String.raw`=\s*(${QUOTED})`, "g");
const INSTRUCTION = /<\?[^<>=]*(?:=(?:(?!\s*["'])|(?=\s*(?:"[^"<>]*"|'[^'<>]*')))[^<>=]*){0,200}>|<![a-z][^<>[]*>/iy;

export function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at;
  return sticky.exec(text);
}

export function tagAt(xml: string, at: number): Tag | undefined {
  const regular = matchAt(REGULAR_TAG, xml, at);
  const match = regular ?? matchAt(IRREGULAR_TAG, xml, at);
  if (!match) return undefined;
  const end = at + match[0].length;
  const kind = match[1] ? "end" : xml[end - 2] === "/" || xml[end - 2] === "?" ? "empty" : "start";
  const tag = { kind, name: match[2] as string, at, end } as const;
  return regular ? tag : { ...tag, rewritten: match[0].replace(VALUE, withInertValue) };
}

function withInertValue(_: string, quoted: string): string {
  const value = quoted.slice(1, -1).replace(/[<>="']/g, (character) => `&#${character.charCodeAt(0)};`);
  return `="${value}"`;
}

/** Where the processing instruction or declaration at `at` ends, if it is whole. */
export function instructionEnd(xml: string, at: number): number | undefined {
  return matchAt(INSTRUCTION, xml, at) ? INSTRUCTION.lastIndex : undefined;
}

/** Finds a pattern's next match, for positions that only grow, and scans no text twice. */
export function finder(xml: string, pattern: RegExp): (from: number) => RegExpExecArray | null {
  const search = new RegExp(pattern, "gi");
  let found: RegExpExecArray | null | undefined;
  return (from) => {
    if (found === undefined || (found !== null && found.index < from)) found = matchAt(search, xml, from);
    return found;
  };
}

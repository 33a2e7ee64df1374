import { cutOff } from "../refusals.ts";
import { Nesting } from "./xml-nesting.ts";
import { finder, instructionEnd, matchAt, tagAt } from "./xml-tokens.ts";

export interface Mended {
  /** Well-formed, and without its document type declarations. */
  readonly xml: string;
  readonly doctypes: string;
  /** The root that the text ended in. */
  readonly unclosed: string | undefined;
}

/** A kind of text that runs to its own closing mark, whatever tags it passes. */
interface Section {
  readonly opener: string;
  readonly nextCloser: ReturnType<typeof finder>;
  /** What it holds if it has run past its own end. */
  readonly overrun: RegExp;
  /** Any that starts before here is known to be cut off. */
  cutUntil: number;
}

const DOCTYPE = /<!DOCTYPE[^[>]*(?:\[[\s\S]*?\]\s*)?>/iy;
const ENTRY_OR_CDATA = /<(?:(?:[\w.-]{1,40}:)?(?:item|entry|url)[\s>]|!\[CDATA\[)/i;
const ENTRY_OR_COMMENT = /<(?:(?:[\w.-]{1,40}:)?(?:item|entry|url)[\s>]|!--)/i;
const END_TAG = /\s*<\//y;
const ANY_TAG = /<(\/?)([A-Za-z_][\w:.-]*)(?=(>\s*<)?)/g;

/**
 * Makes a feed well-formed, and leaves one that is as it stands. Publishers shorten descriptions in the middle of a
 * tag, a quote or a comment, and an XML parser then takes the entries that follow for the rest of it.
 */
export function mended(xml: string): Mended {
  const edits: Edit[] = [];
  const replace = (from: number, to: number, text: string): void => void edits.push({ from, to, text });
  const nesting = new Nesting(xml, replace);
  const cdata: Section = {
    opener: "<![CDATA[",
    nextCloser: finder(xml, /\]\]>/),
    overrun: ENTRY_OR_CDATA,
    cutUntil: 0,
  };
  const comment: Section = { opener: "<!--", nextCloser: finder(xml, /-->/), overrun: ENTRY_OR_COMMENT, cutUntil: 0 };
  const lastTagEnd = xml.lastIndexOf(">");
  let doctypes = "";

  /** Each of these gives the end of what starts at `at`, or nothing if its "<" is to be text. */
  const sectionEnd = (section: Section, at: number): number | undefined => {
    if (at < section.cutUntil) return undefined;
    const start = at + section.opener.length;
    const closer = section.nextCloser(start)?.index;
    const body = xml.slice(start, closer);
    const endsField = closer !== undefined && matchAt(END_TAG, xml, closer + 3) !== null;
    const cut =
      cutIn(body, closer !== undefined, section.overrun, nesting) ??
      (endsField && section === cdata ? swallowedEntryIn(body, nesting) : undefined);
    if (cut === undefined) {
      if (closer === undefined) throw cutOff("the XML ends inside a comment or CDATA section");
      return closer + 3;
    }
    section.cutUntil = start + cut;
    if (section === comment || !nesting.inField) return undefined;
    replace(section.cutUntil, section.cutUntil, "]]>");
    return section.cutUntil;
  };
  const markupEnd = (at: number): number | undefined => {
    const tag = tagAt(xml, at);
    if (tag) {
      nesting.add(tag);
      return tag.end;
    }
    if (xml.startsWith(cdata.opener, at)) return sectionEnd(cdata, at);
    if (xml.startsWith(comment.opener, at)) return sectionEnd(comment, at);
    if (nesting.root !== undefined) return instructionEnd(xml, at);
    if (at > lastTagEnd && /[a-z/!?]/i.test(xml[at + 1] ?? "")) throw cutOff("the XML ends inside a tag");
    if (xml.slice(at, at + 9).toUpperCase() !== "<!DOCTYPE") return instructionEnd(xml, at);
    const doctype = matchAt(DOCTYPE, xml, at)?.[0];
    if (!doctype) throw cutOff("the XML ends inside its DOCTYPE");
    doctypes += doctype;
    replace(at, at + doctype.length, "");
    return at + doctype.length;
  };

  for (let at = xml.indexOf("<"); at >= 0; ) {
    const end = markupEnd(at);
    if (end === undefined) replace(at, at + 1, "&lt;");
    at = xml.indexOf("<", end ?? at + 1);
  }
  const unclosed = nesting.root;
  nesting.finish();
  return { xml: edited(xml, edits), doctypes, unclosed };
}

/**
 * Where a section was cut off: at the end tag of the field that holds it. A section that has a closing mark counts
 * as whole unless another entry or another section starts after that tag, since its text may be about feeds.
 */
function cutIn(body: string, closed: boolean, overrun: RegExp, nesting: Nesting): number | undefined {
  const runsOn = (text: string): boolean => !closed || overrun.test(text);
  if (!runsOn(body)) return undefined;
  const opened = new Map<string, number>();
  for (const { 1: slash, 2: name = "", 3: beforeTag, index } of body.matchAll(ANY_TAG)) {
    const count = opened.get(name) ?? 0;
    if (!slash || count > 0) opened.set(name, count + (slash ? -1 : 1));
    else if (beforeTag && nesting.wouldEndEntryOrField(name)) return runsOn(body.slice(index)) ? index : undefined;
  }
  return undefined;
}

/** Where an entry stops dead inside CDATA, the closing mark is that of a section in the next entry, which is open. */
function swallowedEntryIn(body: string, nesting: Nesting): number | undefined {
  if (!body.includes("<![CDATA[")) return undefined;
  const tags = [...body.matchAll(ANY_TAG)].filter((tag) => nesting.isEntryName(tag[2] as string));
  const last = tags.at(-1);
  return last && !last[1] && body.includes("<![CDATA[", last.index) ? tags.find((tag) => !tag[1])?.index : undefined;
}

interface Edit {
  readonly from: number;
  readonly to: number;
  readonly text: string;
}

/** Insertions at one place keep their order. Of replacements that overlap, the first to start counts, and then the latest made. */
function edited(xml: string, edits: Edit[]): string {
  const insertions = edits.filter(({ from, to }) => from === to);
  const replacements = edits.filter(({ from, to }) => from < to).reverse();
  const pieces: string[] = [];
  let done = 0;
  for (const { from, to, text } of [...insertions, ...replacements].sort((a, b) => a.from - b.from)) {
    if (from < done) continue;
    pieces.push(xml.slice(done, from), text);
    done = to;
  }
  return pieces.join("") + xml.slice(done);
}

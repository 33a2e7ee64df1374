import { MAX_DEPTH, tooDeep } from "../refusals.ts";
import { finder, matchAt, type Tag } from "./xml-tokens.ts";
import { FAULT, PLAIN_SUFFIX } from "./xml-tree.ts";

export type Replace = (from: number, to: number, text: string) => void;

interface Open {
  readonly tag: Tag;
  /** The name as the parser will see it. */
  readonly name: string;
  readonly depth: number;
  /** The innermost entry that it is, or is in. */
  entry: Open | undefined;
  height: number;
  nextTag?: number | undefined;
  firstEntry?: number | undefined;
  lastEntryEnd?: number | undefined;
  faulty?: boolean;
}

const FEED_ENTRY = /^(?:[\w.-]+:)?(?:item|entry)$/i;
const SITEMAP_ENTRY = /^(?:[\w.-]+:)?url$/i;
/** An entry's end tag, which gives a first group, or a start tag that a field follows. */
const ENTRY_TAG = /<(\/)(?:[\w.-]+:)?(?:item|entry)\s*>|<(?:[\w.-]+:)?(?:item|entry)(?:\s[^<>]*)?>\s*<[^/]/;
const CHANNEL = /(?:^|:)channel$/i;
const NEXT_TAG = /\s*<(\/?)([^\s<>/]*)/y;

/** Pairs a document's tags, and adds or removes end tags so that no fault reaches beyond its own entry. */
export class Nesting {
  readonly #xml: string;
  readonly #replace: Replace;
  readonly #stack: Open[] = [];
  readonly #byName = new Map<string, Open[]>();
  readonly #nextEntryTag: ReturnType<typeof finder>;
  #entryName = FEED_ENTRY;
  #lastStart: Open | undefined;

  constructor(xml: string, replace: Replace) {
    this.#xml = xml;
    this.#replace = replace;
    this.#nextEntryTag = finder(xml, ENTRY_TAG);
  }

  get root(): string | undefined {
    return this.#stack[0]?.tag.name;
  }

  get inField(): boolean {
    const top = this.#stack.at(-1);
    return top !== undefined && this.#isField(top);
  }

  isEntryName(name: string): boolean {
    return this.#entryName.test(name);
  }

  /** Whether an end tag of this name would close the current entry or a field. */
  wouldEndEntryOrField(name: string): boolean {
    const open = this.#innermost(name);
    const entry = this.#stack.at(-1)?.entry;
    return open !== undefined && (entry ? open.depth >= entry.depth : this.#isField(open));
  }

  add(tag: Tag): void {
    if (this.#lastStart) this.#lastStart.nextTag ??= tag.at;
    if (tag.kind === "end") this.#end(tag);
    else if (tag.kind === "start") this.#start(tag);
    else if (tag.rewritten) this.#replace(tag.at, tag.end, tag.rewritten);
  }

  /** Closes whatever the text left open. */
  finish(): void {
    this.#closeInside(-1, this.#xml.length);
  }

  #isField(open: Open): boolean {
    return open.depth > 0 && open.entry !== open && !CHANNEL.test(open.name);
  }

  #innermost(name: string): Open | undefined {
    return this.#byName.get(name.toLowerCase())?.at(-1);
  }

  #start(tag: Tag): void {
    const parent = this.#stack.at(-1);
    if (!parent) this.#entryName = /urlset$/i.test(tag.name) ? SITEMAP_ENTRY : FEED_ENTRY;
    const name = tag.name === "script" || tag.name === "style" ? tag.name + PLAIN_SUFFIX : tag.name;
    if (tag.rewritten || name !== tag.name) {
      const written = tag.rewritten ?? this.#xml.slice(tag.at, tag.end);
      this.#replace(tag.at, tag.end, `<${name}${written.slice(tag.name.length + 1)}`);
    }
    const open: Open = { tag, name, depth: this.#stack.length, entry: parent?.entry, height: 1 };
    // Inside an entry, "<item>" may be a word of its text. A real one goes on with a field.
    if (this.isEntryName(name) && (!open.entry || matchAt(NEXT_TAG, this.#xml, tag.end)?.[1] === "")) {
      open.entry = open;
      if (parent) parent.firstEntry ??= tag.at;
    }
    this.#stack.push(open);
    this.#lastStart = open;
    const key = tag.name.toLowerCase();
    if (!this.#byName.get(key)?.push(open)) this.#byName.set(key, [open]);
  }

  #end(tag: Tag): void {
    const top = this.#stack.at(-1);
    const open = this.#innermost(tag.name);
    if (!open || !top || (open !== top && !this.#reaches(tag, open, top))) {
      this.#stray(tag, top);
      return;
    }
    this.#closeInside(open.depth, tag.at);
    if (tag.name !== open.name || tag.rewritten) this.#replace(tag.at, tag.end, `</${open.name}>`);
    if (open.height > MAX_DEPTH && open.entry !== open) this.#cutOut(open, tag.end);
    const parent = this.#pop(open.entry === open ? 0 : open.height);
    if (parent && open.entry === open) parent.lastEntryEnd = tag.end;
  }

  /** Whether an end tag closes `open` and all that is open inside it, rather than being part of a text. */
  #reaches(tag: Tag, open: Open, { entry }: Open): boolean {
    if (!entry || open.depth > entry.depth) return true;
    if (open !== entry) return !open.entry && !this.#nextEntryTag(tag.end)?.[1];
    const next = matchAt(NEXT_TAG, this.#xml, tag.end);
    const textGoesOn = !next || (next[1] === "/" && this.wouldEndEntryOrField(next[2] as string));
    return !textGoesOn || !this.#nextEntryTag(tag.end)?.[1];
  }

  /** An entry's end tag after loose fields means that its start tag is broken or missing. */
  #stray(tag: Tag, top: Open | undefined): void {
    const from = top?.lastEntryEnd;
    const lost = top && !top.entry && this.isEntryName(tag.name) && (this.#lastStart?.tag.at ?? 0) >= (from ?? 0);
    if (!lost) this.#replace(tag.at, tag.end, "");
    else if (from === undefined) this.#replace(tag.at, tag.end, `<${tag.name} ${FAULT}="has no start tag"/>`);
    else {
      this.#replace(from, from, `<${tag.name}>`);
      this.#replace(tag.at, tag.end, `</${tag.name}>`);
    }
    if (lost) top.lastEntryEnd = tag.end;
  }

  /** An unclosed entry ends at the next entry, and other unclosed markup at the next tag. */
  #closeInside(depth: number, at: number): void {
    while (this.#stack.length > depth + 1) {
      const open = this.#stack.at(-1) as Open;
      const isEntry = open.entry === open;
      const holds = open.depth === 0 || (!open.entry && CHANNEL.test(open.name));
      const end = holds ? at : ((isEntry ? open.firstEntry : open.nextTag) ?? at);
      this.#replace(end, end, `</${open.name}>`);
      const parent = this.#pop(isEntry ? 0 : Math.max(1, open.height - 1));
      if (parent) parent.firstEntry ??= open.firstEntry;
    }
  }

  #pop(height: number): Open | undefined {
    const { tag } = this.#stack.pop() as Open;
    this.#byName.get(tag.name.toLowerCase())?.pop();
    const parent = this.#stack.at(-1);
    if (parent && parent.height <= height) parent.height = height + 1;
    return parent;
  }

  #cutOut(open: Open, end: number): void {
    const { entry } = open;
    if (!entry) throw tooDeep();
    this.#replace(open.tag.at, end, "");
    open.height = 0;
    if (entry.faulty) return;
    entry.faulty = true;
    const fault = `is nested more than ${MAX_DEPTH} levels deep`;
    this.#replace(entry.tag.at, entry.tag.end, `<${entry.name} ${FAULT}="${fault}">`);
  }
}

import { invalidInput } from "./refusals.ts";

/** Formats that spread a record over several lines. Read as lines, their records would hide parts of each other. */
const FOREIGN_FORMATS: readonly (readonly [name: string, start: RegExp])[] = [
  ["a calendar (iCalendar)", /^BEGIN:V(?:CALENDAR|EVENT|TODO|JOURNAL)\s*[\r\n]/i],
  ["an address book (vCard)", /^BEGIN:VCARD\s*[\r\n]/i],
  ["a mailbox (mbox)", /^From \S+ +\w{3} \w{3} [ \d]?\d \d\d:\d\d.*[\r\n]+[\w-]+: /],
  ["a bibliography (BibTeX)", /^@[a-z]+\s*\{[^\s,{}]+,\s*\w+\s*=/i],
  ["a bibliography (RIS)", /^TY {2}- \w+\s+\w\w {2}- /],
  ["a PDF document", /^%PDF-\d/],
];

export function refuseForeignFormat(start: string): void {
  const [name] = FOREIGN_FORMATS.find(([, pattern]) => pattern.test(start)) ?? [];
  if (name === undefined) return;
  throw invalidInput(
    `this is ${name}, which seen does not read. Convert it to JSON or CSV, or pass \`format: "lines"\` if each line is an item.`,
  );
}

import { expect, it } from "vitest";
import { records, values } from "./read.ts";

it.each([
  ["calendar", "\ufeffBEGIN:VCALENDAR\r\nVERSION:2.0\r\nEND:VCALENDAR\r\n"],
  ["calendar", "\nbegin:vevent\nuid:1\nend:vevent\n"],
  ["vCard", "BEGIN:VCARD\nFN:Front desk\nEND:VCARD\n"],
  ["mbox", "From desk@a.example Fri Mar  6 19:58:02 2020\nSubject: Hello\n"],
  ["BibTeX", "@article{queues2020,\n  title = {Queues}\n}\n"],
  ["RIS", "TY  - JOUR\nTI  - Queues\nER  - \n"],
  ["PDF", "%PDF-1.4\n1 0 obj\n"],
])("a file is refused by the name %s, unless it is said to be lines", async (name, text) => {
  for (const options of [{}, { trustSeen: true }, { name: "export.csv" }, { format: "feed" }] as const) {
    await expect(values(text, options)).rejects.toThrow(name);
  }
  await expect(records(text)).rejects.toThrow(name);
  expect(await values(text, { format: "lines" })).toHaveLength(text.trim().split("\n").length);
});

it.each(["BEGIN:VCALENDAR explained", "From here to there", "@channel {urgent}"])("%s is a line", async (line) => {
  expect(await values(`${line}\nnext\n`)).toEqual([line, "next"]);
});

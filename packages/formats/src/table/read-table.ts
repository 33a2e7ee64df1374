import type { Fields } from "@seen/core";
import Papa from "papaparse";
import { emptyChunk, type InputChunk } from "../input.ts";
import { cutOff, invalidInput } from "../refusals.ts";
import { foldName, isUrl, pathsFor, ROLES } from "../roles.ts";
import { layoutOf } from "./layout.ts";

const DELIMITERS = { csv: [",", ";", "\t", "|"], tsv: ["\t", ",", ";"] };
/** Read by these exact names, as no mapping covers them. */
const FIXED_NAMES = ["source_id", "content_hash"];

/** Rows are numbered as a spreadsheet shows them. `otherHeadings` help to find the header. */
export function readTable(
  whole: string,
  format: "csv" | "tsv",
  fields: Fields | undefined,
  otherHeadings: readonly string[] = [],
): { chunk: InputChunk; hasHeader: boolean } {
  const separator = /^"?sep=(.)"?[,;\t]*(?=[\r\n])/i.exec(whole);
  const text = whole.slice(separator?.[0].length).replace(/\r\n?/g, "\n");
  const roleNames = ROLES.flatMap((role) => [...pathsFor(role, fields), ...pathsFor(role, {})]);
  const known = new Set([...roleNames, ...otherHeadings].flatMap((name) => [name.toLowerCase(), foldName(name)]));
  const { delimiter, header } = layoutOf(text, separator?.[1] ? [separator[1]] : DELIMITERS[format], known);
  const rows = rowsOf(text, delimiter);
  const headings = rows[header] ?? [];
  const names = header < 0 ? namesByPosition(rows) : namesIn(headings);

  const chunk = { ...emptyChunk("row"), fields: mappingFor(names, fields) };
  const body = rows
    .map((cells, index) => ({ cells, position: index + 1 }))
    .slice(header + 1)
    // A header comes again where files were joined.
    .filter(({ cells }) => cells.some(Boolean) && cells.some((cell, column) => cell !== headings[column]));
  const short = body.filter(({ cells }) => cells.length < names.length);
  if (short.length === 1 && short[0]?.position === rows.length) {
    throw cutOff(`row ${rows.length}, the last, has too few cells and no line break`);
  }
  for (const { cells, position } of body) {
    if (cells.slice(names.length).some(Boolean)) {
      const reason = `${cells.length} cells under ${names.length} headings: put quotes around a cell that holds the delimiter`;
      chunk.invalid.push({ position, reason });
    } else {
      const members = names.map((name, column) => [name, cells[column] ?? ""] as const);
      const value = Object.fromEntries(members.filter(([, cell], column) => cell !== "" || headings[column]));
      chunk.items.push({ value, position });
    }
  }
  return { chunk, hasHeader: header >= 0 };
}

function rowsOf(text: string, delimiter: string): string[][] {
  const config = { delimiter, newline: "\n" } as const;
  let { data, errors } = Papa.parse<string[]>(text, config);
  const [fault] = errors;
  // Tab-separated files often have no quoting at all, and a title may start with a quotation.
  if (fault?.code === "InvalidQuotes" && delimiter === "\t") {
    ({ data } = Papa.parse<string[]>(text, { ...config, fastMode: true }));
  } else if (fault) {
    // Either fault swallows the rows that follow, so it cannot be left to one row.
    const row = `row ${(fault.row ?? 0) + 1}`;
    if (fault.code === "MissingQuotes") throw cutOff(`a quote in ${row} is never closed`);
    throw invalidInput(`${row} has text after a closing quote. Write a quote inside a quoted cell as two ("").`);
  }
  return data.map((row) => row.map((cell) => cell.trim()));
}

function namesIn(headings: readonly string[]): string[] {
  const taken = new Set<string>();
  return headings.map((heading, column) => {
    let name = FIXED_NAMES.find((fixed) => fixed === foldName(heading)) ?? (heading || `column${column + 1}`);
    while (taken.has(name)) name += `_${column + 1}`;
    taken.add(name);
    return name;
  });
}

function namesByPosition(rows: readonly string[][]): string[] {
  const row = rows.find((cells) => cells.some(isUrl)) ?? rows.find((cells) => cells.some(Boolean)) ?? [];
  const link = row.findIndex(isUrl);
  return row.map((_, column) => (column === link ? "url" : `column${column + 1}`));
}

function mappingFor(names: readonly string[], given: Fields | undefined): Fields {
  const letters = (name: string): string => foldName(name).replaceAll("_", "");
  const find = (path: string): string | undefined =>
    names.includes(path) ? path : names.find((name) => letters(name) === letters(path));
  const mapping: Record<string, string | readonly string[]> = {};
  for (const role of ROLES) {
    const paths = given?.[role];
    if (paths !== undefined) {
      mapping[role] = typeof paths === "string" ? (find(paths) ?? paths) : paths.map((path) => find(path) ?? path);
      continue;
    }
    const defaults = pathsFor(role, {});
    const name = defaults.map(find).find(Boolean);
    if (name !== undefined && !defaults.includes(name)) mapping[role] = name;
  }
  return mapping;
}

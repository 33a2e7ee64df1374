import type { Listing } from "@seen/core";
import { plainText, printable } from "@seen/core/app";
import { isLosslessNumber } from "lossless-json";
import { clipped } from "./views.ts";

const MAX_LENGTH = 400;
/** The rest is left for short fields, such as a price or a severity. */
const MAX_PROSE_LENGTH = 280;
const MAX_FIELDS = 200;
const MAX_DEPTH = 8;
const MAX_READ = 20_000;

interface Field {
  readonly name: string;
  readonly text: string;
}

function* fieldsIn(value: unknown, name = "", depth = 0): Generator<Field> {
  if (value === null || value === undefined || name === "_seen" || depth > MAX_DEPTH) return;
  if (typeof value !== "object" || isLosslessNumber(value)) return yield { name, text: String(value) };
  for (const [inner, member] of Object.entries(value))
    yield* fieldsIn(member, Array.isArray(value) ? name : inner, depth + 1);
}

const isProse = ({ text }: Field): boolean => text.split(" ", 3).length === 3;
const joined = (fields: readonly Field[]): string => fields.map(({ name, text }) => `${name}: ${text}`).join("; ");

/** One short line by which to judge an item that has no title: its sentences, and then its other fields. */
export function excerptOf(item: unknown, identity: Pick<Listing["identity"], "key" | "url" | "content">) {
  if (typeof item !== "object") return undefined;
  const known = new Set([identity.key, identity.url]);
  const fields: Field[] = [];
  for (const { name, text } of fieldsIn(item)) {
    if (known.has(text)) continue;
    const isContent = text === identity.content;
    const start = text.slice(0, MAX_READ);
    const field = { name, text: (isContent ? plainText(start) : start.replace(/\s+/g, " ")).trim() };
    known.add(text);
    if (field.text === "") continue;
    if ((isContent ? fields.unshift(field) : fields.push(field)) >= MAX_FIELDS) break;
  }
  const prose = clipped(joined(fields.filter(isProse)), MAX_PROSE_LENGTH);
  const line = [prose, joined(fields.filter((field) => !isProse(field)))].filter(Boolean).join("; ");
  return clipped(printable(line), MAX_LENGTH) || undefined;
}

import { instantOf } from "@seen/core/app";

const YEAR_FIRST =
  /^(\d{4})([-/.])(\d\d?)\2(\d\d?)(?:[T ](\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s*(?:Z|UTC|GMT|([+-]\d\d):?(\d\d)?)?)?$/i;
const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}";
const TIME_OF_DAY = String.raw`\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?(?:\s+(?:[+-]\d{4}|[a-z]{1,4}))?`;
/** The whole text must be the date, as a key or a title may hold one. */
const NAMED_MONTH = new RegExp(
  String.raw`^(?:[a-z]{3},?\s+)?(?:\d\d?[\s-]+${MONTH}[\s-]+|${MONTH} \d\d?,? )(?:\d{4}|(?:\d\d){1,2},?\s+${TIME_OF_DAY})$`,
  "i",
);
const NAMED_ZONE = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d)? (?!UTC|GMT)[A-Z]{3,4}$/;

/** The ISO form of a written date. Dates such as 01/02/2024 have two readings, and so none. No zone means UTC. */
export function writtenTime(value: unknown): string | undefined {
  if (typeof value !== "string") return undefined;
  const text = value.trim();
  if (NAMED_MONTH.test(text) || NAMED_ZONE.test(text)) return iso(instantOf(text) || Number.NaN);
  const match = YEAR_FIRST.exec(text);
  if (!match) return undefined;
  const [, year, , month, day, hour, minute, second, fraction = "", zoneHours = "+00", zoneMinutes] = match;
  const two = (digits = "0"): string => digits.padStart(2, "0");
  const date = `${year}-${two(month)}-${two(day)}`;
  // Date.parse rolls 30 February over into March.
  if (!iso(Date.parse(date))?.startsWith(date)) return undefined;
  const time = `${two(hour)}:${two(minute)}:${two(second)}.${fraction.padEnd(3, "0").slice(0, 3)}`;
  return iso(Date.parse(`${date}T${time}${zoneHours}:${two(zoneMinutes)}`));
}

/** A written date, or seconds or milliseconds since 1970 that fall between 2001 and 2096. */
export function timeOf(value: unknown): string | undefined {
  const digits = typeof value === "string" && /^\s*\d+(?:\.\d+)?\s*$/.test(value);
  if (typeof value !== "number" && !digits) return writtenTime(value);
  const milliseconds = [Number(value) * 1000, Number(value)].find((each) => each >= 1e12 && each < 4e12);
  return milliseconds === undefined ? undefined : iso(Math.round(milliseconds));
}

function iso(milliseconds: number): string | undefined {
  return Number.isNaN(milliseconds) ? undefined : new Date(milliseconds).toISOString();
}

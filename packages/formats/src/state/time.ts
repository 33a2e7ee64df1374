const YEAR_FIRST =
  /^(\d{4})([-/.])(\d\d?)\2(\d\d?)(?:[T ](\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s*(?:Z|UTC|GMT|([+-]\d\d):?(\d\d)?)?)?$/i;
const RFC_2822 =
  /^(?:[a-z]{3},?\s+)?\d\d?\s+[a-z]{3}\s+\d{4}\s+\d\d:\d\d(?::\d\d)?\s+(?:[+-]\d{4}|GMT|UTC?|Z|[ECMP][SD]T)$/i;
const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}";
const NAMED_MONTH = new RegExp(String.raw`^(?:\d\d?[ -]${MONTH}[ -]|${MONTH} \d\d?,? )\d{4}$`, "i");

/** The ISO form of a written date. Dates such as 01/02/2024 have two readings, and so none. No zone means UTC. */
export function writtenTime(value: unknown): string | undefined {
  if (typeof value !== "string") return undefined;
  const text = value.trim();
  if (RFC_2822.test(text)) return iso(Date.parse(text));
  if (NAMED_MONTH.test(text)) return iso(Date.parse(`${text} UTC`));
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

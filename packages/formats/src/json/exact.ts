import { isInteger, isLosslessNumber, isSafeNumber, LosslessNumber, parse, stringify } from "lossless-json";

// Sixteen digits or a three-digit exponent. A match inside a string only costs time.
const LONG_NUMBER = /(?:^|[:,[])\s*-?\d(?:[\d.]{15}|[\d.]*[eE][+-]?\d{3})/;

export function mayLoseDigits(text: string): boolean {
  return LONG_NUMBER.test(text);
}

/** Parses valid JSON, with bigint and `LosslessNumber` where a number would be rounded. */
export function parseExact(text: string): unknown {
  return parse(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue });
}

function parseNumber(digits: string): number | bigint | LosslessNumber {
  const number = Number(digits);
  if (Number.isSafeInteger(number) && isInteger(digits)) return number;
  // Converting to bigint takes quadratic time, and no id is this long.
  if (isInteger(digits) && digits.length <= 1000) return BigInt(digits);
  return isSafeNumber(digits) ? number : new LosslessNumber(digits);
}

/** `JSON.stringify` for values that may hold exact numbers. */
export function exactJson(value: unknown): string {
  return stringify(value) ?? "null";
}

/** Turns long decimals into their digits, in place, so that two of them never compare equal by rounding. */
export function withPlainDecimals(value: unknown): unknown {
  if (isLosslessNumber(value)) return value.value;
  if (typeof value !== "object" || value === null) return value;
  const members = value as Record<string, unknown>;
  for (const name of Object.keys(members)) members[name] = withPlainDecimals(members[name]);
  return value;
}

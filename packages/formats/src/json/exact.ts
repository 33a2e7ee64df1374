import { isObject } from "../roles.ts";

/** A decimal with more digits than a JavaScript number holds. */
export class LongDecimal {
  readonly digits: string;

  constructor(digits: string) {
    this.digits = digits;
  }

  toString(): string {
    return this.digits;
  }
}

// Sixteen digits or a three-digit exponent. A match inside a string only costs time.
const LONG_NUMBER = /(?:^|[:,[])\s*-?\d(?:[\d.]{15}|[\d.]*[eE][+-]?\d{3})/;

export function mayLoseDigits(text: string): boolean {
  return LONG_NUMBER.test(text);
}

/** Parses valid JSON, with bigint and `LongDecimal` where a number would be rounded. */
export async function parseExact(text: string): Promise<unknown> {
  const { parse, isInteger, isSafeNumber } = await import("lossless-json");
  return parse(text, null, {
    parseNumber: (digits) => {
      const number = Number(digits);
      if (Number.isSafeInteger(number) && isInteger(digits)) return number;
      // Converting to bigint takes quadratic time, and no id is this long.
      if (isInteger(digits) && digits.length <= 1000) return BigInt(digits);
      return isSafeNumber(digits) ? number : new LongDecimal(digits);
    },
    onDuplicateKey: ({ newValue }) => newValue,
  });
}

/** `JSON.stringify` for values that may hold exact numbers. */
export function exactJson(value: unknown): string {
  if (typeof value === "bigint" || value instanceof LongDecimal) return String(value);
  if (Array.isArray(value)) return `[${value.map(exactJson).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value) ?? "null";
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return `{${members.map(([name, member]) => `${JSON.stringify(name)}:${exactJson(member)}`).join(",")}}`;
}

/** Turns long decimals into their digits, in place, so that two of them never compare equal by rounding. */
export function withPlainDecimals(value: unknown): unknown {
  if (value instanceof LongDecimal) return value.digits;
  if (typeof value !== "object" || value === null) return value;
  const members = value as Record<string, unknown>;
  for (const name of Object.keys(members)) members[name] = withPlainDecimals(members[name]);
  return value;
}

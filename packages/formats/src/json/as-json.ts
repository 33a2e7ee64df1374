import { isLosslessNumber } from "lossless-json";

/**
 * A kept value for a reader that has only JSON, which would make a Map or a Set `{}`. A Map becomes an object, or
 * pairs if its keys are not all text; bytes become base64; and a reference to a value's own container becomes null.
 */
export function asJsonValue(value: unknown, above: readonly unknown[] = []): unknown {
  if (typeof value !== "object" || value === null || isLosslessNumber(value)) return value;
  if (above.includes(value)) return null;
  if (value instanceof Date || value instanceof URL) return value.toJSON();
  if (value instanceof RegExp || value instanceof URLSearchParams) return String(value);
  if (value instanceof Uint8Array || value instanceof ArrayBuffer)
    return Buffer.from(new Uint8Array(value)).toString("base64");
  const path = [...above, value];
  const isRecord = value instanceof Map ? [...value.keys()].every(isText) : !(Symbol.iterator in value);
  if (!isRecord) return Array.from(value as Iterable<unknown>, (member) => asJsonValue(member, path));
  const fields = value instanceof Map ? [...value] : Object.entries(value);
  return Object.fromEntries(fields.map(([name, member]) => [name, asJsonValue(member, path)]));
}

const isText = (key: unknown): boolean => typeof key === "string";

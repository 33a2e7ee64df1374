import { isLosslessNumber } from "lossless-json";

/** JSON cannot say that a value holds itself. */
const CIRCULAR = "[circular]";

const isFields = (value: object): boolean => [Object.prototype, null].includes(Object.getPrototypeOf(value));

/** What stands for an object that JSON would print as `{}`, or byte by byte. */
function standIn(value: object): unknown {
  if (value instanceof Set) return [...value];
  if (value instanceof Map)
    return [...value.keys()].every((key) => typeof key === "string") ? Object.fromEntries(value) : [...value];
  if (value instanceof ArrayBuffer) return Buffer.from(value).toString("base64");
  if (value instanceof Uint8Array || value instanceof DataView)
    return Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString("base64");
  if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
  if (value instanceof RegExp || value instanceof URLSearchParams) return String(value);
  return value;
}

/** An item that the library queued, in a form that JSON prints whole. One that needs no change is not copied. */
export function jsonForm(value: unknown, ancestors: object[] = []): unknown {
  if (typeof value !== "object" || value === null || isLosslessNumber(value)) return value;
  if (ancestors.includes(value)) return CIRCULAR;
  const form = Array.isArray(value) || isFields(value) ? value : standIn(value);
  if (typeof form !== "object" || form === null || !(Array.isArray(form) || isFields(form))) return form;

  let copy: object | undefined;
  ancestors.push(value);
  for (const name of Object.keys(form)) {
    const member = (form as Record<string, unknown>)[name];
    const printed = jsonForm(member, ancestors);
    if (Object.is(printed, member)) continue;
    copy ??= Array.isArray(form) ? [...form] : { ...form };
    (copy as Record<string, unknown>)[name] = printed;
  }
  ancestors.pop();
  return copy ?? form;
}

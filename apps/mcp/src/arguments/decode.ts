import { parseExact } from "@seen/core/app";

export interface JsonSchema {
  readonly type?: string;
  readonly description?: string | undefined;
  readonly anyOf?: readonly JsonSchema[];
  readonly enum?: readonly unknown[];
  readonly items?: JsonSchema;
  readonly properties?: Readonly<Record<string, JsonSchema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: unknown;
}

type Path = (string | number)[];

const BRACKETED = /^\s*[[{]/;
/** Unlike "[Update] Roads reopen", this was meant as JSON. */
const SURELY_JSON = /^\s*(\{\s*["']|\[\s*["'{])/;

/**
 * Undoes what clients do to arguments: JSON text in place of an object, list or number, and null for one that is left
 * out. Taken as it stands, such text would be a key that nobody has seen.
 */
export function decoded(
  given: unknown,
  schema: JsonSchema,
  refuse: (path: Path, message: string) => void,
  path: Path = [],
): unknown {
  const as = (type: string): JsonSchema | undefined => (schema.anyOf ?? [schema]).find((one) => one.type === type);
  let value = given;
  if (typeof given === "string" && (!as("string") || (schema.anyOf && BRACKETED.test(given)))) {
    try {
      value = parseExact(given);
    } catch {
      if (SURELY_JSON.test(given)) refuse(path, "looks like JSON, but is not valid. Send the value itself");
    }
  }
  if (Array.isArray(value)) {
    const items = as("array")?.items;
    return items ? value.flatMap((one, at) => decoded(one, items, refuse, [...path, at])) : value;
  }
  const { properties = {}, additionalProperties } = as("object") ?? {};
  // The fields of an open object, such as an item, are its own data.
  if (typeof value !== "object" || value === null || additionalProperties !== false) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, field]) => field !== null)
      .map(([name, field]) => [
        name,
        Object.hasOwn(properties, name)
          ? decoded(field, properties[name] as JsonSchema, refuse, [...path, name])
          : field,
      ]),
  );
}

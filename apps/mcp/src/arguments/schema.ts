import type { StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import * as z from "zod";
import { decoded, type JsonSchema } from "./decode.ts";

/**
 * Only what OpenAI, Gemini and Claude all take, since one keyword that a provider does not know fails every request.
 * The rest is still enforced, by the server.
 */
function portable(schema: JsonSchema): Record<string, unknown> {
  const { anyOf, type, description, enum: choices, items, properties, required } = schema;
  // Not every Gemini endpoint takes other keywords beside `anyOf`.
  if (anyOf) return { anyOf: anyOf.map((one, at) => portable(at === 0 ? { description, ...one } : one)) };
  const fields = properties && Object.entries(properties).map(([name, field]) => [name, portable(field)]);
  return {
    type,
    description,
    enum: choices,
    items: items && portable(items),
    properties: fields && Object.fromEntries(fields),
    required,
  };
}

/** A tool's arguments: as they are advertised, and as they are read. */
export function argumentsOf(schema: z.ZodObject): StandardSchemaWithJSON<unknown, Record<string, unknown>> {
  const full = z.toJSONSchema(schema, { io: "input" }) as JsonSchema;
  const reader = z.preprocess(
    (given, context) => decoded(given, full, (path, message) => context.addIssue({ code: "custom", path, message })),
    schema,
  );
  const advertised = (): Record<string, unknown> => portable(full);
  return { "~standard": { ...reader["~standard"], jsonSchema: { input: advertised, output: advertised } } };
}

import { toJSONSchema } from "zod/mini";
import { configSchema } from "./config-file.ts";

/** The JSON Schema of seen.config.json, for editors. */
export function configJsonSchema(): object {
  return { title: "seen.config.json", ...toJSONSchema(configSchema(), { target: "draft-7" }) };
}

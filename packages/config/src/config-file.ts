import { existsSync, readFileSync, realpathSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { SeenError, type Settings } from "@seen/core";
import { CONSUMER_NAME, messageOf, settingsSchema, validate } from "@seen/core/app";
import * as z from "zod/mini";

export const CONFIG_NAME = "seen.config.json";

export interface Config extends ConsumerConfig {
  $schema?: string | undefined;
  consumers?: Record<string, ConsumerConfig> | undefined;
}

interface ConsumerConfig extends Settings {
  backend?: string | undefined;
}

export function configSchema(): z.ZodMiniType<Config> {
  const backend = z.optional(z.string('must be "jsonl", "sqlite", a Redis URL or a Postgres URL')).check(
    z.describe(
      // biome-ignore lint/suspicious/noTemplateCurlyInString: this is the config's own syntax
      '"jsonl" (default), "sqlite", or a redis:// or postgres:// URL; "${NAME}" is read from the environment',
    ),
  );
  const consumerSchema = z.strictObject({ backend, ...settingsSchema().shape });

  return z.strictObject({
    $schema: z.optional(z.string()),
    ...consumerSchema.shape,
    consumers: z
      .optional(
        z.record(z.string().check(z.regex(CONSUMER_NAME)), consumerSchema, "must map valid consumer names to settings"),
      )
      .check(z.describe("A backend and settings for each job, over those at the top level")),
  });
}

/** The nearest folder upward that has a config, state or a git repository; else the folder itself. */
export function findRoot(start: string): string {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    if ([CONFIG_NAME, ".state", ".git"].some((name) => existsSync(join(folder, name)))) return folder;
    if (dirname(folder) === folder) return resolve(start);
  }
}

function readJson(path: string): unknown {
  if (!existsSync(path)) return {};
  let text = "";
  try {
    text = new TextDecoder().decode(readFileSync(path));
    return JSON.parse(text);
  } catch (error) {
    if (!(error instanceof SyntaxError))
      throw new SeenError("invalid_settings", `Cannot read ${path}: ${messageOf(error)}`);
    // The parser's own message quotes the file, which may hold a password.
    const position = /position (\d+)/.exec(error.message)?.[1];
    const where = position ? ` at line ${text.slice(0, Number(position)).split("\n").length}` : "";
    const advice = "Save it as UTF-8 with double quotes, and without comments or trailing commas.";
    throw new SeenError("invalid_settings", `${path} is not valid JSON${where}. ${advice}`);
  }
}

export function readConfig(path: string): Config {
  return existsSync(path) ? validate(configSchema, readJson(path), path) : {};
}

/** Sets one consumer's backend and keeps the rest of the file. */
export function writeBackend(path: string, consumer: string, spec: string): void {
  const config = readJson(path) as Config;
  const consumers = new Map(Object.entries(config.consumers ?? {}));
  consumers.set(consumer, { ...consumers.get(consumer), backend: spec });
  const text = `${JSON.stringify({ ...config, consumers: Object.fromEntries(consumers) }, null, 2)}\n`;
  const file = existsSync(path) ? realpathSync(path) : path;
  const temporary = `${file}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, text, { flush: true, mode: statSync(file, { throwIfNoEntry: false })?.mode });
    renameSync(temporary, file);
  } catch (cause) {
    const fix = `Set consumers.${consumer}.backend to "${spec}" yourself, or run the same migration again`;
    throw new SeenError("write_failed", `The data has moved, but ${path} cannot be written. ${fix}.`, { cause });
  }
}

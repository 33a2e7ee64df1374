import type { Settings } from "@seen/core";
import { fieldsSchema, settingsSchema, validate } from "@seen/core/app";
import { globalRegistry, type ZodMiniOptional, type ZodMiniType } from "zod/mini";
import { type Flag, type Flags, type Given, usageError } from "./command.ts";
import { flagName } from "./terminal/wording.ts";

export const PLACE_FLAGS: Flags = {
  "state-dir": { value: "DIR", help: "Folder to use as .state (also SEEN_STATE_DIR)" },
  backend: {
    value: "BACKEND",
    help: "jsonl, sqlite, or a redis:// or postgres:// URL, over the config (also SEEN_BACKEND)",
  },
};

const BY_TYPE: Record<string, Omit<Flag, "help">> = {
  number: { value: "N" },
  string: { value: "DURATION" },
  enum: { value: "MODE" },
  array: { value: "NAME,…", list: true },
};

/** A regular expression may hold commas. */
const PATTERNS = { value: "PATTERN", list: true };

/** The roles that `--no-id` and `--no-date` turn off. */
const isSwitchable = (role: string): boolean => role === "id" || role === "date";

function flagsFor(
  shape: Record<string, ZodMiniOptional>,
  form: (type: string, name: string) => Omit<Flag, "help">,
): [string, Flag][] {
  return Object.entries(shape).map(([name, schema]) => {
    const help = globalRegistry.get(schema)?.description ?? "";
    const shape = name === "ignoreText" ? PATTERNS : form((schema.def.innerType as ZodMiniType).def.type, name);
    return [name, { ...shape, help }];
  });
}

function definitions(): Record<"settings" | "roles", [string, Flag][]> {
  const { fields: _, ...plain } = settingsSchema().shape;
  const roleForm = (type: string, name: string): Omit<Flag, "help"> =>
    type === "union" && !isSwitchable(name) ? { value: "PATH,…", list: true } : { value: "PATH" };
  return { settings: flagsFor(plain, (type) => BY_TYPE[type] ?? {}), roles: flagsFor(fieldsSchema().shape, roleForm) };
}

/** One flag for each setting, derived from the schema. */
export function settingFlags(): Flags {
  const { settings, roles } = definitions();
  return {
    ...Object.fromEntries([...roles, ...settings].map(([name, flag]) => [flagName(name), flag])),
    "no-id": { help: "Leave ids out of every comparison, for a source that makes them anew" },
    "no-date": { help: "Leave dates out of every comparison, for a source that makes them anew" },
    "same-story-threshold": { value: "X", help: "How alike two reports must be, from 0 to 1 (default 0.8)" },
    "same-story-within": { value: "DURATION", help: "How long a story stays recent (default 7d)" },
  };
}

export function settingsFrom(flags: Given): Settings {
  const read = (defined: [string, Flag][]): Record<string, unknown> =>
    Object.fromEntries(
      defined.flatMap(([name, { list, value }]) => {
        const reader =
          value === PATTERNS.value ? "each" : list ? "list" : value === "N" ? "count" : value ? "text" : "on";
        const given = flags[reader](flagName(name));
        return given === undefined ? [] : [[name, given]];
      }),
    );
  const { settings: plain, roles } = definitions();
  // `--no-id` arrives as `false` under "id". One path is spelled as it would be in the config.
  const fields = Object.entries(read(roles)).map(([role, paths]) => [
    role,
    Array.isArray(paths) && paths.length === 1 ? paths[0] : paths,
  ]);
  const settings = { ...read(plain), fields: Object.fromEntries(fields) } as Record<string, unknown>;
  const [threshold, within] = [flags.text("same-story-threshold"), flags.text("same-story-within")];
  if (threshold !== undefined && !(Number(threshold) >= 0))
    throw usageError(`--same-story-threshold takes a number, such as 0.8; got "${threshold}".`);
  if (threshold ?? within) settings.sameStory = { threshold: threshold && Number(threshold), within };
  return validate(settingsSchema, settings, "flags");
}

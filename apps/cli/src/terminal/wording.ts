import { messageOf, reword, settingsSchema } from "@seen/core/app";
import type { core } from "zod/mini";

export const flagName = (setting: string): string => setting.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** The library's methods. `CONSUMER` is replaced where it is known. */
const COMMANDS = new Map([
  ["markSurfaced", "seen mark CONSUMER"],
  ["processPending", "seen run CONSUMER --pending"],
  ["retry", "seen pending CONSUMER --retry"],
  ["skip", "seen pending CONSUMER --skip KEY"],
  ...["pending", "migrate", "export", "import"].map((name) => [name, `seen ${name} CONSUMER`] as const),
]);

const OPTIONS = [
  "backend",
  "format",
  "encoding",
  "items",
  "source",
  "since",
  "hash",
  "template",
  "limit",
  "oldestFirst",
];

/** One word for a shell. */
export const quoted = (text: string): string =>
  /^[\w.,:/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

/** `fields.key` is `--key`, and `sameStory.within` is `--same-story-within`. */
const flagAt = (path: string): string => flagName(path.replace(/^fields\./, "")).replace(".", "-");

/** A message from the library, with flags and commands for its options and methods. */
export function inFlags(message: string, consumer = ""): string {
  const worded = reword(message, (name, value) => {
    if (COMMANDS.has(name)) return `\`${COMMANDS.get(name)}\``;
    if (name === "fields") return "--key, --url or --id";
    if (!((name.split(".")[0] as string) in settingsSchema().shape) && !OPTIONS.includes(name)) return undefined;
    const flag = flagAt(name);
    if (value === false) return `--no-${flag}`;
    return value === undefined || value === true ? `--${flag}` : `--${flag} ${quoted(String(value))}`;
  });
  return consumer ? worded.replace(/(?<=`seen \w+ )CONSUMER/g, consumer) : worded;
}

/** Any error from the library, for a user of the command. Wrong settings in the config keep their names. */
export function errorInFlags(error: unknown, consumer?: string): string {
  const message = messageOf(error);
  const { issues } = (/^Invalid (flags|options): /.test(message) && ((error as Error).cause as core.$ZodError)) || {};
  if (!issues) return inFlags(message, consumer);
  const nameOf = (path: PropertyKey[]): string => flagAt(path.filter((step) => typeof step === "string").join("."));
  return `${issues.map(({ path, message }) => `--${nameOf(path)} ${message}`).join("; ")}.`;
}

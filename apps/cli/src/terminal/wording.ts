import { reword, settingsSchema } from "@seen/core/app";

export const flagName = (setting: string): string => setting.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

const COMMANDS = new Map([
  ["markSurfaced", "seen mark"],
  ["retry", "seen pending --retry"],
  ["skip", "seen pending --skip"],
  ...["pending", "migrate", "export", "import"].map((name) => [name, `seen ${name}`] as const),
]);

const OPTIONS = ["format", "encoding", "items", "source", "hash", "template", "limit"];

const quoted = (text: string): string => (/^[\w.,:/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** A message from the library, with flags and commands for its options and methods. */
export function inFlags(message: string): string {
  return reword(message, (name, value) => {
    if (COMMANDS.has(name)) return `\`${COMMANDS.get(name)}\``;
    if (name === "fields") return "--key, --url or --id";
    if (!((name.split(".")[0] as string) in settingsSchema().shape) && !OPTIONS.includes(name)) return undefined;
    const flag = flagName(name.replace(/^fields\./, ""));
    return value === false ? `--no-${flag}` : value === undefined ? `--${flag}` : `--${flag} ${quoted(String(value))}`;
  });
}

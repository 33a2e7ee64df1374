import { SeenError } from "@seen/core";
import { reword } from "@seen/core/app";

const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const camelCase = (name: string): string => name.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());

/** Options or settings under the library's names, which it then checks. Null stands for one that is not given. */
export function inLibraryNames(given: unknown): object | undefined {
  if (given === undefined || given === null) return undefined;
  if (typeof given !== "object" || Array.isArray(given))
    throw new SeenError("invalid_settings", "The options must be an object.");
  const entries = Object.entries(given).map(([name, value]) => {
    if (name === snakeCase(name)) return [camelCase(name), value ?? undefined];
    throw new SeenError("invalid_settings", `Invalid options: names are in snake_case, such as ${snakeCase(name)}.`);
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function spelled(value: unknown): string {
  return typeof value === "boolean" ? (value ? "True" : "False") : JSON.stringify(value);
}

/** A message from the library, with its options and methods as keyword arguments in snake_case. */
export function inArguments(message: string): string {
  // The config file keeps the library's names, and so do the messages about it.
  if (/^Invalid (options|tracker options|settings for)/.test(message))
    return message.replace(/(?<=[:;] )[a-z]+[A-Z]\w*/g, snakeCase);
  // Only feeds are read here, so there is no other format to suggest.
  return reword(message.replace(/, or pass `format: [^.]*/, ""), (path, value) => {
    const [name = "", member] = path.split(".").map(snakeCase);
    if (name === "migrate" || name === "export" || name === "import") return `\`seen ${name}\``;
    if (member) return `\`${name}={"${member}": ${value === undefined ? "…" : spelled(value)}}\``;
    return value === undefined ? `\`${name}\`` : `\`${name}=${spelled(value)}\``;
  });
}

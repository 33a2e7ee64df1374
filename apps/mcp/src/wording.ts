import { reword, settingsSchema } from "@seen/core/app";

const NAMES = new Map([
  ["items", "items_path"],
  ["markSurfaced", "seen_mark"],
  ["pending", "seen_pending"],
  ["forget", "seen_forget"],
  ["prune", "seen_prune"],
]);

/** A message from the library, with the arguments and tools that stand for its options and methods. */
export function inArguments(message: string): string {
  return reword(message, (name, value) => {
    const term = `\`${NAMES.get(name) ?? name}${value === undefined ? "" : `: ${JSON.stringify(value)}`}\``;
    if (name === "processPending") return "seen_filter with `claim` and no input";
    if (name === "migrate") return "migration";
    const isConfigOnly = name !== "fields" && Object.hasOwn(settingsSchema().shape, name);
    return isConfigOnly ? `${term} (the user's setting, in seen.config.json)` : term;
  });
}

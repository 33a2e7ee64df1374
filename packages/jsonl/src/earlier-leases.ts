import { eachLine } from "./read-files.ts";

/** Formats 1 and 2 kept leases in a journal of `[name, lease or null]` lines. */
export function earlierLeasesIn(path: string): Map<string, string> {
  const leases = new Map<string, string>();
  for (const { text } of eachLine(path)) {
    try {
      const [name, lease] = JSON.parse(text);
      if (typeof lease === "string") leases.set(name, lease);
      else leases.delete(name);
    } catch {
      // Torn by a kill, so its writer never acted on it.
    }
  }
  return leases;
}

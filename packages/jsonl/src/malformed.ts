import type { Finding, StoreContext } from "@seen/core/backend";

const MAX_WARNINGS = 20;

/** Warns of each malformed line once. */
export function malformedWarner(context: StoreContext): (path: string, numbers: readonly number[]) => void {
  const warned = new Set<string>();
  return (path, numbers) => {
    for (const [count, number] of numbers.slice(0, MAX_WARNINGS).entries()) {
      const more = count === MAX_WARNINGS - 1 ? numbers.length - MAX_WARNINGS : 0;
      const message = `Skipped malformed line ${number}${more > 0 ? ` and ${more} more` : ""} of ${path}.`;
      if (!warned.has(message)) context.warn("malformed_line", message);
      warned.add(message);
    }
  };
}

/** `effect` says what skipping them does. */
export function malformedFindings(path: string, numbers: readonly number[], effect: string): Finding[] {
  if (numbers.length === 0) return [];
  const message = `${path} has ${numbers.length} malformed, at line ${numbers.slice(0, 10).join(", ")}.`;
  const fix = `Mend or delete those lines. Until then they are skipped, and ${effect}.`;
  return [{ code: "malformed_line", message, fix }];
}

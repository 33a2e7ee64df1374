import { printable } from "@seen/core/app";
import stringWidth from "string-width";
import { isTerminal, print, withoutPasswords } from "./output.ts";

/** A number is set to the right. */
export type Cell = string | number | undefined;

export function bold(text: string): string {
  return isTerminal(1) && !process.env.NO_COLOR && process.env.TERM !== "dumb" ? `\u001b[1m${text}\u001b[0m` : text;
}

/** One very long cell does not widen its column for all. */
const MAX_WIDTH = 70;

export function printTable(header: readonly string[], rows: readonly (readonly Cell[])[]): void {
  const texts = [header, ...rows].map((row) => row.map((cell) => withoutPasswords(printable(String(cell ?? "-")))));
  const widths = header.map((_, column) =>
    texts.reduce((widest, row) => Math.min(Math.max(widest, stringWidth(row[column] ?? "")), MAX_WIDTH), 0),
  );
  const [head = "", ...lines] = texts.map((row) =>
    row
      .map((text, column) => {
        const padding = " ".repeat(Math.max((widths[column] as number) - stringWidth(text), 0));
        return typeof rows[0]?.[column] === "number" ? padding + text : text + padding;
      })
      .join("  ")
      .trimEnd(),
  );
  print(`${[bold(head), ...lines].join("\n")}\n`);
}

export function minuteOf(date: unknown): string | undefined {
  return date === undefined ? undefined : String(date).replace(/T(\d\d:\d\d):[\d.]+(Z|\+00:00)$/, " $1Z");
}

const BARS = "▁▂▃▄▅▆▇█";

/** A day with nothing is a dot, so that silence stands out from little. */
export function sparkline(counts: readonly number[]): string {
  const most = Math.max(...counts);
  return counts.map((count) => (count === 0 ? "·" : BARS[Math.ceil((count / most) * BARS.length) - 1])).join("");
}

import { SeenError } from "./errors.ts";

export const DAY = 86_400_000;
const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: DAY, w: 7 * DAY, y: 365 * DAY };

/** A unit is required and `M` is refused: a misread value would delete history. */
export const DURATION = /^(?=[0-9.]*[1-9])([0-9]+(?:\.[0-9]+)?) ?(ms|s|m|h|d|w|y)$/;
export const DURATION_HINT = 'must be a duration above zero with a unit (ms, s, m, h, d, w or y), such as "30d"';

export function parseDuration(text: string, name = "The value"): number {
  const [, amount, unit = ""] = DURATION.exec(text) ?? [];
  const size = UNITS[unit];
  if (size === undefined) throw new SeenError("invalid_settings", `${name} ${DURATION_HINT}; got "${text}".`);
  return Math.ceil(Number(amount) * size);
}

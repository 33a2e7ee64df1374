import type { Settings } from "@seen/core";
import { settingsSchema, validate } from "@seen/core/app";
import { itemJson } from "@seen/formats";
import type { Call } from "./command.ts";
import type { Read } from "./input.ts";

/** The settings by which marking decides what to write. Retention is not among them: input must never prune. */
const CARRIED = ["updates", "resurfaceAfter", "ignoreParams", "keepParams", "ignoreFragments", "sameStory"] as const;

/** Same-story items that are recorded with the item that carries them, each as a line of JSON. */
export interface Riders {
  /** Those that repeat this item. */
  readonly same_story: string[];
  /** Those that repeat a story recorded earlier, and so have no item of their own to go with. */
  readonly also_record: string[];
}

interface Stamp extends Partial<Record<keyof Riders, unknown>> {
  readonly settings?: unknown;
}

function carriedOf(settings: Settings = {}): Settings | undefined {
  const given = CARRIED.filter((name) => settings[name] !== undefined);
  return given.length > 0 ? Object.fromEntries(given.map((name) => [name, settings[name]])) : undefined;
}

/** The flags that `mark` must share with this run. It has the config already. */
export const settingsToCarry = ({ projectOptions }: Call): Settings | undefined => carriedOf(projectOptions.settings);

/** Python's `splitlines` ends a line at these, and JSON may hold them raw. */
const LINE_BREAKS = /[\u0085\u2028\u2029]/g;

/** A line as it came; anything else as JSON with a `_seen` field. */
export function lineFor({ input, plain, sighting }: Read, status: string, more?: object): string {
  if (plain) return input.value as string;
  const line = itemJson(input, { status, ...sighting.stamp(), ...more });
  return line.replace(LINE_BREAKS, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Added as text to `_seen`, the line's last field, so that the riders' values stay intact too. */
export function withRiders(line: string, riders: Riders): string {
  const members = Object.entries(riders).map(([name, items]) => (items.length > 0 ? `,"${name}":[${items}]` : ""));
  return `${line.slice(0, -2)}${members.join("")}}}`;
}

const stampOf = ({ input }: Read): Stamp | undefined => (input.value as { _seen?: Stamp })._seen;

/** Equal for items that were checked under the same flags, and "" for none. */
export function flagsOf(read: Read): string {
  const settings = stampOf(read)?.settings;
  return settings ? JSON.stringify(settings) : "";
}

export function settingsIn(flags: string): Settings | undefined {
  return carriedOf(validate(settingsSchema, JSON.parse(flags), "_seen.settings"));
}

export function ridersOf(read: Read): unknown[] {
  const stamp = stampOf(read);
  return stamp?.same_story || stamp?.also_record ? [stamp.same_story ?? [], stamp.also_record ?? []].flat() : [];
}

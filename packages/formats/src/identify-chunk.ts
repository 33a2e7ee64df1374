import type { Fields, IdentifyOptions, Sighting, Tracker } from "@seen/core";
import type { InputChunk, InputItem, InvalidEntry } from "./input.ts";

export interface IdentifiedChunk {
  /** Each item as read, and what core made of it. */
  readonly reads: { readonly input: InputItem; readonly sighting: Sighting<string | object> }[];
  /** Those that the reader or core refused, in order. */
  readonly invalid: InvalidEntry[];
}

/**
 * The roles that must match a field: those named for this run, and the key. A configured title or content may be
 * absent from one poll, but a missing key would change every identity.
 */
export function requiredRoles(named: Fields = {}): (keyof Fields)[] {
  return ["key", ...(Object.keys(named) as (keyof Fields)[])];
}

export async function identifyChunk(
  tracker: Tracker,
  consumer: string,
  { items, invalid: unread, fields, source }: InputChunk,
  options: Omit<IdentifyOptions, "defaultSource">,
): Promise<IdentifiedChunk> {
  const how = { ...options, fields: fields ?? options.fields, defaultSource: source };
  const { valid, invalid } = await tracker.identify(
    consumer,
    items.map(({ value }) => value),
    how,
  );
  const refused = new Set(invalid.map(({ index }) => index));
  const inputs = items.filter((_, index) => !refused.has(index));
  const named = invalid.map(({ index, reason }) => ({ position: items[index]?.position ?? 0, reason: `it ${reason}` }));
  return {
    reads: valid.map((sighting, at) => ({ input: inputs[at] as InputItem, sighting })),
    invalid: [...unread, ...named].sort((a, b) => a.position - b.position),
  };
}

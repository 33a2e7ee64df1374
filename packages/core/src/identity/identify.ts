import { type Fields, pathsOf, valueAt } from "./fields.ts";
import { contentText, type Identity, InvalidItem, identityOf, metadataJson, NO_IDENTITY } from "./identity.ts";
import { identityOfRecord } from "./record.ts";
import type { Scheme } from "./scheme.ts";
import { Sighting } from "./sighting.ts";

export interface IdentifyOptions {
  /** Replaces the consumer's `fields`. */
  readonly fields?: Fields | undefined;
  /** The `source_id` of every item, whatever the item says. */
  readonly source?: string | undefined;
  /** The `source_id` of items that have none. */
  readonly defaultSource?: string | undefined;
  /** An item's `_seen` field, if it has one, is its identity. */
  readonly trustSeen?: boolean | undefined;
}

export interface Identified<T> {
  readonly valid: Sighting<T>[];
  /** `reason` completes "Item 3 …". */
  readonly invalid: { readonly index: number; readonly reason: string }[];
}

interface Stamped {
  readonly _seen: { readonly shared?: unknown };
  readonly metadata?: unknown;
}

const isStamped = (item: unknown): item is Stamped => typeof item === "object" && item !== null && "_seen" in item;

function stampedIdentity(item: Stamped, fields: Fields): Identity {
  const identity = identityOfRecord(item._seen);
  // The body only serves same-story detection here: the hash is the one that was checked.
  const content = identity.contentHash === undefined ? undefined : contentText(item, fields.content);
  return { ...identity, content, metadata: metadataJson(item.metadata) };
}

export function identify<T>(items: readonly T[], scheme: Scheme, options: IdentifyOptions): Identified<T> {
  const { fields = {}, source, defaultSource, trustSeen } = options;
  const result: Identified<T> = { valid: [], invalid: [] };
  let hint: string | undefined;
  for (let index = 0; index < items.length; index++) {
    const item = items[index] as T;
    if (item instanceof Sighting) {
      result.valid.push(item);
      continue;
    }
    const stamped = trustSeen && isStamped(item);
    try {
      const identity = stamped ? stampedIdentity(item, fields) : identityOf(item, fields, defaultSource);
      if (source !== undefined && !stamped) identity.source = source;
      const sighting = new Sighting(item, identity, scheme);
      sighting.shared = stamped === true && item._seen.shared === true;
      result.valid.push(sighting);
    } catch (error) {
      if (!(error instanceof InvalidItem)) throw error;
      let reason = stamped ? `${error.message} (in or beside its _seen field)` : error.message;
      if (reason === NO_IDENTITY) {
        hint ??= keyHint(items);
        reason += `. ${hint}`;
      }
      result.invalid.push({ index, reason });
    }
  }
  return result;
}

/** Suggests fields that tell these items apart, those named like ids if there are any. */
function keyHint(items: readonly unknown[]): string {
  const sample = items.slice(0, 1000);
  const isUnique = (path: string): boolean => {
    const values = sample.map((item) => valueAt(item, path));
    const usable = values.filter((value) => value !== "" && ["string", "number", "bigint"].includes(typeof value));
    return new Set(usable).size === sample.length;
  };
  const unique = pathsOf(sample[0]).slice(0, 200).filter(isUnique);
  const idLike = unique.filter((path) => /(id|key|url|link|number)$/i.test(path));
  const flags = (idLike.length > 0 ? idLike : unique).slice(0, 3).map((path) => `--key ${path}`);
  return flags.length > 0
    ? `Name a field that is unique here (the setting fields.key): ${flags.join(" or ")}`
    : "Name the field that identifies an item with --key (the setting fields.key)";
}

/** Describes different items that have only one text for a key, and so count as one. */
export function describeCollision(sightings: readonly Sighting[]): string | undefined {
  let firsts: Map<string, Sighting> | undefined;
  const spelled = (item: unknown): string =>
    JSON.stringify(pathsOf(item).map((path) => [path, String(valueAt(item, path))]));
  for (const sighting of sightings) {
    if (sighting.kind !== "content" && sighting.kind !== "title") continue;
    firsts ??= new Map();
    const slot = sighting.id || sighting.key;
    const first = firsts.get(slot);
    if (first === undefined) firsts.set(slot, sighting);
    else if (spelled(first.item) !== spelled(sighting.item)) {
      const hint = keyHint(sightings.map(({ item }) => item));
      return `Different items have no key, URL or id and the same ${sighting.kind}, so they count as one. ${hint}.`;
    }
  }
  return undefined;
}

import { contentHash, HASH_VERSION } from "./content/content-hash.ts";
import { normalizeTitle } from "./content/normalize-text.ts";
import { type Fingerprint, GIVEN_HASH, NO_HASH, pack, type Version } from "./fingerprint.ts";
import { digestsOf, type HashRecipe } from "./hash-recipe.ts";
import { type Identity, InvalidItem, type KeyKind } from "./identity.ts";
import { dateOf, formatRecord, identityOfRecord, parseRecord, type SeenRecord, timeOf } from "./record.ts";
import { type Scheme, sourceHash } from "./scheme.ts";
import { checksum, shortHash } from "./short-hash.ts";

/** The ways, besides today's, in which a store may hold an item. */
export interface Heritage {
  readonly schemes: readonly Scheme[];
  readonly recipes: readonly HashRecipe[];
}

/** An item's slots under a store's heritage. */
interface Aliases {
  readonly keys: readonly string[];
  readonly ids: readonly string[];
  readonly digests: readonly string[];
}

/** A record and its fingerprint; without `record`, a pruned record or a tombstone. */
export interface Entry {
  readonly fingerprint: Fingerprint;
  readonly record?: string;
}

/** An item reduced to hashes. The costly ones, of title and content, are computed when first needed. */
export class Sighting<T = unknown> {
  item: T;
  readonly identity: Identity;
  readonly kind: KeyKind;
  readonly key: string;
  readonly id: string;
  readonly source: string;
  /** Its source lists this URL for several items, so the URL does not identify it. */
  shared = false;
  aliases: Aliases | undefined = undefined;
  readonly #scheme: Scheme;
  #title: string | undefined = undefined;
  #content: string | undefined = undefined;

  constructor(item: T, identity: Identity, scheme: Scheme) {
    const { kind, key, id, source } = identity;
    this.item = item;
    this.identity = identity;
    this.kind = kind;
    this.#scheme = scheme;
    this.source = source === undefined ? "" : sourceHash(source);
    this.key = kind === "id" ? "" : scheme.slotOf(scheme.canonical(key));
    if (kind === "title") this.id = shortHash(normalizeTitle(key), 1);
    else if (id === undefined || (kind !== "url" && kind !== "id")) this.id = "";
    else this.id = id === key && this.key ? this.key : scheme.slotOf(scheme.canonical(id));
  }

  get title(): string {
    if (this.#title === undefined) {
      const text = normalizeTitle(this.identity.title ?? "");
      this.#title = text && shortHash(text).slice(0, 6);
    }
    return this.#title;
  }

  get content(): string {
    if (this.#content === undefined) {
      const { identity } = this;
      if (this.#needsHashing) {
        identity.rawHash = this.raw;
        identity.contentHash = contentHash(identity.content as string);
        identity.hashVersion = identity.contentHash === undefined ? undefined : HASH_VERSION;
      }
      this.#content = identity.contentHash === undefined ? "" : shortHash(identity.contentHash).slice(0, 8);
    }
    return this.#content;
  }

  get #needsHashing(): boolean {
    return (
      this.#content === undefined && this.identity.contentHash === undefined && this.identity.content !== undefined
    );
  }

  get raw(): string {
    if (this.#needsHashing) this.identity.rawHash ??= checksum(this.identity.content as string);
    return this.identity.rawHash ?? "";
  }

  get hashing(): number {
    return this.content === "" ? NO_HASH : GIVEN_HASH + (this.identity.hashVersion ?? 0);
  }

  /** Makes results and handlers give `other` in place of the item that was identified. */
  standingFor<Other>(other: Other): Sighting<Other> {
    const sighting = this as Sighting as Sighting<Other>;
    sighting.item = other;
    return sighting;
  }

  hasKey(slot: string): boolean {
    return slot !== "" && (slot === this.key || this.aliases?.keys.includes(slot) === true);
  }

  hasId(slot: string): boolean {
    return slot !== "" && (slot === this.id || this.aliases?.ids.includes(slot) === true);
  }

  inherit({ schemes, recipes }: Heritage): void {
    if (schemes.length === 0 && recipes.length === 0) return;
    const slots = (text: string): string[] =>
      schemes.flatMap((scheme) =>
        [scheme.canonical(text), this.#scheme.canonical(text)].map((key) => scheme.slotOf(key)),
      );
    const { key, id } = this.identity;
    this.aliases = {
      keys: this.key ? slots(key) : [],
      ids: this.id && id !== undefined ? slots(id) : [],
      digests: recipes.flatMap((recipe) => digestsOf(recipe, this.identity, this.shared)).map((hex) => shortHash(hex)),
    };
  }

  /** The slots that can hold a version of this item. */
  slots(): string[] {
    const { key, id, aliases } = this;
    const byKey = key !== "" && !(this.shared && id !== "");
    const own = !byKey ? [id] : id === "" || id === key ? [key] : [key, id];
    return aliases ? [...new Set([...own, ...(byKey ? aliases.keys : []), ...aliases.ids, ...aliases.digests])] : own;
  }

  version(time: number): Version {
    const { key, id, source, title, raw, content, kind, hashing } = this;
    return { key, id, source, title, content, raw: content && raw, time, kind, forgotten: false, hashing };
  }

  /** The fields of its record, metadata aside. */
  fields(seenAt?: string): SeenRecord {
    const { raw, content, identity } = this;
    return {
      key: identity.key,
      key_kind: identity.kind === "bare" ? undefined : identity.kind,
      item_id: identity.id,
      content_hash: identity.contentHash,
      hash_version: identity.hashVersion,
      raw_hash: (content && raw) || undefined,
      seen_at: seenAt,
      source_id: identity.source,
      title: identity.title,
    };
  }

  /** The value of a `_seen` field: marking an object that has it records this item, whatever else changed. */
  stamp(): SeenRecord {
    return this.shared ? { ...this.fields(), shared: true } : this.fields();
  }

  entry(time: number): Entry {
    const { metadata } = this.identity;
    const record = formatRecord(this.fields(dateOf(time)), metadata);
    return { fingerprint: pack(this.version(time), checksum(record)), record };
  }
}

/** The fingerprint of a stored line, or undefined if the line is no record. */
export function fingerprintOf(line: string, scheme: Scheme): Fingerprint | undefined {
  try {
    let record: SeenRecord = JSON.parse(line);
    if (typeof record?.key === "number" || typeof record?.item_id === "number") record = parseRecord(line);
    const sighting = new Sighting(undefined, identityOfRecord(record), scheme);
    return pack(sighting.version(timeOf(record.seen_at)), checksum(line));
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof InvalidItem) return undefined;
    throw error;
  }
}

import { crc32 } from "node:zlib";
import type { Settings } from "../settings.ts";
import { shortHash } from "./short-hash.ts";
import { createCanonicalizer, URL_RULES_VERSION, type UrlRules } from "./url/canonical-url.ts";

/** The URL rules in force under these settings, spelled one way so that equal settings give equal JSON. */
export function urlRulesOf({ ignoreParams, keepParams, ignoreFragments }: Settings): UrlRules {
  return {
    version: URL_RULES_VERSION,
    ...(ignoreParams?.length ? { ignoreParams: [...new Set(ignoreParams)].sort() } : {}),
    ...(keepParams?.length ? { keepParams: [...new Set(keepParams)].sort() } : {}),
    ...(ignoreFragments ? { ignoreFragments } : {}),
  };
}

/** One way of turning keys into slots. A store remembers every scheme that has written to it. */
export class Scheme {
  readonly name: string;
  readonly rules: UrlRules;
  readonly canonical: (key: string) => string;
  readonly #seed: number;

  constructor(rules: UrlRules) {
    this.rules = rules;
    this.name = JSON.stringify(rules);
    this.canonical = createCanonicalizer(rules);
    this.#seed = crc32(this.name);
  }

  /** URLs are salted, so a look-up under earlier rules finds only what was stored under them. */
  slotOf(canonical: string): string {
    return shortHash(canonical, canonical.startsWith("https://") ? this.#seed : 0);
  }
}

// Frozen at the first rules: a source must hash the same for ever.
let canonicalSource: ((source: string) => string) | undefined;
const sourceHashes = new Map<string, string>();

/** A feed's site link is one source however it is spelled. */
export function sourceHash(source: string): string {
  let hash = sourceHashes.get(source);
  if (hash === undefined) {
    canonicalSource ??= createCanonicalizer({ version: 1 });
    hash = shortHash(canonicalSource(source)).slice(0, 5);
    if (sourceHashes.size >= 1000) sourceHashes.clear();
    sourceHashes.set(source, hash);
  }
  return hash;
}

// Scores canonical URLs beside normalize-url's defaults.
// Usage: score-urls PAIRS.jsonl [URLS.txt]
// Each line of PAIRS is {"a": URL, "b": URL, "same": boolean}. URLS, one a line, is used for timing.
import { readFileSync } from "node:fs";
import { createCanonicalizer, urlRulesOf } from "@seen/core/app";
import normalizeUrl from "normalize-url";

interface Pair {
  readonly a: string;
  readonly b: string;
  readonly same: boolean;
}
type Canonicalize = (key: string) => string;

const ROUNDS = 15;

function peer(key: string): string {
  try {
    return normalizeUrl(key);
  } catch {
    // What a careful caller would do with a key that it refuses.
    return key.trim();
  }
}

function readLines(path: string): string[] {
  return readFileSync(path, "utf8")
    .split("\n")
    .filter((line) => line.trim());
}

function errors(pairs: readonly Pair[], same: boolean, canonicalize: Canonicalize): string {
  const labelled = pairs.filter((pair) => pair.same === same);
  const wrong = labelled.filter(({ a, b }) => (canonicalize(a) === canonicalize(b)) !== same);
  return `${wrong.length} of ${labelled.length}`;
}

function medianMicroseconds(urls: readonly string[], canonicalize: Canonicalize): number {
  const times = Array.from({ length: ROUNDS }, () => {
    const started = performance.now();
    // Reading a character makes the engine finish a string that it has only promised.
    for (const url of urls) canonicalize(url).charCodeAt(0);
    return ((performance.now() - started) * 1_000) / urls.length;
  });
  return Number(times.sort((a, b) => a - b)[ROUNDS >> 1]?.toFixed(2));
}

const [pairsPath, urlsPath] = process.argv.slice(2);
if (!pairsPath) {
  console.error("Usage: score-urls PAIRS.jsonl [URLS.txt]");
  process.exit(2);
}
const pairs = readLines(pairsPath).map((line): Pair => JSON.parse(line));
const urls = urlsPath ? readLines(urlsPath) : undefined;
const score = (canonicalize: Canonicalize): Record<string, string | number> => ({
  "false merges": errors(pairs, false, canonicalize),
  "missed duplicates": errors(pairs, true, canonicalize),
  ...(urls && {
    "distinct keys": new Set(urls.map(canonicalize)).size,
    "µs a URL": medianMicroseconds(urls, canonicalize),
  }),
});
console.table({ seen: score(createCanonicalizer(urlRulesOf({}))), "normalize-url": score(peer) });

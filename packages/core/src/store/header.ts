import { SeenError } from "../errors.ts";
import type { HashRecipe } from "../identity/hash-recipe.ts";
import { URL_RULES_VERSION, type UrlRules } from "../identity/url/canonical-url.ts";

export const FORMAT_VERSION = 1;

/** Set on both ends of a migration. Either end refuses ordinary use while it has one. */
export interface Move {
  /** `incoming` is the target until it is verified; `leaving` and then `left` is the source. */
  readonly stage: "incoming" | "leaving" | "left";
  /** The other end. */
  readonly backend: string;
  readonly location: string;
  readonly token: string;
}

/** What a store says about itself. Stored as one fact a line, so that a union merge adds facts up. */
export interface Header {
  /** Every set of URL rules that has written here. The records are indexed under the last. */
  readonly urls: readonly UrlRules[];
  readonly hashed: readonly HashRecipe[];
  readonly move?: Move | undefined;
  /** The token of the migration that filled this store. */
  readonly arrived?: string | undefined;
}

interface Fact {
  readonly format?: number;
  readonly urls?: UrlRules;
  readonly hashed?: HashRecipe;
  readonly move?: Move;
  readonly arrived?: string;
}

export const EMPTY_HEADER: Header = { urls: [], hashed: [] };

/** Without repeats; a repeated value takes its last place. */
function distinct<T>(values: readonly T[]): T[] {
  const byJson = new Map(values.toReversed().map((value) => [JSON.stringify(value), value]));
  return [...byJson.values()].reverse();
}

export function checkNotTooNew(format: number, urls: readonly UrlRules[], location: string): void {
  const tooNew = format > FORMAT_VERSION || urls.some(({ version }) => version > URL_RULES_VERSION);
  if (!tooNew) return;
  throw new SeenError("store_too_new", `${location} was written by a newer version of seen. Upgrade seen to use it.`);
}

export function parseHeader(text: string, location: string): Header {
  const facts = text.split("\n").flatMap((line): Fact[] => {
    if (/^\s*$|^[<=>|]{7}/.test(line)) return [];
    try {
      return [{ ...JSON.parse(line.trim()) }];
    } catch (cause) {
      throw new SeenError("store_damaged", `The header of ${location} is damaged. Restore it from a backup.`, {
        cause,
      });
    }
  });
  const urls = facts.flatMap((fact) => fact.urls ?? []);
  checkNotTooNew(Math.max(0, ...facts.map(({ format }) => Number(format) || 0)), urls, location);
  return {
    urls: distinct(urls),
    hashed: distinct(facts.flatMap(({ hashed }) => hashed ?? [])),
    move: facts.findLast(({ move }) => move)?.move,
    arrived: facts.findLast(({ arrived }) => arrived)?.arrived,
  };
}

export function formatHeader({ urls, hashed, move, arrived }: Header): string {
  const facts: Fact[] = [
    { format: FORMAT_VERSION },
    ...distinct(urls).map((rules) => ({ urls: rules })),
    ...distinct(hashed).map((recipe) => ({ hashed: recipe })),
    ...(arrived ? [{ arrived }] : []),
    ...(move ? [{ move }] : []),
  ];
  return facts.map((fact) => `${JSON.stringify(fact)}\n`).join("");
}

export function movedError(consumer: string, { stage, backend, location }: Move): SeenError {
  const again = "If no migration is running, run the same `seen migrate` again.";
  const messages = {
    left: `has moved to ${backend} (${location}). Use that backend, or migrate it back.`,
    leaving: `is moving to ${backend} (${location}). ${again}`,
    incoming: `is still moving here from ${backend} (${location}). ${again}`,
  };
  return new SeenError("store_moved", `Consumer "${consumer}" ${messages[stage]}`);
}

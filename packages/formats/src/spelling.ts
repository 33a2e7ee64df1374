import type { Fields } from "@seen/core";
import { hasRole, IDENTITY, isObject, pathsFor, ROLES } from "./roles.ts";

/** A name without its case and word separators. */
export function lettersOf(name: string): string {
  return name.toLowerCase().replace(/[\s_-]+/g, "");
}

/** The mapping that finds each role among these names, however they are spelled. */
export function mappingFor(names: readonly string[], given: Fields | undefined): Fields {
  const spelled = new Map(names.toReversed().map((name) => [lettersOf(name), name]));
  const find = (path: string): string | undefined => (names.includes(path) ? path : spelled.get(lettersOf(path)));
  const mapping: Record<string, string | false | readonly string[]> = {};
  for (const role of ROLES) {
    const paths = given?.[role];
    if (typeof paths === "function") continue;
    if (paths === false) {
      mapping[role] = false;
      continue;
    }
    if (paths !== undefined) {
      mapping[role] = typeof paths === "string" ? (find(paths) ?? paths) : paths.map((path) => find(path) ?? path);
      continue;
    }
    const defaults = pathsFor(role, {});
    const name = defaults.map(find).find(Boolean);
    if (name !== undefined && !defaults.includes(name)) mapping[role] = name;
  }
  return mapping;
}

/**
 * The mapping for JSON that has its identity only as `URL` or `Id`, as Go and .NET write it; else the one given.
 * Such items would otherwise be known by their title, and hide each other.
 */
export function respelled(values: readonly unknown[], given: Fields | undefined): Fields | undefined {
  if (values.some((value) => hasRole(value, IDENTITY, given))) return given;
  const names = new Set<string>();
  for (const value of values) if (isObject(value)) for (const name in value) names.add(name);
  if (![...names].some((name) => /[A-Z]/.test(name))) return given;
  const mapping = mappingFor([...names], given);
  return values.some((value) => hasRole(value, IDENTITY, mapping)) ? mapping : given;
}

import { existsSync, mkdirSync, readdirSync, realpathSync, renameSync, statSync } from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import { usageError } from "../command.ts";

export interface StateFile {
  readonly path: string;
  readonly source: string | undefined;
}

/** The names that seen itself uses in a consumer's folder, which may be the one imported. */
const OWN_FILE = /^(seen(\.\w+)?|clusters)\.jsonl$/;

/** A file, or the files of a folder, each of which is one source. */
export function filesAt(path: string, sourceFor: (file: string) => string | undefined): StateFile[] {
  if (path === "-" || !statSync(path, { throwIfNoEntry: false })?.isDirectory())
    return [{ path, source: sourceFor(path) }];
  const names = readdirSync(path).filter((name) => /\.jsonl$/i.test(name) && !OWN_FILE.test(name));
  if (names.length === 0) throw usageError(`${path} has no per-source .jsonl files. Name the files to import.`);
  return names.sort().map((name) => ({ path: join(path, name), source: sourceFor(name) ?? parse(name).name }));
}

/** A store that was adopted in place has no header yet, so its place counts too. */
export function isLiveStore({ path }: StateFile, stateDir: string): boolean {
  if (!OWN_FILE.test(basename(path)) || !existsSync(path)) return false;
  const folder = realpathSync(dirname(path));
  const consumerFolder = join(stateDir, basename(folder));
  return (
    existsSync(join(folder, "seen.header.jsonl")) ||
    (existsSync(consumerFolder) && realpathSync(consumerFolder) === folder)
  );
}

/** Moves a file to .legacy/ beside it, never over an earlier one. */
export function archive({ path }: StateFile): void {
  // It was named twice.
  if (!existsSync(path)) return;
  const folder = join(dirname(path), ".legacy");
  mkdirSync(folder, { recursive: true });
  let target = join(folder, basename(path));
  for (let copy = 2; existsSync(target); copy++) target = join(folder, `${basename(path)}.${copy}`);
  renameSync(path, target);
}

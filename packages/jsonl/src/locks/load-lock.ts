import { SeenError } from "@seen/core";
import { messageOf } from "@seen/core/backend";
import { installedAddonLock, packedAddonLock } from "./addon-lock.ts";
import { sqliteLock } from "./sqlite-lock.ts";
import type { TryLock } from "./try-lock.ts";

/** All of them exclude each other. The addon would end a Deno process, with no error to catch. */
const LOADERS = "Deno" in globalThis ? [sqliteLock] : [installedAddonLock, packedAddonLock, sqliteLock];

async function firstThatLoads(): Promise<TryLock> {
  const errors: unknown[] = [];
  for (const load of LOADERS) {
    try {
      return await load();
    } catch (error) {
      errors.push(error);
    }
  }
  const problem = `The jsonl backend cannot load a file lock (${errors.map(messageOf).join("; ")})`;
  const fix = "Use Node 22.16 or later. For a bundle, a TMPDIR that can be written to and run from is enough";
  throw new SeenError("missing_dependency", `${problem}. ${fix}.`, { cause: new AggregateError(errors) });
}

let loading: Promise<TryLock> | undefined;

export function loadLock(): Promise<TryLock> {
  loading ??= firstThatLoads();
  return loading;
}

import { SeenError } from "@seen/core";
import type { Connection } from "./connection.ts";
import type { Keys } from "./keys.ts";

/** Where one consumer's state is. */
export interface Place {
  readonly connection: Connection;
  readonly keys: Keys;
  readonly location: string;
}

/** A script blocks the server, so each handles about this many entries at most. */
export const CHUNK = 1000;

export function lost({ location }: Place, what: string): never {
  const fix = "Set maxmemory-policy to noeviction and restore a backup, or delete those keys to start afresh";
  throw new SeenError("store_damaged", `${location} has lost ${what}. ${fix}.`);
}

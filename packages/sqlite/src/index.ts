import { resolve } from "node:path";
import { type Backend, SeenError } from "@seen/core";
import { Database } from "./database.ts";
import { diagnoser } from "./diagnose.ts";
import { sqliteStore } from "./store.ts";

export interface SqliteOptions {
  /** One file holds every consumer. Default: `.state/seen.db`. */
  readonly path?: string | undefined;
}

/** Stores consumers in one SQLite file, at a cost that does not grow with their size. */
export function sqlite({ path = ".state/seen.db" }: SqliteOptions = {}): Backend {
  if (typeof path !== "string" || path === "" || path === ":memory:") {
    throw new SeenError("invalid_settings", "sqlite({ path }) needs a file. For state in memory, use memory().");
  }
  const database = new Database(resolve(path));
  const diagnose = diagnoser(database);
  return {
    name: "sqlite",
    open: async (consumer) => ({ ...sqliteStore(database, consumer), diagnose: () => diagnose(consumer) }),
    consumers: () => database.read([], ({ sql }) => sql("SELECT name FROM consumers").pluck().all() as string[]),
    close: async () => database.close(),
  };
}

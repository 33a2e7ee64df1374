import { SeenError } from "@seen/core";
import type Driver from "better-sqlite3";

export async function loadDriver(): Promise<typeof Driver> {
  try {
    const { default: driver } = await import("better-sqlite3");
    // The native part loads with the first database.
    new driver(":memory:").close();
    return driver;
  } catch (cause) {
    const fix =
      "With a C++ compiler and Python installed, run `npm install better-sqlite3@12 && npm rebuild better-sqlite3` " +
      "(pnpm: `pnpm approve-builds`) where seen is installed. The jsonl backend needs no build.";
    throw new SeenError("missing_dependency", `The SQLite driver is missing or not built. ${fix}`, { cause });
  }
}

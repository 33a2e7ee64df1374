import { SeenError } from "@seen/core";
import type Driver from "better-sqlite3";
import { BuiltinDriver } from "./builtin-driver.ts";

const NODE_MAJOR = Number.parseInt(process.versions.node, 10);

/** The major version of better-sqlite3 for a Node without node:sqlite. 13 comes prebuilt; 12 has to be compiled. */
export const DRIVER_MAJOR: 12 | 13 = NODE_MAJOR >= 22 ? 13 : 12;

const FIX = {
  12:
    "With a C++ compiler, make and Python installed, run " +
    "`npm install better-sqlite3@12 && npm rebuild better-sqlite3 --ignore-scripts=false` " +
    "(pnpm: `pnpm add better-sqlite3@12 --allow-build=better-sqlite3 && pnpm rebuild better-sqlite3`)",
  13: "Run `npm install better-sqlite3@13` (pnpm: `pnpm add better-sqlite3@13`)",
}[DRIVER_MAJOR];

/** Asked before loading, since 13 on Node 20, or 12 on Node 24, kills the process with no error to catch. */
function runsHere(version: string): boolean {
  return Number.parseInt(version, 10) >= 13 ? NODE_MAJOR >= 22 : NODE_MAJOR < 24;
}

/** The native part loads only with the first database. */
export function proven(driver: typeof Driver): typeof Driver {
  new driver(":memory:").close();
  return driver;
}

/** The runtime's own SQLite, or else better-sqlite3. Use no more of it than builtin-driver.ts has. */
export async function loadDriver(): Promise<typeof Driver> {
  if (BuiltinDriver.isAvailable()) return BuiltinDriver as unknown as typeof Driver;
  let problem = "is not installed";
  try {
    const { version } = (await import("better-sqlite3/package.json", { with: { type: "json" } })).default;
    problem = `is version ${version}, which does not run on Node ${NODE_MAJOR}`;
    if (!runsHere(version)) throw new Error(problem);
    problem = "is not built for this Node, or was bundled without its native addon";
    return proven((await import("better-sqlite3")).default);
  } catch (cause) {
    const message = `The SQLite driver better-sqlite3 ${problem}. ${FIX} in your project, and keep it external to any bundle. Node 22.16 and later need no driver.`;
    throw new SeenError("missing_dependency", message, { cause });
  }
}

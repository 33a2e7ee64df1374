import { loadDriver } from "../src/driver.ts";

/** The store's own: two copies of SQLite in one process do not see each other's locks. */
export const Driver = await loadDriver();

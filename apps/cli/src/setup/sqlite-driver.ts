// In the bundle, this takes the place of the library's driver.ts. See build.mjs.
import { DRIVER_MAJOR, loadDriver as loadInstalled, proven } from "@seen/sqlite/driver";

const VERSION = { 12: "12.11.1", 13: "13.2.0" }[DRIVER_MAJOR];
const IS_COMPILED = DRIVER_MAJOR === 12;

/** A driver that is installed beside seen, or else one that is set up on first use. */
export const loadDriver: typeof loadInstalled = () =>
  loadInstalled().catch(async () => {
    const { useAddOn } = await import("./add-on.ts");
    return useAddOn({
      title: "the SQLite driver",
      name: `sqlite-${VERSION}${IS_COMPILED ? `-node${process.versions.modules}-${process.platform}-${process.arch}` : ""}`,
      dependencies: { "better-sqlite3": VERSION },
      compiles: IS_COMPILED,
      load: (require) => proven(require("better-sqlite3")),
    });
  });

// In the bundle, this takes the place of the library's driver.ts. See build.mjs.
import { DRIVER_MAJOR, loadDriver as loadInstalled, proven } from "@seen/sqlite/driver";

const VERSION = { 12: "12.11.1", 13: "13.2.0" }[DRIVER_MAJOR];
const IS_COMPILED = DRIVER_MAJOR === 12;

/** In a process of its own, which a binary for another system may crash. */
const TRIAL =
  'try { new (require("better-sqlite3"))(":memory:") } catch (e) { console.error(e.message); process.exit(1) }';

/** The runtime's driver, or one that is installed beside seen, or else one that is set up on first use. */
export const loadDriver: typeof loadInstalled = () =>
  loadInstalled().catch(async () => {
    const { runIn, useAddOn } = await import("./add-on.ts");
    return useAddOn({
      title: "the SQLite driver",
      name: `sqlite-${VERSION}${IS_COMPILED ? `-node${process.versions.modules}-${process.platform}-${process.arch}` : ""}`,
      dependencies: { "better-sqlite3": VERSION },
      compiles: IS_COMPILED,
      otherwise: "Or use Node 22.16 or later, which has SQLite built in",
      finish: (folder) => runIn(folder, process.execPath, "--eval", TRIAL),
      load: (require) => proven(require("better-sqlite3")),
    });
  });

import { afterAll, describe, it } from "vitest";
import { startPooler, startPostgres } from "../../../test/support/postgres-server.mjs";
import { conformance } from "../dist/index.js";

const server = await startPostgres();
const pooler = await startPooler(server);
afterAll(() => Promise.all([pooler.stop(), server.stop()]));

const suite = (url) => () =>
  conformance({ describe, it, options: { url }, factory: new URL("factories/postgres.js", import.meta.url) });

// A language's collation orders ranks otherwise than ASCII does.
describe("postgres", suite(server.database("template template0 locale_provider icu icu_locale 'en'")));
describe("postgres through PgBouncer in transaction mode", suite(pooler.urlFor(server.database())));

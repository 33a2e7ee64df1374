import { type Backend, SeenError } from "@seen/core";
import pg from "pg";
import { parseAddress, shown } from "./address.ts";
import { Connection, DEADLINE } from "./connection.ts";
import { diagnose } from "./diagnose.ts";
import { Schema } from "./schema.ts";
import { postgresStore } from "./store.ts";

/** Only what tells a pool of pg from other clients, so that one of any version fits. */
interface PgPool {
  readonly totalCount: number;
  connect(): Promise<unknown>;
}

export type PostgresOptions = (
  | {
      /** `postgres://` or `postgresql://`. */
      readonly url: string | undefined;
    }
  | {
      /** A `Pool` of pg 8. It stays yours to end. */
      readonly pool: PgPool;
    }
) & {
  /** Where seen keeps its tables: by default the URL's `seen_schema`, or `seen`. */
  readonly schema?: string | undefined;
};

const DEFAULT_SCHEMA = "seen";

interface Source {
  readonly config: pg.ClientConfig;
  readonly schema?: string | undefined;
  pool(): pg.Pool;
  close(): Promise<void>;
}

function ownPool(url: string): Source {
  const address = parseAddress(url);
  const config = { ...address.config, allowExitOnIdle: true, connectionTimeoutMillis: DEADLINE };
  let pool: pg.Pool | undefined;
  return {
    ...address,
    pool() {
      // The pool drops an idle connection that breaks, and there is nothing more to do.
      pool ??= new pg.Pool(config).on("error", () => {});
      return pool;
    },
    async close() {
      const ending = pool?.end();
      pool = undefined;
      await ending;
    },
  };
}

function givenPool(given: PgPool): Source {
  if (typeof given.connect !== "function" || typeof given.totalCount !== "number") {
    const fix = "Pass a Pool of the package pg, or the server's address as postgres({ url })";
    throw new SeenError("invalid_settings", `postgres() was given something other than a pool. ${fix}.`);
  }
  const pool = given as pg.Pool;
  const { connectionString, host, port, database, user } = pool.options ?? {};
  return { config: { connectionString, host, port, database, user }, pool: () => pool, close: async () => {} };
}

/** Stores consumers in a schema of their own, for workers on many machines or without a lasting disk. */
export function postgres(options: PostgresOptions): Backend {
  const { url, pool, schema: chosen }: { url?: string | undefined; pool?: PgPool; schema?: string } = { ...options };
  if (!pool && typeof url !== "string") throw new SeenError("invalid_settings", "postgres() needs a url or a pool.");
  const source = pool ? givenPool(pool) : ownPool(url as string);
  const schemaName = chosen ?? source.schema ?? DEFAULT_SCHEMA;
  // A client that never connects, to have the driver fill in what comes from the environment.
  const connection = new Connection(shown(new pg.Client(source.config)), source.pool);
  const schema = new Schema(connection, schemaName);
  const name =
    connection.name + (schemaName === DEFAULT_SCHEMA ? "" : `?seen_schema=${encodeURIComponent(schemaName)}`);
  return {
    name,
    open: async (consumer) => ({
      ...postgresStore(schema, consumer, `${name} (${consumer})`),
      diagnose: () => diagnose(connection),
    }),
    consumers: async () => (await schema.list("", "consumers")) as string[],
    close: source.close,
  };
}

import { deepStrictEqual } from "node:assert";
import { hash } from "node:crypto";
import { join } from "node:path";
import KeyvRedis from "@keyv/redis";
import KeyvSqlite from "@keyv/sqlite";
import { type Backend, createTracker } from "@seen/core";
import { redis } from "@seen/redis";
import { sqlite } from "@seen/sqlite";
import Database from "better-sqlite3";
import { compile } from "html-to-text";
import { Redis } from "ioredis";
import { Keyv } from "keyv";
import normalizeUrl from "normalize-url";
import { createStorage } from "unstorage";
import unstorageRedis from "unstorage/drivers/redis";
import { type Post, posts, type Shape } from "./items.ts";
import { scratch } from "./measure.ts";

/** The numbers of new and of updated items. A bare driver gives no verdicts. */
type Counts = [fresh: number, updated: number] | undefined;

export interface Contender {
  filter(items: Post[]): Promise<Counts>;
  mark(items: Post[]): Promise<void>;
  isNew(item: Post): Promise<boolean | undefined>;
  close(): Promise<unknown>;
}

export function seenOn(backend: Backend): Contender {
  const tracker = createTracker({ backend, onWarning: () => {} });
  return {
    async filter(items) {
      const buckets = await tracker.bulkFilter("bench", items);
      return [buckets.new.length, buckets.updated.length];
    },
    async mark(items) {
      await tracker.markSurfaced("bench", items);
    },
    isNew: (item) => tracker.isNew("bench", item),
    close: () => tracker.close(),
  };
}

export interface Stored {
  readonly content_hash: string;
}

export interface KeyValue {
  get(key: string): Promise<Stored | null | undefined>;
  getMany(keys: string[]): Promise<(Stored | null | undefined)[]>;
  setMany(entries: { key: string; value: Stored }[]): Promise<unknown>;
  disconnect(): Promise<unknown>;
}

export const keyOf = ({ url }: Post): string => hash("sha256", normalizeUrl(url));

function recordOf({ url, id, title, source_id }: Post, content_hash: string, seen_at: string): Stored {
  return { url, id, title, content_hash, seen_at, source_id } as Stored;
}

/** What a careful user would assemble: batch calls, and the body hashed only when there is a hash to compare. */
export function assembled(store: KeyValue, key = keyOf, textOf = (body: string) => body): Contender {
  const digest = ({ content }: Post): string => hash("sha256", textOf(content));
  const isUpdated = (item: Post, stored: Stored): boolean => stored.content_hash !== digest(item);
  return {
    async filter(items) {
      const counts: Counts = [0, 0];
      for (const [at, stored] of (await store.getMany(items.map(key))).entries()) {
        if (!stored) counts[0]++;
        else if (isUpdated(items[at] as Post, stored)) counts[1]++;
      }
      return counts;
    },
    async mark(items) {
      const now = new Date().toISOString();
      await store.setMany(items.map((item) => ({ key: key(item), value: recordOf(item, digest(item), now) })));
    },
    async isNew(item) {
      const stored = await store.get(key(item));
      return !stored || isUpdated(item, stored);
    },
    close: () => store.disconnect(),
  };
}

const rawKey = ({ url }: Post): string => hash("sha256", url);

/** With WAL, its quickest setting, in which it does not sync a commit. */
function keyvSqlite(): KeyValue {
  const store = new KeyvSqlite({ uri: `sqlite://${join(scratch(), "keyv.db")}`, wal: true, driver: "better-sqlite3" });
  return new Keyv<Stored>({ store });
}

async function syncedKeyvSqlite(): Promise<KeyValue> {
  const store = new KeyvSqlite({ uri: `sqlite://${join(scratch(), "keyv.db")}`, wal: true, driver: "better-sqlite3" });
  // Its `query` takes whatever starts with PRAGMA for a question.
  await store.query("/**/ PRAGMA synchronous = FULL");
  deepStrictEqual(await store.query("PRAGMA synchronous"), [{ synchronous: 2 }]);
  return new Keyv<Stored>({ store });
}

export const keyvRedis = (url: string): KeyValue => new Keyv<Stored>({ store: new KeyvRedis(url) });

function unstorage(url: string): KeyValue {
  const storage = createStorage<Stored>({ driver: unstorageRedis({ url }) });
  return {
    get: (key) => storage.getItem(key),
    getMany: async (keys) => (await storage.getItems(keys)).map(({ value }) => value),
    setMany: (entries) => storage.setItems(entries),
    disconnect: () => storage.dispose(),
  };
}

/** The floor: the URL as it is, and nothing stored with it. */
function bareSqlite(): Contender {
  const db = new Database(join(scratch(), "bare.db"));
  db.exec(
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE seen (url TEXT PRIMARY KEY) WITHOUT ROWID",
  );
  const many = db.prepare("SELECT count(*) FROM json_each(?) CROSS JOIN seen ON url = value");
  const one = db.prepare("SELECT 1 FROM seen WHERE url = ?");
  const insert = db.prepare("INSERT OR IGNORE INTO seen SELECT value FROM json_each(?)");
  const urls = (items: Post[]): string => JSON.stringify(items.map(({ url }) => url));
  return {
    filter: async (items) => void many.get(urls(items)),
    mark: async (items) => void insert.run(urls(items)),
    isNew: async ({ url }) => void one.get(url),
    close: async () => db.close(),
  };
}

function bareRedis(url: string): Contender {
  const client = new Redis(url);
  return {
    filter: async (items) => void (await client.hmget("bare", ...items.map((item) => item.url))),
    mark: async (items) => void (await client.hset("bare", ...items.flatMap((item) => [item.url, 1]))),
    isNew: async (item) => void (await client.hget("bare", item.url)),
    close: async () => client.disconnect(),
  };
}

export const PEERS = ["Keyv", "unstorage"];
export const SYNCED = "Keyv, syncing";
export const BARE = "bare driver";
export type Field = Record<string, Contender>;

export interface Terms {
  readonly stored: number;
  readonly shape: Shape;
  /** Adds the peers without normalising, and the bare driver. */
  readonly all: boolean;
  /** The peer turns HTML into text before hashing it, as seen does. */
  readonly asText?: boolean;
}

/** Everyone who competes on a backend, with `stored` items each. */
export async function fieldOn(
  backend: "SQLite" | "Redis",
  url: string,
  { stored, shape, all, asText }: Terms,
): Promise<Field> {
  const field: Field =
    backend === "SQLite"
      ? {
          seen: seenOn(sqlite({ path: join(scratch(), "seen.db") })),
          Keyv: assembled(keyvSqlite(), keyOf, asText ? compile({ wordwrap: false }) : undefined),
          ...(!asText && { [SYNCED]: assembled(await syncedKeyvSqlite()) }),
          ...(all && { "Keyv, raw URL": assembled(keyvSqlite(), rawKey), [BARE]: bareSqlite() }),
        }
      : {
          seen: seenOn(redis({ url })),
          Keyv: assembled(keyvRedis(`${url}/1`)),
          unstorage: assembled(unstorage(`${url}/2`)),
          ...(all && {
            "Keyv, raw URL": assembled(keyvRedis(`${url}/3`), rawKey),
            "unstorage, raw URL": assembled(unstorage(`${url}/4`), rawKey),
            [BARE]: bareRedis(`${url}/5`),
          }),
        };
  await fill(Object.values(field), stored, shape);
  return field;
}

export async function fill(contenders: Contender[], stored: number, shape?: Shape): Promise<void> {
  for (let from = 0; from < stored; from += 5000) {
    const items = posts(from, Math.min(5000, stored - from), shape);
    for (const contender of contenders) await contender.mark(items);
  }
}

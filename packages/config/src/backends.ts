import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Backend, SeenError, type Store } from "@seen/core";
import { jsonl } from "@seen/jsonl";

const VARIABLE = /\$\{(\w+)\}/g;

/** A backend whose driver loads, and whose setting is checked, only when a consumer uses it. */
function lazy(load: () => Promise<Backend>): Backend {
  let loading: Promise<Backend> | undefined;
  let name = "";
  const loaded = async (): Promise<Backend> => {
    loading ??= load();
    const backend = await loading;
    name = backend.name;
    return backend;
  };
  return {
    get name() {
      return name;
    },
    open: async (consumer, context) => (await loaded()).open(consumer, context),
    consumers: async () => (await loaded()).consumers(),
    close: async () => (await loading?.catch(() => undefined))?.close(),
  };
}

/** For reading a store's header or settings, which needs nothing of a tracker. */
export function peek(backend: Backend, consumer: string): Promise<Store> {
  return backend.open(consumer, { fingerprintOf: () => undefined, scheme: "", warn: () => {} });
}

export async function hasState(backend: Backend, consumer: string): Promise<boolean> {
  return (await (await peek(backend, consumer)).read({})).header !== undefined;
}

/** The backends of one project, by what the config calls them. */
export class Backends {
  readonly #stateDir: string;
  readonly #env: NodeJS.ProcessEnv;
  readonly #known = new Map<string, Backend>();

  constructor(stateDir: string, env: NodeJS.ProcessEnv) {
    this.#stateDir = stateDir;
    this.#env = env;
  }

  get(spec: string): Backend {
    const unset = [...spec.matchAll(VARIABLE)].find(([, name = ""]) => !this.#env[name])?.[1];
    const expanded = spec.replace(VARIABLE, (whole, name: string) => this.#env[name] || whole).trim();
    const key = /^(jsonl|sqlite)$/i.test(expanded) ? expanded.toLowerCase() : expanded;
    const backend = this.#known.get(key) ?? lazy(() => this.#load(key, unset));
    this.#known.set(key, backend);
    return backend;
  }

  /** The backends in the state folder that may hold something. */
  local(): ("jsonl" | "sqlite")[] {
    return existsSync(this.#databasePath) ? ["jsonl", "sqlite"] : ["jsonl"];
  }

  /** How to write a backend into the config without its password. */
  withoutPassword(spec: string): string {
    if (!/:\/\/[^/]*:.+@|password=./i.test(spec.replace(VARIABLE, ""))) return spec;
    const name = Object.keys(this.#env).find(
      (variable) => this.#env[variable] === spec && !variable.startsWith("SEEN_"),
    );
    if (name) return `\${${name}}`;
    // biome-ignore lint/suspicious/noTemplateCurlyInString: this is the config's own syntax
    const fix = "Put the URL in an environment variable and pass its name: --to '${REDIS_URL}'";
    throw new SeenError("invalid_settings", `This URL has a password, which must not go into the config. ${fix}.`);
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.#known.values(), (backend) => backend.close()));
  }

  get #databasePath(): string {
    return join(this.#stateDir, "seen.db");
  }

  async #load(spec: string, unset: string | undefined): Promise<Backend> {
    if (unset)
      throw new SeenError("invalid_settings", `The backend needs the environment variable ${unset}, which is not set.`);
    if (spec === "jsonl") return jsonl({ dir: this.#stateDir });
    if (spec === "sqlite") return (await import("@seen/sqlite")).sqlite({ path: this.#databasePath });
    if (/^rediss?[:+]/i.test(spec)) return (await import("@seen/redis")).redis({ url: spec });
    const given = /^[\w.-]{1,20}$/.test(spec) ? `; got "${spec}"` : "";
    throw new SeenError(
      "invalid_settings",
      `The backend must be jsonl, sqlite or a URL such as redis://localhost:6379${given}.`,
    );
  }
}

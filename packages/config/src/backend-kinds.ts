import { join } from "node:path";
import { type Backend, SeenError } from "@seen/core";
import { messageOf } from "@seen/core/app";
import { howToInstall } from "./how-to-install.ts";

interface BackendKind {
  /** How a config names it. */
  readonly spec: RegExp;
  readonly example: string;
  load(spec: string, stateDir: string): Promise<Backend>;
}

export const databaseIn = (stateDir: string): string => join(stateDir, "seen.db");

const missing = (name: string) => (cause: unknown) => {
  const problem = `The ${name} backend is in use here, but @seen/${name} cannot be loaded (${messageOf(cause)})`;
  throw new SeenError("missing_dependency", `${problem}. ${howToInstall(name)}.`, { cause });
};

/** Each import is written out with its `catch`, which tells a bundler to take the package only if it is installed. */
const BACKEND_KINDS: readonly BackendKind[] = [
  {
    spec: /^jsonl$/i,
    example: "jsonl",
    load: async (_, dir) => (await import("@seen/jsonl").catch(missing("jsonl"))).jsonl({ dir }),
  },
  {
    spec: /^sqlite$/i,
    example: "sqlite",
    load: async (_, dir) => (await import("@seen/sqlite").catch(missing("sqlite"))).sqlite({ path: databaseIn(dir) }),
  },
  {
    spec: /^rediss?[:+]/i,
    example: "a redis:// URL",
    load: async (url) => (await import("@seen/redis").catch(missing("redis"))).redis({ url }),
  },
  {
    spec: /^postgres(ql)?:/i,
    example: "a postgres:// URL",
    load: async (url) => (await import("@seen/postgres").catch(missing("postgres"))).postgres({ url }),
  },
];

export function kindOf(spec: string): BackendKind {
  const kind = BACKEND_KINDS.find((each) => each.spec.test(spec));
  if (kind) return kind;
  const examples = BACKEND_KINDS.map(({ example }) => example);
  const choices = `${examples.slice(0, -1).join(", ")} or ${examples.at(-1)}`;
  const given = /^[\w.-]{1,20}$/.test(spec) ? `; got "${spec}"` : "";
  throw new SeenError("invalid_settings", `The backend must be ${choices}${given}.`);
}

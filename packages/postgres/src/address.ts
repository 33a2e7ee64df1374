import { readFileSync } from "node:fs";
import type { ConnectionOptions } from "node:tls";
import { SeenError } from "@seen/core";
import type { Client, ClientConfig } from "pg";

export interface Address {
  readonly config: ClientConfig;
  readonly schema: string | undefined;
}

const TLS_PARAMETERS = ["ssl", "sslmode", "sslrootcert", "sslcert", "sslkey", "sslpassword", "sslnegotiation"];
/** `prefer` and `allow` never go without TLS here, which anyone on the way could bring about. */
const UNVERIFIED = ["allow", "prefer", "require", "no-verify"];
const MODES = ["disable", ...UNVERIFIED, "verify-ca", "verify-full"];

/** The message never quotes the URL, as a password in a malformed one cannot be told apart. */
function refuse(problem: string): never {
  const form = "postgres://user:password@host:5432/database?sslmode=verify-full";
  throw new SeenError("invalid_settings", `The Postgres URL ${problem}. Its form is ${form}.`);
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return refuse("has a % that must be written %25");
  }
}

/** The modes mean what they do to psql, whatever the version of the driver. */
function tlsOf(parameters: ReadonlyMap<string, string>, host: string | undefined): ConnectionOptions | false {
  const setting = (name: string): string | undefined => parameters.get(name) ?? process.env[`PG${name.toUpperCase()}`];
  const file = (name: string): Buffer | undefined => {
    const path = setting(name);
    try {
      return path && path !== "system" ? readFileSync(path) : undefined;
    } catch {
      return refuse(`has an ${name} that cannot be read`);
    }
  };
  const names = [...parameters.keys()].filter((name) => /ssl/i.test(name));
  if (names.some((name) => !TLS_PARAMETERS.includes(name)))
    refuse(`has a TLS parameter other than ${TLS_PARAMETERS.join(", ")}`);
  // The driver cannot insist on channel binding, so the server is proved by its certificate instead.
  const needsProof = parameters.get("channel_binding") === "require" || setting("sslrootcert") === "system";
  const impliesTls = needsProof || (names.length > 0 && !/^(0|false)$/.test(parameters.get("ssl") ?? ""));
  const mode = parameters.get("sslmode") ?? (impliesTls ? "verify-full" : process.env.PGSSLMODE || "disable");
  if (!MODES.includes(mode)) refuse(`needs an sslmode among ${MODES.join(", ")}`);
  if (mode === "disable") return false;

  const ca = file("sslrootcert");
  if (mode === "verify-ca" && !ca) refuse("needs an sslrootcert for verify-ca");
  const options = { host, ca, cert: file("sslcert"), key: file("sslkey"), passphrase: parameters.get("sslpassword") };
  if (mode === "verify-full" || (needsProof && !ca)) return { ...options, rejectUnauthorized: true };
  return { ...options, rejectUnauthorized: ca !== undefined, checkServerIdentity: () => undefined };
}

export function parseAddress(text: string): Address {
  // Without a host, as for a socket's folder in `?host=`, a URL that has a user cannot be parsed.
  const whole = text.trim().replace(/^([^/]*\/\/[^/]*@)\//, "$1localhost/");
  if (!/^postgres(ql)?:\/\//i.test(whole) || !URL.canParse(whole)) refuse("cannot be read");
  const url = new URL(whole);
  // The start of such a password would be read as the host, and shown.
  if (/[@#]/.test(url.pathname + url.search + url.hash)) refuse("has a /, ?, # or @ that must be percent-encoded");
  if (url.hostname.includes(",")) refuse("lists several hosts");
  // Not URLSearchParams, which reads the + in a password as a space.
  const pairs = Array.from(url.search.matchAll(/[?&]([^=&]+)=([^&]*)/g), (pair) => pair.slice(1).map(decode));
  const parameters = new Map(pairs as [string, string][]);
  const part = (name: string, written = ""): string | undefined => parameters.get(name) || decode(written) || undefined;
  const host = part("host", url.hostname.replace(/^\[|\]$/g, ""));
  const port = part("port", url.port);
  if (port && !(/^\d+$/.test(port) && Number(port) < 65_536)) refuse("has a port that cannot be read");
  return {
    schema: parameters.get("seen_schema"),
    config: {
      host,
      port: port ? Number(port) : undefined,
      database: part("dbname", url.pathname.slice(1)),
      user: part("user", url.username),
      password: part("password", url.password),
      options: part("options"),
      application_name: part("application_name") ?? "seen",
      ssl: tlsOf(parameters, host),
    },
  };
}

/** A URL for messages. Of a user, it shows only one such as Supabase's, which tells the projects of one host apart. */
export function shown({ host, port, database = "", user = "" }: Client): string {
  const server = host.includes(":") ? `[${host}]` : encodeURIComponent(host);
  const tenant = user.includes(".") ? `${encodeURIComponent(user)}@` : "";
  return `postgres://${tenant}${server}:${port}/${encodeURIComponent(database)}`;
}

import { SeenError } from "@seen/core";
import { messageOf } from "@seen/core/backend";

const RIGHTS = "~seen:* +@read +@write +@scripting +@connection +time +info +cluster|slots +cluster|info";

const LOGIN = /WRONGPASS|NOAUTH/;
const ACL = /NOPERM|user executing the script can't|ACL failure/;
const CERTIFICATE = /certificate|tlsv\d+ alert/i;

/** What a server may say, the code if it is not just a failed read or write, and what to do. */
const CAUSES: readonly { says: RegExp; code?: SeenError["code"]; advice: string }[] = [
  { says: /WRONGTYPE/, code: "store_damaged", advice: "Another program has written to seen's keys." },
  { says: /^MOVED/, code: "store_unavailable", advice: "It is a cluster: use redis+cluster://." },
  { says: /READONLY/, code: "write_failed", advice: "It is a replica: use the master's address." },
  { says: LOGIN, code: "store_unavailable", advice: "Check the user and the password, which goes after a colon." },
  { says: ACL, code: "store_unavailable", advice: `Grant the user ${RIGHTS}.` },
  {
    says: CERTIFICATE,
    code: "store_unavailable",
    advice:
      "Use the host name that its certificate has. A private authority goes in NODE_EXTRA_CA_CERTS or the tls " +
      "option, and a client certificate in the tls option.",
  },
  {
    says: /max request size|invalid (multi)?bulk length/i,
    advice: "The server limits the size of a request or reply. Raise that limit, or store smaller items.",
  },
  {
    says: /max (single record|key) size|exceeds maximum allowed size/i,
    advice: "The server limits the size of one key. Prune this consumer, or raise that limit.",
  },
  { says: /max (daily )?requests? limit/i, advice: "The plan's quota of requests is used up." },
  { says: /\b(OOM|MISCONF|NOREPLICAS)\b|capacity quota/, advice: "Give it more memory or disk, or prune." },
];

/** The server was reached and trust or rights are lacking, which waiting does not mend. */
export const isRefusal = (error: unknown): boolean =>
  [LOGIN, ACL, CERTIFICATE].some((says) => says.test(messageOf(error)));

export function failureOf(server: string, error: unknown, writing: boolean): SeenError {
  // The driver's error carries the failed command, and the server may quote a login or name the user.
  const text = messageOf(error)
    .replace(/, with args beginning with.*/s, "")
    .replace(/User \S+ has/, "This user has")
    .trim();
  const { code = writing ? "write_failed" : "store_unavailable", advice } = CAUSES.find(({ says }) =>
    says.test(text),
  ) ?? { code: "store_unavailable", advice: "Check that it is running and that the URL and password are right." };
  const message = `Redis at ${server} failed: ${text.replace(/\.$/, "")}. ${advice}`;
  return new SeenError(code, message, { cause: new Error(text) });
}

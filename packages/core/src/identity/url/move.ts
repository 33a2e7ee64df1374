import type { MoveRule } from "./rules/rule.ts";
import { unwrap } from "./unwrap.ts";
import { formatUrl, type UrlParts } from "./url-parts.ts";

/** Where a rule sends a URL. Undefined if it does not apply, or would change nothing. */
export function move(rule: MoveRule, url: UrlParts): string | undefined {
  // `search`, unlike `test`, keeps no position in a global pattern.
  if (rule.path && url.path.search(rule.path) < 0) return undefined;
  if ("to" in rule) return withAddress(url, url.path.replace(rule.path, rule.to));
  if ("lowerCase" in rule) return withAddress(url, url.path.replace(rule.lowerCase, lowerCaseLetters));
  if ("target" in rule) return unwrap(rule, url);
  const host = "sameAs" in rule ? rule.sameAs : url.host.replace(rule.dropLabel, "");
  return host === url.host ? undefined : formatUrl({ ...url, host });
}

/** `address` is a path or a host with a path, and may bring a query of its own. */
function withAddress(url: UrlParts, address: string): string | undefined {
  if (address === url.path) return undefined;
  const full = address === "" || address.startsWith("/") ? url.host + address : address;
  if (full === url.host + url.path) return undefined;
  const query = url.params.length === 0 ? "" : `${address.includes("?") ? "&" : "?"}${url.params.join("&")}`;
  return `https://${full}${query}${url.fragment && `#${url.fragment}`}`;
}

/** Escapes keep their upper case, or parsing would undo this step for ever. */
function lowerCaseLetters(text: string): string {
  const lower = text.toLowerCase();
  return lower.includes("%") ? lower.replace(/%../g, (code) => code.toUpperCase()) : lower;
}

import { hash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { createCanonicalizer, URL_RULES_VERSION } from "../../src/identity/url/canonical-url.ts";
import { type Rule, words } from "../../src/identity/url/rules/rule.ts";
import { RULE_TABLE } from "../../src/identity/url/rules/table.ts";

/** One digest for each version, of the rules that it consists of. */
const RELEASED: Record<number, string> = { 1: "89ecf4b60b513059", 2: "db65432b82fe7ff4" };

function digest(version: number): string {
  const rules = RULE_TABLE.filter((rule) => rule.since <= version);
  const text = JSON.stringify(rules, (_, value) =>
    value instanceof RegExp ? String(value) : typeof value === "string" ? words(value).join(" ") : value,
  );
  return hash("sha256", text).slice(0, 16);
}

describe("the rule table", () => {
  it("never changes a released version, under which pruned records are still looked up", () => {
    for (let version = 1; version <= URL_RULES_VERSION; version++) expect(digest(version)).toBe(RELEASED[version]);
  });

  it("is as new as its newest rule", () => {
    expect(Math.max(...RULE_TABLE.map((rule) => rule.since))).toBe(URL_RULES_VERSION);
  });

  it("gives each rule its own name", () => {
    const names = RULE_TABLE.map((rule) => rule.name);
    expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
  });

  it("spells hosts and parameters as they are looked up", () => {
    const hosts = RULE_TABLE.flatMap((rule) => (rule.hosts ? words(rule.hosts) : []));
    expect(hosts.filter((host) => !/^(?!www\.)[a-z0-9.-]+$/.test(host))).toEqual([]);
    const params = RULE_TABLE.flatMap((rule) => ("params" in rule ? words(rule.params) : []));
    expect(params.filter((param) => param !== param.toLowerCase())).toEqual([]);
  });

  it("applies only the rules of the version asked for", () => {
    const table: Rule[] = [
      { name: "old", since: 1, params: "a" },
      { name: "new-param", since: 2, params: "b" },
      { name: "new-host", since: 2, hosts: "old.example", sameAs: "new.example" },
      { name: "newest", since: 3, fragment: /^feed$/ },
    ];
    const keys = [1, 2, 3].map((version) => createCanonicalizer({ version }, table)("https://old.example/?a&b#feed"));
    expect(keys).toEqual(["https://old.example/?b#feed", "https://new.example/#feed", "https://new.example/"]);
  });

  it("matches subdomains only after a leading dot, and only whole labels", () => {
    const table: Rule[] = [{ name: "site", since: 1, hosts: ".a.example b.example", params: "s" }];
    const drops = (host: string): boolean =>
      !createCanonicalizer({ version: 1 }, table)(`https://${host}/?s`).includes("?");
    expect(["a.example", "x.y.a.example", "www.b.example"].every(drops)).toBe(true);
    expect(["xa.example", "x.b.example", "a.example.org", "a.example:8080"].some(drops)).toBe(false);
  });
});

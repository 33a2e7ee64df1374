export const URL_RULES_VERSION = 1;

export interface UrlRules {
  readonly version: number;
  readonly ignoreParams?: readonly string[];
  readonly keepParams?: readonly string[];
  readonly ignoreFragments?: boolean;
}

export function isUrl(key: string): boolean {
  return /^\s*https?:\/\//i.test(key);
}

export function createCanonicalizer(rules: UrlRules): (key: string) => string {
  return (key) => {
    if (!isUrl(key) || !URL.canParse(key)) return key.trim();
    const url = new URL(key);
    const params = url.search.slice(1).split("&");
    const query = params.filter((param) => param && !param.startsWith("utm_")).sort();
    const base = `https://${url.host.replace(/^www\./, "")}${url.pathname.replace(/\/$/, "")}`;
    return `${base}${query.length ? `?${query.join("&")}` : ""}${rules.ignoreFragments ? "" : url.hash}`;
  };
}

export function explainKey(key: string, rules: UrlRules): { canonical: string; applied: string[] } {
  return { canonical: createCanonicalizer(rules)(key), applied: [] };
}

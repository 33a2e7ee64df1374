/** Identifiers as `SCHEME:value`. Only values of one scheme compete, so two outlets' own article ids never do. */
export interface Identifiers {
  /** From the key, id, URL and title: what the item is about. */
  readonly own: readonly string[];
  /** From the body, which may cite others as background. */
  readonly cited: readonly string[];
}

/** Advisory registries: known in lower case too, as in URLs, and each id is one story whoever reports it. */
const REGISTRIES = "CVE|GHSA|RHSA|USN|DSA|DLA|ALAS|ZDI|RUSTSEC|PYSEC|MFSA|VMSA|ICSA|JVNDB|EUVD";
const REGISTERED = new RegExp(`^(?:${REGISTRIES}):`);
const ADVISORY = new RegExp(
  `(?<![a-z\\d])(?:(GHSA)((?:-[a-z\\d]{4}){3})|(${REGISTRIES})[-_ ]?(\\d{2,}(?:[-_:]\\d+)?))`,
  "gi",
);
/** Any other code in capitals: KB5034441, MS17-010, INC-2041, FG-IR-24-015. */
const CODE = /(?<![A-Za-z\d])([A-Z]{2,10}(?:-[A-Z]{2,10})?)[-#]?(\d{3,}(?:[-:]\d+)*|\d\d(?:-\d+)+)(?![A-Za-z\d])/g;
const VERSION = /(?<![\w.])(?:(?:v|version )(\d+(?:\.\d+)+)|(\d{1,3}(?:\.\d+){2,}))(?!\d)/gi;
const MAX_IDS = 32;

export function identifiersOf(labels: readonly (string | undefined)[], body: string): Identifiers {
  // A URL's host and query hold addresses and campaign codes; only an advisory id is trusted there.
  const paths = labels.map((label) => label?.replace(/^https?:\/\/[^/]*([^?]*).*/i, "$1"));
  return { own: extract(labels.join("\n"), paths.join("\n")), cited: extract(body, body) };
}

/** A page's number or date. Its scheme is the host, so it only tells apart the pages of one site. */
export function pageIdentifier(url: URL): string[] {
  const numbers = `${url.pathname}${url.hash}`.match(/(?<![a-z\d%])\d+(?![a-z\d])/gi)?.join("-") ?? "";
  return numbers.length >= 3 ? [`${url.hostname} page:${numbers}`] : [];
}

export function identifierConflict(a: Identifiers, b: Identifiers): string | undefined {
  const [allA, allB] = [a.own.concat(a.cited), b.own.concat(b.cited)];
  for (const scheme of new Set(allA.map(schemeOf))) {
    const [x, y] = [inScheme(a, scheme), inScheme(b, scheme)];
    if (y.ids.length === 0) continue;
    const [onlyX, onlyY] = [x.ids.find((id) => !y.ids.includes(id)), y.ids.find((id) => !x.ids.includes(id))];
    // A body may cite more than the other item's subject, and reports list different old versions.
    const lenient = x.own !== y.own || (scheme === "version" && !x.own);
    const agree = lenient ? x.ids.some((id) => y.ids.includes(id)) : !onlyX && !onlyY;
    if (!agree) return describe(onlyX ?? x.ids[0], onlyY ?? y.ids[0]);
  }
  const [x, y] = [a.own.find(isAdvisory), b.own.find(isAdvisory)];
  return x && y && !allA.some((id) => isAdvisory(id) && allB.includes(id)) ? describe(x, y) : undefined;
}

export function sharedAdvisory(a: Identifiers, b: Identifiers): string | undefined {
  return a.own.find((id) => isAdvisory(id) && b.own.includes(id))?.replace(":", "-");
}

export function isAdvisory(id: string): boolean {
  return REGISTERED.test(id);
}

function extract(text: string, paths: string): string[] {
  const ids = new Set<string>();
  for (const [, ghsa, hash, registry, number] of text.matchAll(ADVISORY)) {
    ids.add(`${(ghsa ?? registry)?.toUpperCase()}:${hash?.slice(1).toLowerCase() ?? number?.replace(/[_:]/, "-")}`);
  }
  for (const [, scheme, number] of paths.replace(ADVISORY, " ").matchAll(CODE)) ids.add(`${scheme}:${number}`);
  for (const [, named, bare] of paths.matchAll(VERSION)) ids.add(`version:${(named ?? bare)?.replace(/(\.0)+$/, "")}`);
  return [...ids].slice(0, MAX_IDS);
}

function inScheme({ own, cited }: Identifiers, scheme: string): { ids: string[]; own: boolean } {
  const ids = own.filter((id) => schemeOf(id) === scheme);
  return ids.length > 0 ? { ids, own: true } : { ids: cited.filter((id) => schemeOf(id) === scheme), own: false };
}

function schemeOf(id: string): string {
  return id.slice(0, id.indexOf(":"));
}

function describe(...ids: (string | undefined)[]): string {
  const shown = ids.map((id = "") =>
    id
      .replace(/^([A-Z-]+):/, "$1-")

      .replace(":", " "),
  );
  return `different ids: ${shown.join(" and ")}`;
}

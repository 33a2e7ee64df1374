export interface Post {
  readonly url: string;
  readonly id?: string;
  readonly title: string;
  readonly content: string;
  readonly source_id: string;
}

export interface Shape {
  readonly bytes: number;
  readonly body: "plain" | "HTML" | "mixed";
  readonly ids: "with" | "without" | "mixed";
}

/** Half of the items have an id, and half an HTML body. */
export const USUAL: Shape = { bytes: 400, body: "mixed", ids: "mixed" };

const WORDS = (
  "the a of to in and for on with new after over says could will from city council report market release security " +
  "update storm energy court school health study plans record prices police talks cloud data launch vote rail bank " +
  "season water border climate league phone budget strike harbour museum vaccine startup kernel Europe Monday 2026 40"
).split(" ");
const TRACKERS = [
  "?utm_source=rss&utm_medium=feed&utm_campaign=daily",
  "?utm_source=newsletter&utm_medium=email&utm_content=top",
  "?page=1&utm_source=feedly",
  "/",
];

function randomFrom(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x297a2d39;
    return state >>> 8;
  };
}

export function words(seed: number, count: number): string[] {
  const next = randomFrom(seed);
  return Array.from({ length: count }, () => WORDS[next() % WORDS.length] as string);
}

const fillers = new Map<string, string>();

function filler(variant: number, bytes: number, html: boolean): string {
  const name = `${variant} ${bytes} ${html}`;
  let text = fillers.get(name) ?? "";
  for (let part = 0; text.length < bytes - 50; part++) {
    const [first = "", linked, ...rest] = words(variant * 1000 + part, 16);
    const opening = first.charAt(0).toUpperCase() + first.slice(1);
    // One body in four has typographic punctuation, as in real feeds.
    const tail = `${rest.join(" ")}${variant % 4 === 0 ? ", it’s said" : ""}.`;
    text += html
      ? `<p>${opening} <a href="https://news.example/${linked}">${linked}</a> &amp; ${tail}</p>\n`
      : ` ${opening} ${linked}, ${tail}`;
  }
  fillers.set(name, text);
  return text;
}

/** The same item for the same number, every time. */
export function post(n: number, shape = USUAL, edited = false): Post {
  const title = words(n, 8);
  const site = `site${n % 40}.example`;
  const html = shape.body === "mixed" ? n % 2 === 0 : shape.body === "HTML";
  const hasId = shape.ids === "mixed" ? n % 4 < 2 : shape.ids === "with";
  return {
    url: `https://www.${site}/2026/06/${title.slice(0, 5).join("-").toLowerCase()}-${n}${TRACKERS[(n >> 2) % 4]}`,
    ...(hasId && { id: `${site}-${n}` }),
    title: `Why ${title.join(" ")}`,
    content: `Report ${n}${edited ? " corrected" : ""}.${filler(n % 251, shape.bytes, html)}`,
    source_id: site,
  };
}

/** Through JSON, so that the strings are as a parser gives them and no hash is cached on them. */
export const asParsed = <T>(items: T[]): T[] => JSON.parse(JSON.stringify(items));

export function posts(from: number, count: number, shape = USUAL): Post[] {
  return Array.from({ length: count }, (_, at) => post(from + at, shape));
}

/** A poll against a store of the first `stored` items: half are known, and a tenth of those edited. */
export function poll(round: number, count: number, stored: number, shape = USUAL): Post[] {
  return Array.from({ length: count }, (_, at) => {
    const turn = round * count + at;
    // The step is prime, so that no item comes twice in a poll.
    const known = (Math.floor(turn / 2) * 7919) % stored;
    return turn % 2 === 0 ? post(known, shape, turn % 20 === 0) : post(1e9 + Math.floor(turn / 2), shape);
  });
}

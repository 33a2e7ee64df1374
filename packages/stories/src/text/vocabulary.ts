// The English that the guards know. These are closed classes of words, or nearly so: no products, places or topics.

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

/** Maps each word of a comma-separated group to the group's first. */
function grouped(groups: string): ReadonlyMap<string, string> {
  const lists = groups.split(/,\s+/).map((group) => group.split(/\s+/));
  return new Map(lists.flatMap((words) => words.map((word) => [word, words[0] ?? word] as const)));
}

export const FILLERS: ReadonlySet<string> =
  setOf(`a an the and or but of in on at to for from by with as into over about
  amid is are was were be been being has have had it its this that these those his her their our your we you he she they
  now here say says said new via than least`);

export const NUMBER_WORDS: ReadonlyMap<string, string> = grouped(`1 one, 2 two second ii, 3 three third iii,
  4 four fourth iv, 5 five fifth, 6 six sixth, 7 seven seventh, 8 eight eighth, 9 nine ninth, 10 ten tenth, 11 eleven,
  12 twelve, 13 thirteen, 14 fourteen, 15 fifteen, 16 sixteen, 17 seventeen, 18 eighteen, 19 nineteen, 20 twenty,
  30 thirty, 40 forty, 50 fifty, 60 sixty, 70 seventy, 80 eighty, 90 ninety`);

export const MAGNITUDES: ReadonlyMap<string, string> = grouped(
  "e3 k thousand, e6 m mn mln mil million, e9 b bn bln billion, e12 tn trillion",
);

export const MONTHS: ReadonlyMap<string, string> = grouped(`january jan, february feb, march mar, april apr, may,
  june jun, july jul, august aug, september sep sept, october oct, november nov, december dec`);

export const WEEKDAYS: ReadonlySet<string> = setOf("monday tuesday wednesday thursday friday saturday sunday");

/** Verbs and nouns that outlets vary freely when they report one event. */
export const SYNONYMS: ReadonlyMap<string, string> = grouped(`release releases released releasing launch launches
  launched announce announces announced announcing unveil unveils unveiled introduces introduced introducing debuts
  ships out,
  buy buys bought acquire acquires acquired acquisition,
  fix fixes fixed patch patches patched,
  flaw flaws bug bugs vulnerability vulnerabilities,
  hack hacked hackers attackers breach breached,
  dead die dies died death deaths kill kills killed,
  quit quits resign resigns resigned,
  blast blasts explosion explosions,
  urge urges calls`);

/** Titles that disagree on one of these, even by leaving it out, are different kinds of news. */
export const KINDS: Readonly<Record<string, RegExp>> = {
  alpha: /\balpha\b/,
  beta: /\bbeta\b/,
  "release candidate": /\brc\d*\b|\bcandidate$|release candidate/,
  preview: /\b(preview|nightly|canary|experimental|early access|pre-?release|draft)\b/,
  explainer: /(^|: )(why|how|what)\b|\?$/,
};

/** States of affairs. Outlets often mention one in passing, so it tells apart only titles that are otherwise alike. */
export const STATES: Readonly<Record<string, RegExp>> = {
  negation: /\b(not|no(?!-)|never|cannot|unable|yet to|unpatched|unfixed|fails? to|failed to)\b|n't\b/,
  denial:
    /\b(den(y|ies|ied)|reject(s|ed)?|refus(es?|ed)|veto(es|ed)?|turn(s|ed) down|throws? out|dismiss(es|ed)|loses? (bid|appeal))\b/,
  reversal:
    /\b(cancel+(s|ed)?|postpone[sd]?|delay(s|ed)?|revert(s|ed)?|retract(s|ed)?|overturn(s|ed)?|roll(s|ed)? back|withdrawn|abandon(s|ed)|scraps|deprecate[sd])\b/,
  recovery: /\b(resolved|restore[sd]|recover(s|ed)|reopen(s|ed)|back online|post-?mortem|root cause|explains)\b/,
  repeat: /\b(again|another|part (\d+|[ivx]+|two|three))\b/,
  deaths: /\b(dead(ly)?|die[sd]?|deaths?|kill(s|ed|ings?)?|murder(s|ed)?|massacre|bodies|fatal)\b/,
  exploitation: /\b(exploit(s|ed|ing|ation)?|zero-days?|in (\w+ )?attacks$|under (active )?attack|in the wild)\b/,
  "public exploit": /\b(poc|proof.of.concept|exploit code)\b/,
  speculation: /\b(could|might|rumou?r(s|ed)?|roadmap|release plan|upcoming|coming|soon|next (week|month|year))\b/,
};

/** Titles conflict when each takes a different step of one scale. Embeddings put opposites side by side. */
export const SCALES: readonly (readonly RegExp[])[] = [
  [
    "up|higher|rises?|rose|gains?|jumps?|surges?|soars?|raises?|increases?|upgrades?",
    "down|lower|falls?|fell|drops?|slides?|plunges?|tumbles?|cuts?|lowers|decreases?|downgrades?",
  ],
  ["opens?|starts?|begins?|resumes?", "closes?|ends?|stops?|halts?|suspends?"],
  ["wins?|won", "loses?|lost"],
  ["approves?|allows?|passes|enables?|adds?", "bans?|blocks?|disables?|removes?"],
  ["before|ahead", "after"],
  ["north(ern)?", "south(ern)?"],
  ["east(ern)?", "west(ern)?"],
  ["arrested", "charged|indicted", "convicted|guilty", "sentenced|jailed", "acquitted|cleared|freed"],
  ["proposes?|proposed|considers?|plans?", "approves?|approved"],
].map((steps) => steps.map((step) => new RegExp(`\\b(?:${step})\\b`)));

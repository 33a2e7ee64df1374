// Measures accuracy beside plain cosine's. Build first.
// Usage: node scripts/measure.js DATA_FOLDER [--part tuning|held-out|all] [--polls FOLDER] [--cache FILE] [--errors]
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { createStoryMatcher, storyIndex } from "../dist/index.js";
import { miniLm } from "../dist/model/mini-lm.js";
import { cosine, TitleVectors } from "../dist/model/title-vectors.js";

const PLAIN_THRESHOLD = 0.85;
const WEEK = 7 * 86_400_000;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    part: { type: "string", default: "held-out" },
    polls: { type: "string" },
    cache: { type: "string" },
    errors: { type: "boolean" },
  },
});
const [folder] = positionals;
if (!folder || !["tuning", "held-out", "all"].includes(flags.part)) {
  console.error(
    "Usage: measure.js DATA_FOLDER [--part tuning|held-out|all] [--polls FOLDER] [--cache FILE] [--errors]",
  );
  process.exit(2);
}

const readLines = (path) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const inPart = (tuning) => flags.part === "all" || tuning === (flags.part === "tuning");
const cache = new Map(flags.cache && existsSync(flags.cache) ? readLines(flags.cache) : []);

async function embed(texts) {
  for (const text of texts.filter((text) => !cache.has(text))) {
    const vector = Array.from((await miniLm([text]))[0]);
    cache.set(text, vector);
    if (flags.cache) appendFileSync(flags.cache, `${JSON.stringify([text, vector])}\n`);
  }
  return texts.map((text) => cache.get(text));
}

const plainVectors = new TitleVectors({ embed });

function accuracy(pairs, answers) {
  const merged = pairs.filter((_, at) => answers[at]);
  const [right, same] = [merged, pairs].map((list) => list.filter((pair) => pair.same).length);
  const share = (whole) => `${(right / whole).toFixed(3)} (${right}/${whole})`;
  return `precision ${share(merged.length)}, recall ${share(same)}`;
}

async function measurePairs(name) {
  const isTuning = ({ a, b }) => createHash("sha256").update(`${a}\n${b}`).digest()[0] % 2 === 0;
  const pairs = readLines(join(folder, name)).filter((pair) => inPart(isTuning(pair)));
  const matcher = await createStoryMatcher({ embed });
  const [ours, plain] = [[], []];
  for (const { a, b, same } of pairs) {
    const result = await matcher.compare(a, b);
    const vectors = await plainVectors.of([a, b]);
    ours.push(result.same);
    plain.push(cosine(vectors.get(a), vectors.get(b)) > PLAIN_THRESHOLD);
    if (flags.errors && result.same !== same) {
      console.log(`  ${same ? "missed" : "MERGED"} ${result.score} ${a} | ${b} (${result.reason})`);
    }
  }
  console.log(
    `${name}, ${pairs.length} pairs\n  seen:   ${accuracy(pairs, ours)}\n  cosine: ${accuracy(pairs, plain)}`,
  );
}

/** Replays a list in date order, in the worst case: every item comes from a source of its own. */
async function measureList(name, listed = readLines(join(folder, name))) {
  const rows = listed
    .map((row) => ({ ...row, time: Date.parse(row.date) }))
    .sort((a, b) => a.time - b.time)
    .filter((_, at, all) => inPart(at < all.length >> 1));
  const vectors = await plainVectors.of(rows.map((row) => row.title));
  console.log(`${name}, ${rows.length} items`);
  for (const within of [WEEK, Infinity]) {
    const index = await storyIndex({ embed })({ within });
    const shownByCosine = [];
    let hidden = 0;
    for (const [at, row] of rows.entries()) {
      const item = { key: row.id, title: row.title, body: row.body, source_id: `source-${at}` };
      const [{ same }] = await index.match([item], row.time);
      index.load(await index.linesFor([item], row.time));
      if (same) hidden++;
      if (same && flags.errors) console.log(`  HIDDEN ${same.score} ${row.title} | ${same.earlier.title}`);
      const hides = (first) =>
        row.time - first.time <= within && cosine(vectors.get(first.title), vectors.get(row.title)) > PLAIN_THRESHOLD;
      if (!shownByCosine.some(hides)) shownByCosine.push(row);
    }
    const label = within === WEEK ? "within 7 days" : "no time window";
    console.log(`  ${label}: seen hides ${hidden}, cosine hides ${rows.length - shownByCosine.length}`);
  }
}

/** Each polled article's first title. Without its id, which would tell one site's articles apart. */
function headlinesIn(polls) {
  const firsts = new Map();
  for (const { file, at } of JSON.parse(readFileSync(join(polls, "manifest.json"), "utf8"))) {
    for (const { id, title } of readLines(join(polls, file))) {
      if (!firsts.has(id)) firsts.set(id, { id: `k${firsts.size}`, title, date: at });
    }
  }
  return [...firsts.values()];
}

await measurePairs("headlines.jsonl");
await measurePairs("tech-headlines.jsonl");
await measureList("kev.jsonl");
await measureList("jser.jsonl");
if (flags.polls) await measureList("polls", headlinesIn(flags.polls));

// Measures accuracy. Build first.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { RecentStories } from "../dist/clusters/story-index.js";
import { createStoryMatcher } from "../dist/index.js";
import { WEIGHTS } from "../dist/judge.js";
import { miniLm } from "../dist/model/mini-lm.js";
import { TextVectors } from "../dist/model/text-vectors.js";

const WEEK = 7 * 86_400_000;
/** How many repeats a wrongly hidden item is as bad as. */
const COST_OF_A_DROP = 9;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { "cross-validate": { type: "boolean" }, cache: { type: "string" }, errors: { type: "boolean" } },
});
const [folder] = positionals;
if (!folder) {
  console.error("Usage: measure.js DATA_FOLDER [--cross-validate] [--cache FILE] [--errors]");
  process.exit(2);
}

const readLines = (path) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const cache = new Map(flags.cache && existsSync(flags.cache) ? readLines(flags.cache) : []);

async function embed(texts) {
  for (const text of texts.filter((text) => !cache.has(text))) {
    const vector = Array.from((await miniLm([text]))[0]);
    cache.set(text, vector);
    if (flags.cache) appendFileSync(flags.cache, `${JSON.stringify([text, vector])}\n`);
  }
  return texts.map((text) => cache.get(text));
}

const vectors = new TextVectors({ embed });
const count = (outcomes, kind) => outcomes.filter((outcome) => outcome === kind).length;

/** An outcome is "right", "wrong", "missed" or undefined. */
function report(label, outcomes) {
  const right = count(outcomes, "right");
  const share = (kind) => {
    const whole = right + count(outcomes, kind);
    return `${(right / whole).toFixed(3)} (${right}/${whole})`;
  };
  console.log(`${label}: precision ${share("wrong")}, recall ${share("missed")}`);
}

const outlets = readLines(join(folder, "outlets.jsonl")).map((row, at, all) => ({
  ...row,
  item: { ...row, key: row.url, body: row.content, date: Date.parse(row.published) },
  day: row.published.slice(0, 10),
  repeats:
    row.story && all.slice(0, at).some((other) => other.story === row.story && other.source_id !== row.source_id),
}));

async function replayOutlets({ weights, threshold, without, errors = flags.errors }) {
  const items = outlets.map(({ item }) => ({ ...item, ...without }));
  const verdicts = await new RecentStories(vectors, { within: WEEK, threshold }, weights).match(items, 0);
  return outlets.map((row, at) => {
    const { same } = verdicts[at];
    if (!same) return row.repeats ? "missed" : undefined;
    const earlier = outlets.find(({ url }) => url === same.earlier.key);
    if (row.story && row.story === earlier.story) return "right";
    if (row.unsure?.includes(earlier.url)) return undefined;
    if (errors) console.log(`  HIDDEN ${same.score} ${row.title} | ${earlier.title}`);
    return "wrong";
  });
}

/** Scores each day with the weights that do best on all the other days. */
async function crossValidate() {
  const trials = [];
  for (const bar of [0.44, 0.46, 0.48, 0.5, 0.52, 0.54, 0.56]) {
    for (const age of [0, 0.05, 0.1, 0.15]) {
      for (const crowd of [0, 0.5, 1])
        trials.push(await replayOutlets({ weights: { bar, age, crowd }, errors: false }));
    }
  }
  const heldOut = [...new Set(outlets.map(({ day }) => day))].flatMap((day) => {
    const worth = (trial) => {
      const others = trial.filter((_, at) => outlets[at].day !== day);
      return count(others, "right") - COST_OF_A_DROP * count(others, "wrong");
    };
    return trials.toSorted((a, b) => worth(b) - worth(a))[0].filter((_, at) => outlets[at].day === day);
  });
  report("outlets, each day held out", heldOut);
}

async function measurePairs(name) {
  const matcher = await createStoryMatcher({ embed });
  const outcomes = [];
  for (const { a, b, same } of readLines(join(folder, name))) {
    const result = await matcher.compare(a, b);
    outcomes.push(result.same ? (same ? "right" : "wrong") : same && "missed");
    if (flags.errors && result.same && !same) console.log(`  HIDDEN ${result.score} ${a} | ${b}`);
  }
  report(name, outcomes);
}

/** Replays a list in the worst case: every item comes from a source of its own. */
async function measureList(name) {
  const items = readLines(join(folder, name))
    .map((row, at) => ({ ...row, key: row.id, date: Date.parse(row.date), source_id: `source-${at}` }))
    .sort((a, b) => a.date - b.date);
  for (const within of [WEEK, Infinity]) {
    const verdicts = await new RecentStories(vectors, { within }).match(items, 0);
    const hidden = verdicts.flatMap(({ same }, at) =>
      same ? `  HIDDEN ${items[at].title} | ${same.earlier.title}` : [],
    );
    if (flags.errors) for (const line of hidden) console.log(line);
    console.log(`${name}, ${within === WEEK ? "7 days" : "no window"}: ${hidden.length} of ${items.length} hidden`);
  }
}

if (flags["cross-validate"]) await crossValidate();
report(`outlets, ${JSON.stringify(WEIGHTS)}`, await replayOutlets({}));
for (const threshold of [0.7, 0.85, 0.9]) {
  report(`outlets, threshold ${threshold}`, await replayOutlets({ threshold, errors: false }));
}
report("outlets without dates", await replayOutlets({ without: { date: undefined } }));
report("outlets without bodies", await replayOutlets({ without: { body: undefined } }));
await measurePairs("headlines.jsonl");
await measurePairs("tech-headlines.jsonl");
await measureList("kev.jsonl");
await measureList("jser.jsonl");

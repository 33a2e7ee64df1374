// Times loading and look-ups among 100,000 stories, embedding aside. Build first.
import { storyIndex } from "../dist/index.js";
import { miniLm } from "../dist/model/mini-lm.js";

const STORIES = 100_000;
const LOOKUPS = 1000;
const NOW = Date.now();

let seed = 1;
function random() {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}

/** Word frequencies follow Zipf's law, as in real text. */
const word = (vocabulary) =>
  `w${Math.floor(vocabulary ** random())
    .toString(26)
    .replace(/\d/g, (d) => "qrstuvwxyz"[d])}`;
const text = (length, vocabulary) => Array.from({ length }, () => word(vocabulary)).join(" ");
const vector = Array.from({ length: 384 }, random);
const open = () => storyIndex({ embed: (texts) => texts.map(() => vector), model: "bench" })({ within: 86_400_000 });

async function measure(label, make) {
  const items = Array.from({ length: STORIES }, (_, n) => ({ key: `k${n}`, source_id: "a", ...make() }));
  const lines = await (await open()).linesFor(items, NOW);
  const index = await open();
  const start = performance.now();
  index.load(lines);
  const load = performance.now() - start;
  const times = [];
  for (let n = 0; n < LOOKUPS; n++) {
    const item = { ...(n % 2 ? items[n * 97] : make()), key: `q${n}`, source_id: "b" };
    const before = performance.now();
    await index.match([item], NOW);
    times.push(performance.now() - before);
  }
  times.sort((a, b) => a - b);
  const at = (share) => times[LOOKUPS * share].toFixed(2);
  const size = Math.round(lines.join("\n").length / STORIES);
  console.log(
    `${label}: load ${load.toFixed(0)} ms, look-up median ${at(0.5)} ms, p99 ${at(0.99)} ms, ${size} B a line`,
  );
}

await measure("titles", () => ({ title: text(9, 50_000) }));
await measure("titles from 50 words", () => ({ title: text(9, 50) }));
await measure("titles and bodies", () => ({ title: text(9, 50_000), body: text(60, 50_000) }));

const start = performance.now();
await miniLm(["The first title loads the model"]);
const loaded = performance.now();
await miniLm(Array.from({ length: 100 }, (_, n) => `Council approves harbour bridge after ${n} hours of late debate`));
console.log(
  `model: load ${(loaded - start).toFixed(0)} ms, ${((performance.now() - loaded) / 100).toFixed(1)} ms a title`,
);

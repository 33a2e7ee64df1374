// Run by build.mjs in an empty folder. A code cache holds the functions that have run, so this runs the usual jobs.
// It is a third of the size of a cache of everything, and that much quicker to load.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Script } from "node:vm";

const dist = join(import.meta.dirname, "dist");
const script = new Script(readFileSync(join(dist, "main.script"), "utf8"));

const post = (n) => ({
  url: `https://blog.example/${n}?utm_source=a&p=1`,
  id: n,
  title: "It’s",
  content: `<p>${n} &amp;</p>`,
});
const rssItem = ({ url, id, content }) =>
  `<item><title>A</title><link>${url.replace("&", "&amp;")}</link><guid>${id}</guid><description><![CDATA[${content}]]></description></item>`;
const rss = (posts) =>
  `<?xml version="1.0"?><rss><channel><link>https://blog.example/</link>${posts.map(rssItem).join("")}</channel></rss>`;
writeFileSync("seen.config.json", '{ "keep": 1000, "consumers": { "news": { "updates": "any" } } }');
writeFileSync("old.jsonl", [1, 2].map((n) => `${JSON.stringify(post(n))}\n`).join(""));
writeFileSync("new.json", JSON.stringify([post(2), post(3)]));
writeFileSync("new.xml", rss([post(2), post(4)]));
writeFileSync("new.txt", "https://blog.example/5\n");

const jobs = [
  ["mark", "news", "old.jsonl"],
  ["filter", "news", "old.jsonl", "new.json", "new.xml", "new.txt", "--mark"],
  ["enqueue", "bot", "old.jsonl"],
  ["run", "bot", "new.xml", "--", process.execPath, "--version"],
  ["is-new", "news", "6"],
];
// The event loop runs dry when a job is done.
process.on("beforeExit", () => {
  const job = jobs.shift();
  if (!job)
    return writeFileSync(join(dist, `main.${process.version}-${process.arch}.cache`), script.createCachedData());
  process.argv.splice(2, Number.POSITIVE_INFINITY, ...job);
  setImmediate(() => script.runInThisContext()(createRequire(join(dist, "seen.cjs")), dist));
});

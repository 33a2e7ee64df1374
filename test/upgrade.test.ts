import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { inChild } from "./support/child-tracker.ts";
import { gitIn } from "./support/git.ts";
import { restore } from "./support/samples.ts";
import { track } from "./support/trackers.ts";

// The state that a feed job left in format 1, and the items that it had been given. The entry "regenerated" was
// recorded under another id. `branch` is the same job's state after one more poll and a prune.
const SAMPLE = join(import.meta.dirname, "fixtures/upgrade");
const POLLS = JSON.parse(readFileSync(join(SAMPLE, "polls.json"), "utf8"));
const SETTINGS = { ignoreParams: ["session"], requireState: true };
const KNOWN = [...POLLS.imported, ...POLLS.pruned, ...POLLS.recorded];
const UNSENT = [...POLLS.forgotten, ...POLLS.failed];
const BACKENDS = ["jsonl", "sqlite", "redis"];

async function open({ backend, options }, settings = SETTINGS) {
  return track((await import(`../packages/${backend}/dist/index.js`))[backend](options), settings);
}

async function deliver(seen, items) {
  const handed = [];
  await seen.process("news", items, (item, context) => handed.push({ item, ...context }), { queue: true });
  return handed;
}

/** Nothing known comes again, and the next edit of each shows. */
async function expectWhole(seen, known = KNOWN) {
  expect(await seen.bulkFilter("news", known)).toEqual({ new: [], updated: [], already_seen: known });
  const edited = known
    .filter(({ content }) => content)
    .map((item) => ({ ...item, content: `${item.content}, edited` }));
  expect((await seen.bulkFilter("news", edited)).updated).toEqual(edited);
}

describe.each(Object.keys(restore))("state of format 1, from %s", (kind) => {
  it("reposts nothing and shows the next edit, before and after a write and a prune", async () => {
    const box = await restore[kind](SAMPLE);
    await expectWhole(await open(box));
    const seen = await open(box);
    expect((await deliver(seen, [...KNOWN, ...UNSENT])).map(({ item }) => item)).toEqual(UNSENT);
    await seen.prune("news", { keep: 0 });
    await expectWhole(await open(box), [...KNOWN, ...UNSENT]);
    expect(seen.warnings).toEqual([]);
  });

  it("takes up the rules of format 2 once a poll has taught it dates", async () => {
    const seen = await open(await restore[kind](SAMPLE));
    await seen.bulkFilter("news", KNOWN);
    const [post, , episode, , lamp] = POLLS.recorded;
    const next = [
      { ...post, id: "next", published: "2026-07-01" },
      { ...episode, published: "2026-07-01", enclosure: { url: "https://cdn.example/rerun.mp3" } },
      { ...lamp, url: lamp.url.replace("red", "blue") },
    ];
    for (const item of next) expect((await seen.bulkFilter("news", [item])).new).toEqual([item]);
  });

  it("compares a hash of named fields as before", async () => {
    const seen = await open(await restore[kind](SAMPLE), { fields: { content: "price" } });
    const [lamp] = POLLS.prices;
    expect(await seen.isNew("prices", { ...lamp, price: 90 })).toBe(true);
    expect(await seen.isNew("prices", lamp)).toBe(false);
    expect(await seen.isNew("prices", { ...lamp, price: 90 })).toBe(true);
  });

  it("offers an item that had failed under the key that it had", async () => {
    const [{ idempotencyKey }] = await deliver(await open(await restore[kind](SAMPLE)), POLLS.failed);
    expect(idempotencyKey).toBe("4618bbd7a70de31b63285e1fa20ad0b9");
  });
});

/** A child's first run on the old state. It gives the URLs that it delivered. */
const firstRun = (backend) => `
  const job = createTracker({ backend: ${backend}, onWarning() {}, ...${JSON.stringify(SETTINGS)} });
  const { done } = await job.process("news", ${JSON.stringify([...KNOWN, ...POLLS.forgotten])}, () => {}, { lease: "1h" });
  await job.close();
  return done.map(({ url }) => url);`;

/** JSONL is killed between the steps of an update too. The others' updates are atomic. */
const killedAt = (step, { backend, options }) => `
  let steps = 0;
  const step = () => ++steps === ${step} && process.kill(process.pid, "SIGKILL");
  for (const name of ${backend === "jsonl"} ? ["writeFileSync", "writeSync", "renameSync"] : []) {
    const real = fs.default[name];
    fs.default[name] = (...args) => (step(), real(...args));
  }
  (await import("node:module")).syncBuiltinESMExports();
  const real = backend(${JSON.stringify(options)});
  const stepping = async (...args) => {
    const store = await real.open(...args);
    const update = store.update.bind(store);
    return Object.assign(store, { update: (...given) => (step(), update(...given)) });
  };
  ${firstRun("{ name: real.name, open: stepping, close: () => real.close() }")}`;

describe.each(BACKENDS)("the upgrade on %s", (kind) => {
  it("loses nothing to a kill -9 at any step", async () => {
    let step = 0;
    for (let outcome = "SIGKILL"; outcome === "SIGKILL"; ) {
      const box = await restore[kind](SAMPLE);
      outcome = await inChild(kind, box.options, killedAt(++step, box));
      const seen = await open(box);
      await expectWhole(seen);
      await seen.markSurfaced("news", UNSENT);
      await seen.prune("news", { keep: 0 });
      await expectWhole(seen, [...KNOWN, ...UNSENT]);
      await seen.close();
    }
    expect(step).toBeGreaterThan(4);
  });

  it("is shared by overlapping runs, which deliver a fresh item once", async () => {
    const box = await restore[kind](SAMPLE);
    const startAt = Date.now() + 1500;
    const run = () => inChild(kind, box.options, firstRun(`backend(${JSON.stringify(box.options)})`), { startAt });
    expect((await Promise.all([run(), run(), run(), run()])).flat()).toEqual(POLLS.forgotten.map(({ url }) => url));
    await expectWhole(await open(box), [...KNOWN, ...POLLS.forgotten]);
  });
});

it.each([
  ["main", "old"],
  ["old", "main"],
])("%s keeps all after merging %s, where the old branch still has format 1", async (ours, theirs) => {
  const box = restore.jsonl(SAMPLE);
  const git = gitIn(box.dir);
  await git.commit();
  git("checkout", "-b", "old");
  await git.commit(cpSync(join(SAMPLE, "branch"), box.path(".state"), { recursive: true }));
  git("checkout", "main");
  const upgraded = await open(box);
  await deliver(upgraded, [...KNOWN, ...POLLS.forgotten]);
  await git.commit(upgraded.enqueue("news", [...POLLS.failed, ...POLLS.branch]));

  git("checkout", ours);
  git("merge", theirs);
  const seen = await open(box);
  const known = [...KNOWN, ...POLLS.forgotten, ...POLLS.branch];
  // The branch has pruned this one to a hash under other URL rules, which a pending version cannot be matched with.
  const [repeated] = POLLS.branch;
  await expectWhole(
    seen,
    known.filter((item) => item !== repeated),
  );
  expect((await deliver(seen, [])).map(({ item }) => item)).toEqual([...POLLS.failed, repeated]);
  await seen.prune("news", { keep: 0 });
  await expectWhole(await open(box), known);
});

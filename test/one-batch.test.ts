import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { connect } from "../apps/mcp/test/agent.ts";
import { createTracker, memory } from "../packages/core/dist/index.js";
import { jsonl } from "../packages/jsonl/dist/index.js";
import { lines, sandbox, toJsonl } from "./support/sandbox.ts";

// ONE_BATCH_SCALE=50 tries fifty times as many seeds.
const seeds = (count) => Array.from({ length: count * Number(process.env.ONE_BATCH_SCALE ?? 1) }, (_, at) => at + 1);

function randomOf(seed) {
  let state = Math.imul(seed, 0x9e3779b1) >>> 0;
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  return { below, pick: (...choices) => choices[below(choices.length)] };
}

const TITLES = ["Harbour bridge opens", "Harbour bridge opens today", "Storm closes schools", "Outage 12", "Outage 13"];

/** Polls of one site. It has few values for each field, so its items meet often. */
function pollsOfSite({ below, pick }, site, count) {
  const host = `https://site${site}.example`;
  const [hasIds, sources] = [pick(true, true, false), pick([undefined], ["a"], ["a"], ["a", "b", undefined])];
  const values = {
    url: () => `${host}/${below(4)}${pick("", "", "?utm_source=mail")}`,
    id: () => (hasIds ? pick(`${site}-1`, `${site}-2`, `${site}-3`, `${host}/guid`, undefined) : undefined),
    source_id: () => pick(...sources)?.concat(site),
    title: () => pick(undefined, ...TITLES),
    published: () => pick(undefined, "2026-01-01T00:00:00Z", "2026-01-02T00:00:00Z"),
    enclosure: () => pick(undefined, undefined, undefined, { url: `${host}/${below(2)}.mp3` }),
    content: () => pick(undefined, "First text", "Second text", "Third text"),
  };
  const met = [];
  const item = () => {
    const names = Object.keys(values);
    const earlier = met[below(met.length * 2)];
    const changed = earlier ? [pick(...names), pick(...names)].slice(below(3)) : names;
    const made = { ...earlier, ...Object.fromEntries(changed.map((name) => [name, values[name]()])) };
    if (!earlier && made.id && below(6) === 0) made.url = undefined;
    made.url ??= made.id ? undefined : values.url();
    met.push(made);
    return made;
  };
  const polls = [];
  for (let at = 0; at < count; at++) {
    // As when a site makes every id anew.
    const renamed = hasIds && below(5) === 0 && polls.at(-1)?.map((one, n) => ({ ...one, id: `${site}-${at}-${n}` }));
    polls.push(renamed || Array.from({ length: 2 + below(5) }, item));
  }
  return polls;
}

/** Two polls of history, the batch and its cut into parts, and the poll after it. `tag` tells copies apart. */
function caseOf(seed, sites) {
  const random = randomOf(seed);
  const { below, pick } = random;
  const all = Array.from({ length: sites }, (_, site) => pollsOfSite(random, site, 4));
  const poll = (at) =>
    JSON.parse(JSON.stringify(all.flatMap((polls) => polls[at]).map((one, tag) => ({ ...one, tag }))));
  const batch = poll(2);
  const cuts = [...new Set([0, ...Array.from({ length: 1 + below(4) }, () => below(batch.length))])].sort(
    (a, b) => a - b,
  );
  return {
    seed,
    settings: { updates: pick("any", "any", "latest", "ignore") },
    limit: pick(undefined, undefined, 1 + below(2 * sites)),
    history: [poll(0), poll(1)].slice(below(3)),
    batch,
    parts: cuts.map((start, at) => batch.slice(start, cuts[at + 1])),
    next: poll(3),
  };
}

const START = Date.now();
let ticks = 0;

/** Its clock is off by `days`, and never gives one time twice, so no order depends on the machine's speed. */
function trackerOn(backend, { settings }, days = 0) {
  const now = () => START + days * 86_400_000 + ticks++;
  return createTracker({ backend, ...settings, now, onWarning() {} });
}

const verdict = (status, { tag, title, url }) => ({ status, tag, title, url });
const verdictsIn = (buckets) =>
  ["new", "updated"]
    .flatMap((status) => buckets[status].map((one) => verdict(status, one)))
    .sort((a, b) => a.tag - b.tag);
const printed = (text) =>
  lines(text)
    .map(JSON.parse)
    .map((one) => verdict(one._seen.status, one));

// A flow takes a case's batch, records what it surfaces, and gives that in order. A new interface needs only an entry.

const LIBRARY = {
  async bulkFilter({ tracker, consumer, batch, limit }) {
    const fresh = verdictsIn(await tracker.bulkFilter(consumer, batch)).slice(0, limit);
    await tracker.markSurfaced(
      consumer,
      fresh.map(({ tag }) => batch[tag]),
    );
    return fresh;
  },
  async process({ tracker, consumer, batch, limit }) {
    const fresh = [];
    await tracker.process(consumer, batch, (item, { status }) => fresh.push(verdict(status, item)), { limit });
    return fresh;
  },
  async claim({ tracker, consumer, batch, limit }) {
    const claim = await tracker.claim(consumer, batch, { limit });
    await claim.commit();
    return claim.held.map(({ status, item }) => verdict(status, item));
  },
};

const argumentsOf = ({ consumer, files, limit }) => [consumer, ...files, ...(limit ? ["--limit", String(limit)] : [])];

/** Its replies have no `tag`. */
const overMcp =
  (claim) =>
  async ({ agent, consumer, files, limit }) => {
    const found = await agent.call("seen_filter", { consumer, file: files, limit, claim });
    const fresh = ["new", "updated"].flatMap((status) => found[status].map((one) => ({ ...one, status })));
    await agent.call("seen_commit", { batch: found.batch, surfaced: fresh.map(({ n }) => n) });
    return fresh.sort((a, b) => a.n - b.n).map(({ status, title, url }) => ({ status, title, url }));
  };

const PROGRAMS = {
  "filter | mark": (run) => {
    const output = run.agent.ok(["filter", ...argumentsOf(run)]);
    run.agent.ok(["mark", run.consumer], output);
    return printed(output);
  },
  "filter --mark": (run) => printed(run.agent.ok(["filter", ...argumentsOf(run), "--mark"])),
  run: (run) => printed(run.agent.ok(["run", ...argumentsOf(run), "--", "cat"])),
  "run --dry-run": (run) => printed(run.agent.ok(["run", ...argumentsOf(run), "--dry-run"])),
  MCP: overMcp(undefined),
  "MCP with a claim": overMcp("15m"),
};

/** What a flow surfaces and leaves pending, and what later polls then show to a tracker that has seen none of it happen. */
async function outcomeOf(flow, given, backend, run) {
  const { consumer } = run;
  for (const poll of given.history) await trackerOn(backend, given, -1).markSurfaced(consumer, poll);
  const surfaced = await flow({ ...given, ...run, tracker: trackerOn(backend, given) });
  const deferred = [];
  await trackerOn(backend, given).processPending(consumer, (item, { status }) => deferred.push(verdict(status, item)));
  const later = async (poll) =>
    verdictsIn(await trackerOn(backend, given, 1).bulkFilter(consumer, poll, { dryRun: true }));
  return { surfaced, deferred, again: await later(given.batch), next: await later(given.next) };
}

const inMemory = (flow, given) => outcomeOf(flow, given, memory(), { consumer: "job" });

const QUEUEING = ["process", "claim", "filter --mark", "run", "MCP with a claim"];
const DIGESTS = ["claim", "MCP with a claim"];

/** What a limit leaves over is pending after a flow that queues, so in the end that flow has delivered it all. */
async function expectedOf(name, given) {
  if (!QUEUEING.includes(name)) return inMemory(LIBRARY.bulkFilter, given);
  const { surfaced: all, ...later } = await inMemory(LIBRARY.bulkFilter, { ...given, limit: undefined });
  const count = given.limit ?? all.length;
  return { ...later, surfaced: all.slice(0, count), deferred: all.slice(count) };
}

/** A digest takes an item's versions side by side, and shows an edit in place of the version before it. */
function expectDigest({ surfaced, deferred, ...later }, expected, { batch, limit }, message) {
  const [shown, all] = [
    [...surfaced, ...deferred],
    [...expected.surfaced, ...expected.deferred],
  ];
  expect.soft(later, message).toEqual({ again: expected.again, next: expected.next });
  expect.soft(surfaced, message).toHaveLength(Math.min(limit ?? shown.length, shown.length));
  const countNew = (verdicts) => verdicts.filter(({ status }) => status === "new").length;
  expect.soft(countNew(shown), message).toBe(countNew(all));

  const left = [...all];
  for (const one of shown) {
    const at = left.findLastIndex(({ tag, title, url }) =>
      one.tag === undefined ? title === one.title && url === one.url : tag === one.tag,
    );
    expect.soft(left.splice(at, Number(at >= 0)), message).toHaveLength(1);
  }
  const isEditOf = (earlier, { status, tag }) =>
    status === "updated" &&
    tag > earlier.tag &&
    ["title", "published"].every((name) => batch[tag][name] === batch[earlier.tag][name]);
  expect
    .soft(
      left.filter((one) => !all.some((other) => isEditOf(one, other))),
      message,
    )
    .toEqual([]);
}

async function expectAgreement(name, outcome, given, message = name) {
  const expected = await expectedOf(name, given);
  const hasVersions = [...expected.surfaced, ...expected.deferred].some(({ status }) => status === "updated");
  if (DIGESTS.includes(name) && hasVersions) return expectDigest(outcome, expected, given, message);
  const surfaced = expected.surfaced.map((one) => (name.startsWith("MCP") ? { ...one, tag: undefined } : one));
  // A dry run stores nothing of what its check has learned.
  if (name.includes("--dry-run")) expect.soft(outcome.surfaced, message).toEqual(surfaced);
  else expect.soft(outcome, message).toEqual({ ...expected, surfaced });
}

test("the library's calls agree on a batch, and leave the same state", async () => {
  const statuses = new Set();
  for (const seed of seeds(400)) {
    const given = caseOf(seed, 1);
    const expected = await inMemory(LIBRARY.bulkFilter, given);
    for (const { status } of expected.surfaced) statuses.add(status);
    for (const name of ["process", "claim"])
      await expectAgreement(name, await inMemory(LIBRARY[name], given), given, `${name}, ${JSON.stringify(given)}`);
  }
  expect(statuses).toEqual(new Set(["new", "updated"]));
});

// Starting a process costs more than a long batch does, so each case holds many sites.
test.each(seeds(6))("every interface agrees on a batch that is cut into files (seed %i)", async (seed) => {
  const given = caseOf(seed, 15);
  const agent = await connect(sandbox());
  agent.write("seen.config.json", given.settings);
  const files = given.parts.map((part, at) => {
    const name = `part${at}.${at % 2 ? "json" : "jsonl"}`;
    writeFileSync(agent.path(name), at % 2 ? JSON.stringify(part) : toJsonl(part));
    return name;
  });
  const expected = await inMemory(LIBRARY.bulkFilter, given);
  expect(expected.surfaced).not.toEqual([]);
  const backend = jsonl({ dir: agent.path(".state") });
  for (const [at, [name, flow]] of Object.entries({ ...LIBRARY, ...PROGRAMS }).entries()) {
    const outcome = await outcomeOf(flow, given, backend, { agent, files, consumer: `flow${at}` });
    await expectAgreement(name, outcome, given);
  }
  await backend.close();
});

test("checked in parts, no item that the whole batch would surface hides behind an earlier one", async () => {
  for (const seed of seeds(400)) {
    const given = { ...caseOf(seed, 1), limit: undefined };
    const inParts = async ({ tracker, consumer, parts }) => {
      const check = tracker.checker(consumer);
      const checked = [];
      for (const part of parts) checked.push(...(await check(part)));
      return checked.filter(({ status }) => status !== "already_seen").map(({ item }) => item);
    };
    const shown = (await inMemory(inParts, given)).surfaced;
    const tagsOf = async (batch) => {
      const { surfaced } = await inMemory(({ tracker, consumer }) => tracker.bulkFilter(consumer, batch), given);
      return verdictsIn(surfaced).map(({ tag }) => tag);
    };
    const whole = await tagsOf(given.batch);
    // What only a later part makes fresh is hidden by the history, and no stream can know better.
    const known = [];
    for (const [at, part] of given.parts.entries()) {
      const tags = [...(await tagsOf(part)), ...(await tagsOf(given.parts.slice(0, at + 1).flat()))];
      known.push(...part.filter(({ tag }) => tags.includes(tag)));
    }
    let hidden = known.filter((item) => whole.includes(item.tag) && !shown.includes(item));
    if (given.settings.updates === "latest") {
      // The whole batch takes an item's last listing, where a stream has shown the first that says the same.
      const tracker = trackerOn(memory(), given);
      for (const poll of [...given.history, shown]) await tracker.markSurfaced("job", poll);
      const tags = verdictsIn(await tracker.bulkFilter("job", given.batch)).map(({ tag }) => tag);
      const saysTheSame = (a, b) => ["url", "id", "source_id", "title", "content"].every((name) => a[name] === b[name]);
      const isRepeat = (item) => given.batch.slice(0, item.tag).some((earlier) => saysTheSame(earlier, item));
      hidden = hidden.filter((item) => tags.includes(item.tag) && !isRepeat(item));
    }
    expect(hidden, JSON.stringify(given)).toEqual([]);
  }
});

import { appendFileSync, cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { gitIn } from "./support/git.ts";
import { restore } from "./support/samples.ts";
import { lines } from "./support/sandbox.ts";
import { track } from "./support/trackers.ts";

// What format 2 left owed, with one consumer for each kind of debt, and the idempotency keys that its release sent next.
// On `branch` that release went on: it delivered "z" and the desk's leaving, and failed the rest, "late" and "later".
// `delivered-update.jsonl` is the record that it writes for the lamp's update, an hour after that was queued.
const SAMPLE = join(import.meta.dirname, "fixtures/outbox-2");
const KEYS = JSON.parse(readFileSync(join(SAMPLE, "idempotency-keys.json"), "utf8"));
const SHOP = { fields: { content: "price" }, gone: true };
const BIG = { key: "big", body: "x".repeat(1_100_000) };
const JOBS = [
  ["hopeless", "given_up", 1, "exit status 9"],
  ["twice", "failed", 2, "exit status 7"],
  ["killed", "interrupted", 1, undefined],
  ["z", "waiting", 0, undefined],
  ["m", "waiting", 0, undefined],
  ["a", "waiting", 0, undefined],
];

const product = (title, price) => ({ url: `https://shop.example/${title}`, title, price });
const nameOf = (item) => item.content ?? item.key ?? item.title ?? item;

async function open({ backend, options }, settings = {}) {
  return track((await import(`../packages/${backend}/dist/index.js`))[backend](options), settings);
}

/** What a handler is given for this poll, or without one for all that is pending. */
async function deliver(seen, consumer, poll = undefined, options = {}) {
  const handed = [];
  const handler = (item, { status, attempt, idempotencyKey, previous }) =>
    void handed.push({ name: nameOf(item), status, attempt, idempotencyKey, previous });
  await (poll ? seen.process(consumer, poll, handler, options) : seen.processPending(consumer, handler, options));
  return handed;
}

const sent = (consumer, name, attempt, more = {}) => ({
  name,
  status: "new",
  attempt,
  idempotencyKey: KEYS[consumer][name],
  ...more,
});

const jobsOf = async (seen) =>
  (await seen.pending("jobs")).map(({ key, reason, attempts, last_error }) => [key, reason, attempts, last_error]);

async function expectJobsDelivered(seen) {
  expect(await jobsOf(seen)).toEqual(JOBS);
  const untried = ["z", "m", "a"].map((name) => sent("jobs", name, 1));
  const handed = await deliver(seen, "jobs");
  // The one that was in hand when its run died may go last.
  expect(handed.filter(({ name }) => name !== "killed")).toEqual([sent("jobs", "twice", 3), ...untried]);
  expect(handed.filter(({ name }) => name === "killed")).toEqual([sent("jobs", "killed", 2)]);
  expect(await jobsOf(seen)).toEqual(JOBS.slice(0, 1));
  await seen.retry("jobs");
  expect(await deliver(seen, "jobs")).toEqual([sent("jobs", "hopeless", 1)]);
  expect(await deliver(seen, "jobs", ["done", ...JOBS.map(([key]) => key)])).toEqual([]);
}

describe.each(Object.keys(restore))("what format 2 owed, from %s", (kind) => {
  it("keeps its order, attempts, errors and keys, and what was given up stays so", async () => {
    await expectJobsDelivered(await open(await restore[kind](SAMPLE)));
  });

  it("has its updates with their previous values, and its leavings", async () => {
    const seen = await open(await restore[kind](SAMPLE), SHOP);
    const poll = (price) => deliver(seen, "shop", [product("lamp", price), product("rug", 20)], { source: "shop" });
    expect(await poll(90)).toEqual([
      sent("shop", "lamp", 2, { status: "updated", previous: { price: 100 } }),
      sent("shop", "desk", 2, { status: "gone", previous: { price: 250 } }),
    ]);
    expect(await poll(90)).toEqual([]);
    expect(await poll(80)).toMatchObject([{ name: "lamp", attempt: 1, previous: { price: 90 } }]);
  });

  it("gives a pending update's values as previous to a change in the first poll", async () => {
    const seen = await open(await restore[kind](SAMPLE), SHOP);
    const handed = await deliver(seen, "shop", [product("lamp", 80), product("rug", 20)], { source: "shop" });
    const lamps = handed.filter(({ name }) => name === "lamp");
    expect(lamps.map(({ previous }) => previous)).toEqual([{ price: 100 }, { price: 90 }]);
  });

  it("has every version of one batch, in order", async () => {
    const seen = await open(await restore[kind](SAMPLE));
    const versions = Object.keys(KEYS.versions);
    const poll = versions.map((content) => ({ key: "incident", content }));
    expect(await deliver(seen, "versions", poll)).toEqual(
      versions.map((name, at) => sent("versions", name, 2, { status: at === 0 ? "new" : "updated" })),
    );
    expect([await deliver(seen, "versions", poll), await seen.pending("versions")]).toEqual([[], []]);
  });

  it("tells a story once, and records its other report", async () => {
    const box = await restore[kind](SAMPLE);
    const told = lines(box.ok(["run", "stories", "--pending", "--same-story", "--", "cat"]));
    const [idempotency_key] = Object.values(KEYS.stories);
    expect(told.map((line) => JSON.parse(line))).toMatchObject([
      {
        url: "https://one.example/a",
        _seen: { attempt: 2, idempotency_key, same_story: [{ url: "https://two.example/b" }] },
      },
    ]);
    const seen = await open(box);
    expect([await seen.isNew("stories", "https://two.example/b"), await seen.pending("stories")]).toEqual([false, []]);
  });

  it("delivers one that was pending by identity only when it is listed again", async () => {
    const seen = await open(await restore[kind](SAMPLE));
    expect(await deliver(seen, "big")).toEqual([]);
    expect(await seen.pending("big")).toMatchObject([{ key: "big", attempts: 1, item: undefined }]);
    expect(await deliver(seen, "big", [BIG])).toEqual([sent("big", "big", 2)]);
    expect([await deliver(seen, "big", [BIG]), await seen.pending("big")]).toEqual([[], []]);
  });

  // Format 2 knew the kettle by its price alone, and so hid the toaster.
  it.each(["with", "before"])("delivers a titled item without an id once, %s the next poll", async (when) => {
    const seen = await open(await restore[kind](SAMPLE), { fields: { content: "price" } });
    const poll = ["Kettle", "Toaster"].map((title) => ({ title, price: 30 }));
    const handed = when === "before" ? await deliver(seen, "titled") : [];
    handed.push(...(await deliver(seen, "titled", poll)), ...(await deliver(seen, "titled", poll)));
    expect(handed).toMatchObject([sent("titled", "Kettle", 2), { name: "Toaster" }]);
    expect(await seen.pending("titled")).toEqual([]);
  });
});

describe.each(["jsonl", "sqlite", "redis"])("a store of format 2 on %s", (kind) => {
  it("goes on counting the attempts at what was never queued", async () => {
    const seen = await open(await restore[kind](SAMPLE));
    expect(await seen.pending("guards")).toEqual([]);
    expect(await deliver(seen, "guards", ["unqueued"], { queue: false })).toEqual([sent("guards", "unqueued", 3)]);
    const contexts = [];
    await seen.once("guards", "event", (context) => void contexts.push(context));
    expect(contexts).toMatchObject([{ attempt: 2, idempotencyKey: KEYS.guards.event }]);
  });

  it("is left as it is by reads and dry runs", async () => {
    const box = await restore[kind](SAMPLE);
    const stored = () => (box.server ? box.server.cli("info", "persistence").match(/changes.*/)[0] : filesOf(box));
    const before = stored();
    const commands = ["pending jobs", "stats", "why jobs twice", "list jobs", "export jobs"];
    for (const command of commands) box.ok(command.split(" "));
    expect(box.ok(["filter", "jobs"], "done\ntwice\nfresh\n")).toBe("twice\nfresh\n");
    expect(lines(box.ok(["run", "jobs", "--dry-run"], "done\nfresh\n"))).toHaveLength(6);
    expect(lines(box.ok(["run", "jobs", "--pending", "--dry-run"]))).toHaveLength(5);
    expect(stored()).toEqual(before);
  });

  it("migrates with all that it owes", async () => {
    const box = await restore[kind](SAMPLE);
    const target = kind === "jsonl" ? "sqlite" : "jsonl";
    box.ok(["migrate", "jobs", "--to", target]);
    const options = target === "jsonl" ? { dir: box.path(".state") } : { path: box.path(".state/seen.db") };
    await expectJobsDelivered(await open({ backend: target, options }));
  });
});

/** Those that a project commits. */
function filesOf(box) {
  const paths = readdirSync(box.path(".state"), { recursive: true }).map((name) => box.path(".state", name));
  const files = paths.filter((path) => statSync(path).isFile() && !/[\\/]\.local[\\/]|-(shm|wal)$/.test(path));
  return Object.fromEntries(files.map((path) => [path, readFileSync(path, "latin1")]));
}

it.each([
  ["main", "old"],
  ["old", "main"],
])("%s neither revives nor loses an item by merging %s, where the old branch has format 2", async (ours, theirs) => {
  const box = restore.jsonl(SAMPLE);
  const git = gitIn(box.dir);
  await git.commit(writeFileSync(box.path(".gitignore"), ".local\n"));
  git("checkout", "-b", "old");
  await git.commit(cpSync(join(SAMPLE, "branch"), box.path(".state"), { recursive: true }));
  git("checkout", "main");
  const upgraded = await open(box);
  await upgraded.process("jobs", ["ours", "ours too"], (item) => {
    if (nameOf(item) !== "twice") throw new Error("down");
  });
  await upgraded.skip("jobs", ["m"]);
  await upgraded.forget("jobs", ["killed"]);
  await git.commit(
    (await open(box, SHOP)).processPending("shop", (_, { status }) => {
      if (status === "gone") throw new Error("down");
    }),
  );

  git("checkout", ours);
  git("merge", theirs);
  const seen = await open(box);
  const owed = ["a", "late", "later", "ours", "ours too"];
  expect((await seen.pending("jobs")).map(({ key }) => key).sort()).toEqual([...owed, "hopeless"].sort());
  expect((await deliver(seen, "jobs")).map(({ name }) => name).sort()).toEqual(owed);
  expect(await deliver(await open(box, SHOP), "shop")).toEqual([]);
});

describe("an update that a branch with format 2 has delivered", () => {
  /** Queues these prices behind the lamp's pending 90, and then merges the record that format 2 wrote for that. */
  async function owedAfterMerge(prices) {
    const box = restore.jsonl(SAMPLE);
    const queuedAt = Date.parse("2026-12-20T12:30:00Z");
    const upgraded = await open(box, { fields: SHOP.fields, updates: "latest", now: () => queuedAt });
    await upgraded.skip("shop", ["https://shop.example/desk"]);
    for (const price of prices) await upgraded.enqueue("shop", [product("lamp", price)], { source: "shop" });
    await upgraded.close();
    appendFileSync(box.path(".state/shop/seen.jsonl"), readFileSync(join(SAMPLE, "delivered-update.jsonl")));
    const [seen, handed] = [await open(box, { fields: SHOP.fields, updates: "latest" }), []];
    for (let run = 0; run < 4; run++)
      await seen.processPending("shop", ({ price }) => void handed.push(price), { limit: 1 });
    return handed;
  }

  it("is not revived", async () => expect(await owedAfterMerge([])).toEqual([]));

  it("does not pay for a later return to that price", async () =>
    expect(await owedAfterMerge([80, 90])).toEqual([80, 90]));
});

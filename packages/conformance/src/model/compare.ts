import assert from "node:assert/strict";
import type { Attempt, Pending } from "@seen/core";
import { fail, type Job, lettersOf } from "../job.ts";
import { Random } from "../random.ts";
import type { Check, Checks, Rig } from "../rig.ts";
import { type Entry, itemOf, randomHistory, type Step } from "./history.ts";
import { type Offer, Owed } from "./owed.ts";
import { type Listed, Reference, type Rules } from "./reference.ts";
import { shareName } from "./same-item.ts";

const STEPS = 80;
const MINUTE = 60_000;
const serialOf = (item: unknown): number => (item as Entry).serial;

interface Verdict {
  readonly listed: Listed<Entry>;
  readonly letter: string;
  /** It may be a version that the store has not had. */
  readonly maybeFresh: boolean;
  /** It may be called fresh only because it is pending. */
  readonly maybePending: boolean;
}

/** Takes steps on a store and on the model, and fails where the store does what the model does not allow. */
class Comparison {
  /** How many verdicts were compared, and for how many of them the model allowed more than one. */
  readonly tally = { verdicts: 0, undecided: 0 };
  readonly #rules: Rules;
  readonly #model: Reference;
  readonly #owed: Owed;
  readonly #checker: Job;
  readonly #runner: Job;

  /** A tracker remembers what its checks have shown, so the runs have one that never checks. */
  constructor(rules: Rules, checker: Job, runner: Job) {
    this.#rules = rules;
    this.#model = new Reference(rules);
    this.#owed = new Owed(this.#model);
    this.#checker = checker;
    this.#runner = runner;
  }

  async take(step: Step, now: number): Promise<void> {
    const { operation, poll, limit } = step;
    this.#model.now = now;
    if (operation === "prune") await this.#runner.prune(limit ?? 0);
    else if (operation === "forget") await this.#forget(poll.slice(0, 1));
    else if (operation === "check" || operation === "filter" || operation === "mark") await this.#checkAndMark(step);
    else await this.#run(step);
    this.#owed.expectPending(await this.#pending());
  }

  async #forget(entries: readonly Entry[]): Promise<void> {
    const listed = entries.map((item) => ({ item }));
    const doomed = listed.flatMap((one) => this.#owed.settledBy(one, true));
    await this.#runner.tracker.forget(this.#runner.name, entries.map(itemOf));
    this.#owed.settle(listed, await this.#pendingWithout(doomed), "forgotten");
    for (const entry of entries) this.#model.forget(entry);
  }

  async #checkAndMark({ operation, poll, failing }: Step): Promise<void> {
    const { tracker, name } = operation === "mark" ? this.#runner : this.#checker;
    const items = poll.map(itemOf);
    const listed = this.#model.survey(poll);
    const letters = await this.#check(items, operation === "mark");
    const verdicts = this.#compare(listed, letters);
    this.#learn(listed, verdicts, operation === "mark");
    if (operation === "check") return;

    const shown = verdicts.filter(({ letter }) => letter !== "s");
    const handled = operation === "mark" ? verdicts : shown.filter((_, turn) => !failing.includes(turn));
    const marked = operation === "mark" ? listed : handled.map((verdict) => verdict.listed);
    const doomed = handled.flatMap(({ listed, letter, maybePending }) =>
      letter === "s" ? [] : this.#owed.settledBy(listed, !maybePending),
    );
    const counts = await tracker.markSurfaced(
      name,
      items.filter((_, at) => marked.includes(listed[at] as Listed<Entry>)),
    );
    const known = letters.split("s").length - 1;
    if (operation === "mark" && doomed.length === 0 && !verdicts.some(({ maybePending }) => maybePending))
      assert.deepEqual([counts.already_seen, counts.new], [known, letters.split("n").length - 1], "other counts");
    this.#owed.settle(marked, await this.#pendingWithout(doomed), "marked");
    for (const { listed, letter, maybeFresh } of handled) {
      const certain = !this.#model.allowed(listed).includes("s");
      if (letter !== "s" && maybeFresh) this.#model.record(listed, "recorded", certain);
      else if (letter === "s") this.#model.learn(listed);
      // A pending version is recorded as the listing that was marked.
      else this.#model.learn(listed, false, "settled");
    }
  }

  async #run(step: Step): Promise<void> {
    const items = step.poll.map(itemOf);
    const listed = this.#model.survey(step.poll);
    const letters = await this.#check(items, true);
    const { offers, queued } = await this.#act(step, items);
    const verdicts = this.#compare(listed, letters, queued);
    this.#learn(listed, verdicts, false);
    for (const { listed, letter } of verdicts.filter(({ maybeFresh }) => maybeFresh)) {
      this.#owed.add(listed, letter === "n" ? "new" : "updated", step.operation === "enqueue");
      this.#model.record(listed, "pending");
    }
    if (step.operation !== "enqueue") this.#owed.deliver(step, listed, offers, await this.#pending());
  }

  /** Gives what the call has offered, and the serials of all that was pending during it. */
  async #act(step: Step, items: object[]): Promise<{ offers: Offer[]; queued: number[] }> {
    const { operation, failing, limit, source, queue } = step;
    const { tracker, name } = this.#runner;
    const offers: Offer[] = [];
    const accepts = (item: unknown, { status, attempt, idempotencyKey }: Attempt): boolean => {
      const succeeds = !failing.includes(offers.length);
      offers.push({ serial: serialOf(item), status, attempt, idempotencyKey, succeeds });
      return succeeds;
    };
    const handler = (item: unknown, told: Attempt): unknown => accepts(item, told) || fail();
    const claim = operation === "claim" ? await tracker.claim(name, items, { limit, source, queue }) : undefined;
    if (operation === "enqueue") await tracker.enqueue(name, items, { source });
    if (operation === "process") await tracker.process(name, items, handler, { limit, source, queue });
    if (operation === "processPending") await tracker.processPending(name, handler, { limit });
    const pending = (await this.#pending()).map(({ item }) => serialOf(item));
    await claim?.commit(claim.held.filter((held) => accepts(held.item, held)).map(({ item }) => item));
    await claim?.release();
    return { offers, queued: [...pending, ...offers.map(({ serial }) => serial)] };
  }

  /**
   * Gives the verdicts that count: under `latest`, a listing whose item comes again later in the poll has none.
   * After a run, `queued` tells a fresh listing from one that a check calls fresh because it is pending.
   */
  #compare(all: readonly Listed<Entry>[], letters: string, queued?: readonly number[]): Verdict[] {
    const model = this.#model;
    const verdicts: Verdict[] = [];
    model.supposing(() => {
      for (const [at, listed] of all.entries()) {
        const { serial } = listed.item;
        const letter = letters[at] as string;
        const recurs = all.slice(at + 1).some(({ item }) => model.maybeSame(listed, item));
        if (this.#rules.updates === "latest" && recurs && letter === "s") {
          model.learn(listed, false);
          continue;
        }
        const judged = model.allowed(listed);
        const ifFresh = judged.replace("s", "");
        // A poll that lists a pending version twice is told of it once.
        const isRepeat = verdicts.some((one) => one.maybePending && model.sharePending(listed, one.listed));
        const ifKnown = judged.includes("s") ? model.allowedIfKnown(listed) + (isRepeat ? "s" : "") : "";
        const isQueued = queued?.includes(serial);
        const maybeFresh = isQueued !== false && ifFresh.includes(letter);
        const maybeKnown = isQueued !== true && ifKnown.includes(letter);
        const rules = `the rules allow "${ifFresh}" as fresh and "${ifKnown}" as known`;
        assert.ok(maybeFresh || maybeKnown, `${serial} is "${letter}", queued: ${isQueued}, and ${rules}`);
        this.tally.verdicts++;
        if (new Set(ifFresh + ifKnown).size > 1) this.tally.undecided++;
        if (maybeFresh) model.record(listed, "supposed", !maybeKnown);
        else model.learn(listed);
        verdicts.push({ listed, letter, maybeFresh, maybePending: maybeKnown && letter !== "s" });
      }
    });
    return verdicts;
  }

  /** What a check stores. With `isMarked`, the mark that follows stores the rest. */
  #learn(all: readonly Listed[], verdicts: readonly Verdict[], isMarked: boolean): void {
    const model = this.#model;
    for (const one of all) if (!verdicts.some(({ listed }) => listed === one)) model.learn(one, false);
    for (const [at, { listed, maybeFresh, maybePending }] of isMarked ? [] : verdicts.entries()) {
      // What is known only through a fresh item must teach nothing, or it would hide that item.
      const repeats = verdicts.slice(0, at).some((one) => one.maybeFresh && shareName(listed.item, one.listed.item));
      const mayTeach = (!maybeFresh || maybePending) && model.allowed(listed).includes("s");
      if (mayTeach) model.learn(listed, !repeats && !maybeFresh);
    }
  }

  async #check(items: object[], dryRun: boolean): Promise<string> {
    const { tracker, name } = this.#checker;
    return lettersOf(items, await tracker.bulkFilter(name, items, { dryRun }));
  }

  #pending(): Promise<Pending<Entry>[]> {
    return this.#runner.tracker.pending<Entry>(this.#runner.name);
  }

  async #pendingWithout(serials: readonly number[]): Promise<Pending<Entry>[]> {
    const pending = await this.#pending();
    for (const { item } of pending) assert.ok(!serials.includes(serialOf(item)), `${serialOf(item)} is still pending`);
    return pending;
  }
}

export async function compare(rig: Rig, rules: Rules, steps: readonly Step[]): Promise<Comparison["tally"]> {
  const resurfaceAfter = Number.isFinite(rules.cooldown) ? (`${rules.cooldown / MINUTE}m` as const) : undefined;
  const settings = { updates: rules.updates, resurfaceAfter };
  const comparison = new Comparison(rules, await rig.job(settings), await rig.job(settings));
  // A check never begins state, and so learns nothing before there is any.
  await (await rig.job()).mark("first");
  for (const [at, step] of steps.entries()) {
    rig.advance("1h");
    await comparison.take(step, rig.now).catch((error: Error) => {
      error.message += `\nSeed ${rig.seed}, step ${at}: ${JSON.stringify(step)}`;
      throw error;
    });
  }
  return comparison.tally;
}

function agreesUnder(updates: Rules["updates"], cooldown = Number.POSITIVE_INFINITY): Check {
  return async (rig) => {
    const random = new Random(rig.seed + 1000 * (updates.length + Number(Number.isFinite(cooldown))));
    await compare(rig, { updates, cooldown }, randomHistory(random, STEPS));
  };
}

export const modelChecks: Checks = {
  "random operations agree with the reference model": agreesUnder("any"),
  'random operations agree under updates: "latest"': agreesUnder("latest"),
  'random operations agree under updates: "ignore"': agreesUnder("ignore"),
  "random operations agree under a cooldown": agreesUnder("any", 690 * MINUTE),
};

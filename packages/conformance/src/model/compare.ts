import assert from "node:assert/strict";
import type { Attempt } from "@seen/core";
import { type Job, lettersOf } from "../job.ts";
import { Random } from "../random.ts";
import type { Check, Checks, Rig } from "../rig.ts";
import { type Entry, itemOf, randomHistory, type Step } from "./history.ts";
import { Owed } from "./owed.ts";
import { type Listed, Reference, type Rules } from "./reference.ts";

const STEPS = 80;
const MINUTE = 60_000;
const serialOf = (item: unknown): number => (item as Entry).serial;

/** Takes steps on a store and on the model, and fails where the store does what the model does not allow. */
class Comparison {
  /** How many verdicts were compared, and for how many of them the model allowed only one. */
  readonly tally = { verdicts: 0, exact: 0 };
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
    else if (operation === "forget") {
      await this.#runner.tracker.forget(this.#runner.name, poll.slice(0, 1).map(itemOf));
      this.#model.forget(poll[0] as Entry);
    } else await this.#poll(step);
    this.#owed.review();
    const pending = (await this.#runner.pending()).map(({ item }) => serialOf(item));
    for (const serial of this.#owed.due) assert.ok(pending.includes(serial), `${serial} is owed and not pending`);
    for (const serial of pending) assert.ok(this.#owed.has(serial), `${serial} is pending and not owed`);
  }

  async #poll(step: Step): Promise<void> {
    const { operation, poll, failing } = step;
    const { tracker, name } = this.#checker;
    const items = poll.map(itemOf);
    const listed = this.#model.survey(poll);
    const dryRun = operation !== "check" && operation !== "filter";
    const letters = lettersOf(items, await tracker.bulkFilter(name, items, { dryRun }));
    const counted = this.#compare(listed, letters);
    const fresh = listed.filter((_, at) => letters[at] !== "s");
    for (const one of listed) if (!counted.includes(one)) this.#model.learn(one, false);

    if (operation === "mark") {
      const count = (letter: string): number => letters.split(letter).length - 1;
      const counts = await this.#runner.tracker.markSurfaced(name, items);
      assert.deepEqual(counts, { new: count("n"), updated: count("u"), already_seen: count("s") }, "other counts");
      for (const one of counted) fresh.includes(one) ? this.#record(one) : this.#model.learn(one);
      return;
    }
    for (const [at, one] of counted.entries()) {
      // What is known only through a fresh item must teach nothing, or it would hide that item.
      const repeats = counted
        .slice(0, at)
        .some((other) => fresh.includes(other) && this.#model.maybeSame(one, other.item));
      if (!fresh.includes(one) && (!repeats || this.#model.allowed(one).includes("s")))
        this.#model.learn(one, !repeats);
    }
    if (operation === "filter") {
      const handled = fresh.filter((_, turn) => !failing.includes(turn));
      await tracker.markSurfaced(
        name,
        handled.map((one) => items[listed.indexOf(one)] as object),
      );
      for (const one of handled) this.#record(one);
    } else if (operation !== "check") {
      this.#owed.add(fresh);
      await this.#run(step, items);
    }
  }

  /** Gives the listings that count: under `latest`, one whose item comes again later in the poll does not. */
  #compare(listed: readonly Listed[], letters: string): Listed[] {
    const model = this.#model;
    const counted: Listed[] = [];
    model.supposing(() => {
      for (const [at, one] of listed.entries()) {
        const letter = letters[at] as string;
        const recurs = listed.slice(at + 1).some(({ item }) => model.maybeSame(one, item));
        if (this.#rules.updates === "latest" && recurs && letter === "s") {
          model.learn(one, false);
          continue;
        }
        const allowed = model.allowed(one);
        assert.ok(allowed.includes(letter), `${serialOf(one.item)} is "${letter}", and the rules allow "${allowed}"`);
        this.tally.verdicts++;
        if (allowed.length === 1) this.tally.exact++;
        letter === "s" ? model.learn(one) : model.record(one);
        counted.push(one);
      }
    });
    return counted;
  }

  async #run({ operation, failing, limit }: Step, items: object[]): Promise<void> {
    const { tracker, name } = this.#runner;
    if (operation === "enqueue") return void (await tracker.enqueue(name, items));
    const offers: (Attempt & { item: unknown })[] = [];
    const succeeds = (_: unknown, turn: number): boolean => !failing.includes(turn);
    if (operation === "claim") {
      const claim = await tracker.claim(name, items, { limit, queue: true });
      offers.push(...claim.held);
      await claim.commit(claim.held.filter(succeeds).map(({ item }) => item));
      await claim.release();
    } else {
      const receive = (item: unknown, { status, attempt, idempotencyKey }: Attempt): void => {
        if (!succeeds(item, offers.push({ item, status, attempt, idempotencyKey }) - 1)) throw new Error("refused");
      };
      await tracker.process(name, items, receive, { limit, queue: true });
    }
    const offered = offers.map((offer) => ({ offer, listed: this.#owed.offer(serialOf(offer.item), offer) }));
    for (const { offer, listed } of offered.filter(succeeds)) {
      this.#owed.paid(serialOf(offer.item), offer);
      this.#record(listed);
    }
    assert.ok(offers.length <= (limit ?? offers.length), "more than the limit");
    const passedOver = this.#owed.due.filter((serial) => !offers.some(({ item }) => serialOf(item) === serial));
    if (offers.length !== limit) assert.deepEqual(passedOver, [], `${passedOver} is owed and was not offered`);
  }

  #record(listed: Listed): void {
    this.#model.record(listed, !this.#model.allowed(listed).includes("s"));
    this.#owed.review(listed);
  }
}

export async function compare(rig: Rig, rules: Rules, steps: readonly Step[]): Promise<Comparison["tally"]> {
  const resurfaceAfter = Number.isFinite(rules.cooldown) ? `${rules.cooldown / MINUTE}m` : undefined;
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
    const { verdicts, exact } = await compare(rig, { updates, cooldown }, randomHistory(random, STEPS));
    assert.ok(exact > verdicts / 2, `The model decided only ${exact} of ${verdicts} verdicts.`);
  };
}

export const modelChecks: Checks = {
  "random operations agree with the reference model": agreesUnder("any"),
  'random operations agree under updates: "latest"': agreesUnder("latest"),
  'random operations agree under updates: "ignore"': agreesUnder("ignore"),
  "random operations agree under a cooldown": agreesUnder("any", 690 * MINUTE),
};

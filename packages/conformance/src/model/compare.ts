import assert from "node:assert/strict";
import { SITE } from "../items.ts";
import { type Job, lettersOf } from "../job.ts";
import { Random } from "../random.ts";
import type { Check, Checks } from "../rig.ts";
import { type Plain, Reference, type Rules } from "./reference.ts";

const STEPS = 150;
const HOUR = 3_600_000;
const OPERATIONS = ["check", "check", "mark", "mark", "process", "process", "claim", "forget", "prune"] as const;

/** From so few values that items keep meeting, and drifting so that new ones keep coming. */
function randomItem(random: Random, step: number): Plain {
  const name = (): number => random.below(3) + Math.floor(step / 25);
  const maybe = (value: string, oneIn = 2): string | undefined => (random.below(oneIn) === 0 ? value : undefined);
  const url = random.below(5) === 0 ? undefined : SITE + name();
  return {
    key: maybe(`key-${name()}`, 10),
    url,
    id: maybe(`id-${name()}`, url ? 2 : 1),
    source_id: random.pick([undefined, "x", "x", "y"]),
    title: maybe(random.pick(["red", "green"])),
    content: random.pick([undefined, "one", "two", "three"]),
    content_hash: maybe(random.pick(["h1", "h2"]), 8),
  };
}

/** Another spelling of the same item. */
function disguise(item: Plain, random: Random): Plain {
  if (random.below(2) === 0) return { ...item };
  const { url, title, content } = item;
  return {
    ...item,
    url: url && `${url}/?utm_source=feed`,
    title: title?.toUpperCase(),
    content: content && `<p>${content}</p>`,
  };
}

/** Surfaces a batch one way or another, and gives the verdicts that it was surfaced with. */
async function surface(how: "process" | "claim", job: Job, items: Plain[]): Promise<string> {
  if (how === "claim") {
    const claim = await job.claim(items);
    await claim.commit();
    return lettersOf(items, claim);
  }
  const told = { new: [] as Plain[], updated: [] as Plain[] };
  const { already_seen } = await job.process(items, (item, { status }) => told[status as keyof typeof told].push(item));
  return lettersOf(items, { ...told, already_seen });
}

function agreesUnder(updates: Rules["updates"], hours?: number): Check {
  return async (rig) => {
    const random = new Random(rig.seed + 1000 * (updates.length + (hours ?? 0)));
    const model = new Reference({ updates, cooldown: hours ? hours * HOUR : Number.POSITIVE_INFINITY });
    const settings = { updates, resurfaceAfter: hours ? `${hours}h` : undefined };
    // Marking has its own tracker: one that has checked a batch remembers its shared URLs.
    const [job, marker] = [await rig.job(settings), await rig.job(settings)];
    for (let step = 0; step < STEPS; step++) {
      rig.advance("1h");
      const operation = random.pick(OPERATIONS);
      const batch = Array.from({ length: 1 + random.below(4) }, () => randomItem(random, step));
      const items = batch.map((item) => disguise(item, random));
      const agree = (actual: unknown, expected: unknown): void => {
        const where = `Seed ${rig.seed}, step ${step}: ${operation} ${JSON.stringify(items)}`;
        assert.deepEqual(actual, expected, `${where} gave ${JSON.stringify(actual)}, not ${JSON.stringify(expected)}`);
      };
      const expected = model.judge(batch, rig.now);

      if (operation === "prune") {
        await random.pick([job, marker]).prune(random.below(6));
        const { records, pruned } = await job.tracker.stats(job.name);
        agree(records + pruned, model.versions.length);
      } else if (operation === "forget") {
        const { forgotten } = await marker.tracker.forget(marker.name, items.slice(0, 1));
        agree(forgotten.length > 0, model.forget(batch[0] as Plain, rig.now));
      } else if (expected && operation === "check") {
        agree(lettersOf(items, await job.tracker.bulkFilter(job.name, items)), expected.letters);
      } else if (expected && operation === "mark") {
        const count = (letter: string): number => expected.letters.split(letter).length - 1;
        const counts = await marker.tracker.markSurfaced(marker.name, items);
        agree(counts, { new: count("n"), updated: count("u"), already_seen: count("s") });
        model.versions = expected.versions;
      } else if (expected) {
        agree(await surface(operation === "claim" ? "claim" : "process", job, items), expected.letters);
        model.versions = expected.versions;
      }
    }
  };
}

export const modelChecks: Checks = {
  "random operations agree with the reference model": agreesUnder("any"),
  'random operations agree under updates: "latest"': agreesUnder("latest"),
  'random operations agree under updates: "ignore"': agreesUnder("ignore"),
  "random operations agree under a cooldown": agreesUnder("any", 12),
};

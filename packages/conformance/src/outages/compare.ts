import { memory, type Settings } from "@seen/core";
import { Random } from "../random.ts";
import type { Check, Checks, Rig } from "../rig.ts";
import { Destinations } from "./destinations.ts";
import { feeds, type Scenario, shops } from "./polls.ts";
import { TroubledRuns } from "./troubles.ts";

// An outage changes when things are delivered, never what.

const POLLS = 30;
const TWO = ["mail", "chat"];
const PRICES = { fields: { content: ["price", "content"] } };

async function deliverAtOnce(rig: Rig, scenario: Scenario, names: readonly string[]): Promise<Destinations> {
  const destinations = new Destinations(scenario, names);
  const job = await rig.job({ ...scenario.settings, backend: memory() });
  for (const { source, items } of scenario.polls) {
    rig.advance("1h");
    await job.process([...items], destinations.handler(), { source });
  }
  return destinations;
}

function deliversAlike(scenarioOf: typeof shops, settings: Settings, names = ["mail"]): Check {
  return async (rig) => {
    const random = new Random(rig.seed + 1000 * JSON.stringify(settings).length);
    const scenario = scenarioOf(random, POLLS, settings);
    const start = rig.now;
    const calm = await deliverAtOnce(rig, scenario, names);
    const troubled = new Destinations(scenario, names);
    const runs = new TroubledRuns(rig, await rig.backend(), settings, random, troubled);
    rig.now = start;
    try {
      for (const poll of scenario.polls) {
        rig.advance("1h");
        await runs.poll(poll);
      }
      await runs.recover();
      troubled.expectAlike(calm);
    } catch (error) {
      (error as Error).message += `\nSeed ${rig.seed}. The polls met: ${runs.log.join(", ")}.`;
      throw error;
    }
  };
}

export const outageChecks: Checks = {
  "outages, limits and kills change no delivery of edits": deliversAlike(shops, {}),
  "they change no delivery of flips, nor its previous values": deliversAlike(shops, { updates: "latest", ...PRICES }),
  "they change no delivery of leavings and returns": deliversAlike(shops, { gone: true, ...PRICES }),
  "they change no delivery under a cooldown": deliversAlike(shops, { resurfaceAfter: "270m", updates: "latest" }),
  "they change no delivery under snapshot and firstPoll": deliversAlike(shops, { snapshot: true, firstPoll: 2 }),
  "they change no delivery of items that are hard to tell apart": deliversAlike(feeds, {}),
  "they change no flip or leaving of such items": deliversAlike(feeds, { updates: "latest", gone: true }),
  "they change nothing that either of two destinations gets": deliversAlike(shops, {}, TWO),
  "nor the flips and leavings that each gets": deliversAlike(shops, { updates: "latest", gone: true, ...PRICES }, TWO),
};

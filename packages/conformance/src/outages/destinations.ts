import assert from "node:assert/strict";
import type { Attempt, Handler } from "@seen/core";
import type { Listing, Scenario } from "./polls.ts";
import { Receiver } from "./receiver.ts";

/** One call of a destination. Unless it calls `accept` and gives what that gives, the destination gets nothing. */
export type Send = (to: string, told: Attempt, accept: () => unknown) => unknown;

interface Receipt {
  readonly source: string | undefined;
  readonly idempotencyKey: string;
}

/** A job's receivers. With one, its handler uses no steps. */
export class Destinations {
  readonly receivers: ReadonlyMap<string, Receiver>;

  constructor(scenario: Scenario, names: readonly string[]) {
    this.receivers = new Map(names.map((name) => [name, new Receiver(scenario)]));
  }

  handler(send: Send = (_to, _told, accept) => accept()): Handler<Listing> {
    const names = [...this.receivers.keys()];
    return (item, context) => {
      const sendTo = (to: string, { idempotencyKey }: Pick<Attempt, "idempotencyKey">): unknown => {
        const told = { ...context, idempotencyKey };
        return send(to, told, () => {
          const receipt = context.last?.steps[to] as Receipt | undefined;
          // Another source's version is for another call to deliver, so it may or may not have gone yet.
          this.receivers.get(to)?.receive(item, told, receipt?.source === item.source_id ? receipt : undefined);
          return { source: item.source_id, idempotencyKey };
        });
      };
      return names.length > 1 ? context.fanOut(names, sendTo) : sendTo(names[0] as string, context);
    };
  }

  expectAlike(calm: Destinations): void {
    for (const [to, receiver] of this.receivers) {
      const [expected, actual] = [(calm.receivers.get(to) as Receiver).deliveries(), receiver.deliveries()];
      assert.ok(expected.size > 0, "Nothing was delivered.");
      for (const name of new Set([...expected.keys(), ...actual.keys()]))
        assert.deepEqual(actual.get(name), expected.get(name));
    }
  }
}

import assert from "node:assert/strict";
import { type Backend, type HandlerContext, type Pending, SeenError, type Settings } from "@seen/core";
import type { Store } from "@seen/core/backend";
import { fail, type Job } from "../job.ts";
import type { Random } from "../random.ts";
import type { Rig } from "../rig.ts";
import { eventually } from "../waiting.ts";
import type { Listing, Poll } from "./polls.ts";
import type { Receiver } from "./receiver.ts";

const TROUBLES = ["none", "outage", "outage", "outage", "refusals", "limit", "enqueue", "abandon", "kill"] as const;
/** From this failure on, a version gives way to its successor, which is meant to change what is delivered. */
const FAILURES_TO_OVERTAKE = 3;

/** A backend that takes no write once `isDead` says so, as if its process had gone. */
function mortal(backend: Backend, isDead: () => boolean): Backend {
  const open: Backend["open"] = async (consumer, context) => {
    const store = await backend.open(consumer, context);
    const update: Store["update"] = async (...given) => {
      if (isDead()) throw new SeenError("store_unavailable", "The run is dead.");
      return store.update(...given);
    };
    return forwarding(store, { update });
  };
  return forwarding(backend, { open });
}

/** Unlike a spread, this keeps the methods of a class instance. */
function forwarding<T extends object>(target: T, own: Partial<T>): T {
  const get = (_: unknown, name: string | symbol): unknown => {
    const value = Reflect.get(own, name) ?? Reflect.get(target, name);
    return typeof value === "function" ? value.bind(target) : value;
  };
  return new Proxy({}, { get }) as T;
}

/** Runs each poll under a trouble, which may put deliveries off and must not change them. */
export class TroubledRuns {
  /** What each poll met, for the message of a failure. */
  readonly log: string[] = [];
  readonly #rig: Rig;
  readonly #settings: Settings;
  readonly #random: Random;
  readonly #receiver: Receiver;
  readonly #backend: Backend;

  constructor(rig: Rig, backend: Backend, settings: Settings, random: Random, receiver: Receiver) {
    this.#rig = rig;
    this.#backend = backend;
    this.#settings = settings;
    this.#random = random;
    this.#receiver = receiver;
  }

  async poll(poll: Poll): Promise<void> {
    const random = this.#random;
    const job = await this.#job();
    const items = [...poll.items];
    const { source } = poll;
    const picked = random.pick(TROUBLES);
    const isFatal = picked === "abandon" || picked === "kill";
    const trouble = isFatal && (await this.#isNearOvertaking(job)) ? "limit" : picked;
    this.log.push(trouble);

    if (trouble === "enqueue") await job.tracker.enqueue(job.name, items, { source });
    else if (trouble === "abandon") await job.claim(items, { source, lease: await this.#lease() });
    else if (trouble === "kill") await this.#killedRun(poll);
    else {
      const handler = (item: Listing, told: HandlerContext): unknown => {
        const isRefused = trouble === "refusals" && told.attempt < FAILURES_TO_OVERTAKE && random.below(2) === 0;
        return trouble === "outage" || isRefused ? fail() : this.#receiver.receive(item, told);
      };
      await job.process(items, handler, {
        source,
        limit: trouble === "limit" ? random.below(3) : undefined,
        concurrency: random.pick([1, 3]),
        stopOnFailure: random.below(4) === 0,
      });
    }
  }

  /** Delivers all that is left, once the dead runs' leases have ended. */
  async recover(): Promise<void> {
    const job = await this.#job();
    this.#rig.advance("1d");
    const isHeld = ({ reason, attempts }: Pending): boolean => reason === "waiting" && attempts > 0;
    await eventually("the dead runs' leases end", async () => !(await job.pending()).some(isHeld));
    await job.tracker.processPending<Listing>(job.name, (item, told) => this.#receiver.receive(item, told));
    await job.expectPending();
  }

  /** It dies in one of its handlers, after the receiver has had the item. */
  async #killedRun({ source, items }: Poll): Promise<void> {
    let callsLeft = 1 + this.#random.below(4);
    const sent: HandlerContext[] = [];
    const job = await this.#job(mortal(this.#backend, () => callsLeft === 0));
    const handler = (item: Listing, told: HandlerContext): unknown => {
      if (callsLeft === 0) return fail();
      callsLeft--;
      sent.push(told);
      return this.#receiver.receive(item, told);
    };
    const concurrency = this.#random.pick([1, 3]);
    await job.process([...items], handler, { source, concurrency, lease: await this.#lease() }).catch((error) => {
      assert.equal(callsLeft, 0, error);
    });
    if (callsLeft === 0) for (const told of sent.slice(-concurrency)) this.#receiver.excuse(told);
  }

  #job(backend = this.#backend): Promise<Job> {
    return this.#rig.job({ ...this.#settings, backend });
  }

  async #isNearOvertaking(job: Job): Promise<boolean> {
    return (await job.pending()).some(({ attempts }) => attempts + 1 >= FAILURES_TO_OVERTAKE);
  }

  /** It outlasts two polls, unless the store times leases by a clock of its own, which has to be waited for. */
  async #lease(): Promise<`${number}${"ms" | "m"}`> {
    const store = await this.#backend.open(this.#rig.consumer, await this.#rig.context());
    return (await store.read({ pending: [] })).now === undefined ? "150m" : "100ms";
  }
}

import { setImmediate as tick } from "node:timers/promises";
import { expect, it } from "vitest";
import { SeenError } from "../src/index.ts";
import { together } from "../src/store/together.ts";

it("calls that trickle in while the store is slow share a few trips", async () => {
  const groups: number[][] = [];
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  const serve = async (calls) => {
    groups.push(calls);
    await opened;
    return calls.map((call) => -call);
  };
  const call = together(
    serve,
    () => 1,
    () => 1000,
  );
  const numbers = Array.from({ length: 100 }, (_, at) => at + 1);
  const results: Promise<unknown>[] = [];
  for (const number of numbers) {
    results.push(call(number));
    await tick();
  }
  open();
  expect(await Promise.all(results)).toEqual(numbers.map((number) => -number));
  expect(groups.map(({ length }) => length)).toEqual([1, 1, 1, 1, 96]);
});

it("an outage also fails the calls that wait their turn, which would otherwise wait for it again", async () => {
  const trips: ((error: unknown) => void)[] = [];
  const call = together(
    () => new Promise<never>((_, reject) => trips.push(reject)),
    () => 1,
    () => 1000,
  );
  const results: Promise<unknown>[] = [];
  for (let number = 0; number < 6; number++) {
    results.push(call(number).catch(({ code }) => code));
    await tick();
  }
  for (const fail of trips) fail(new SeenError("store_unavailable", "down"));
  await tick();
  expect(trips).toHaveLength(4);
  expect(await Promise.all(results)).toEqual(Array(6).fill("store_unavailable"));
});
